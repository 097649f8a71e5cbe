/* The loop of a minimisation, which is the same for every method. */
#include "md/minimize/minimizer.h"
#include "md/rewind.h"

const char *const minimize_style_names[] = {"cg", "sd", "fire", "quickmin", NULL};

const char *const stop_names[] = {[STOP_ITERATIONS] = "max iterations",
                                  [STOP_EVALUATIONS] = "max force evaluations",
                                  [STOP_ENERGY] = "energy tolerance",
                                  [STOP_FORCE] = "force tolerance",
                                  [STOP_UPHILL] = "search direction is not downhill",
                                  [STOP_NO_STEP] = "linesearch alpha is zero",
                                  [STOP_FLAT] = "quadratic factors are zero",
                                  [STOP_STUCK] = "max iterations with v.f negative",
                                  [STOP_HALTED] = "walltime limit reached"};

MinimizeSettings minimize_default_settings(void) {
    return (MinimizeSettings){.line = LINE_QUADRATIC,
                              .longest_move = 0.1,
                              .fire = {.longest_timestep = 10,
                                       .shortest_timestep = 0.02,
                                       .timestep_growth = 1.1,
                                       .timestep_cut = 0.5,
                                       .first_mixing = 0.25,
                                       .mixing_decay = 0.99,
                                       .delay = 20,
                                       .most_uphill_steps = 2000,
                                       .steps_back = true,
                                       .delays_at_first = true}};
}

/* An iteration cannot know that it will be the last, so it may lack what the last output needs. */
static bool end_early(Minimizer *minimizer) {
    run_end_early(&minimizer->run);
    if (minimizer->demand.per_atom || !run_output_demand(&minimizer->run).per_atom)
        return true;
    minimizer->demand.per_atom = true;
    minimizer->result->evaluations--;
    return minimizer_evaluate(minimizer);
}

static bool take_iteration(Run *run) {
    Minimizer *minimizer = (Minimizer *)run;
    MinimizeResult *result = minimizer->result;
    const Clock *clock = &run->simulation->clock;
    minimizer->demand = (Demand){.level = TALLY_ENERGY, .per_atom = run_begin_step(run).per_atom};
    result->iterations++;
    result->previous_energy = minimizer->energy;

    TRY(minimizer->method->iterate(minimizer));
    TRY(run_fixes(run, FIX_AFTER_STEP));
    run_heed_halts(run);
    bool is_cut_short = clock->step == clock->last_step && result->iterations < run->plan->steps;
    if (result->stop == STOP_NOT_YET && is_cut_short)
        result->stop = STOP_HALTED;
    TRY(result->stop == STOP_NOT_YET || end_early(minimizer));
    return run_observe(run);
}

static bool review_fixes(Minimizer *minimizer) {
    Simulation *simulation = minimizer->run.simulation;
    bool searches_lines = minimizer->method == &descent_method;
    for (Fix *fix = simulation->fixes; fix; fix = fix->next) {
        if (searches_lines && fix->minimizes && fix->has_energy && !fix->counts_energy)
            log_warn(simulation->log,
                     "The forces of fix '%s' act, but its energy is not minimised; use "
                     "'fix_modify %s energy yes'",
                     fix->id, fix->id);
        if (!box_relax_of(fix))
            continue;
        if (!searches_lines)
            return FAIL("fix box/relax '%s' needs min_style cg or sd, not %s", fix->id,
                        minimizer->run.minimizer);
        if (minimizer->relax)
            return FAIL("fix '%s' is the second of style box/relax; give one fix all the pressures",
                        fix->id);
        minimizer->relax = box_relax_of(fix);
    }
    return true;
}

static bool minimize(Minimizer *minimizer) {
    MinimizeResult *result = minimizer->result;
    TRY(minimizer->method->init(minimizer));
    TRY(review_fixes(minimizer));
    TRY(run_set_up(&minimizer->run));
    if (minimizer->settings->energy_is_per_atom && minimizer->atoms->total > 0)
        minimizer->energy_scale = 1 / (double)minimizer->atoms->total;
    minimizer_read_tally(minimizer);
    result->initial = minimizer_standing(minimizer);
    result->previous_energy = minimizer->energy;

    TRY(run_loop(&minimizer->run, take_iteration));
    result->final = minimizer_standing(minimizer);
    if (result->stop == STOP_NOT_YET)
        result->stop = STOP_ITERATIONS;
    return true;
}

/* A line search needs energies in double, and lists that miss no pair wherever it looks. */
static void insist_on_exact_forces(Simulation *simulation) {
    NeighborSettings *neighbor = &simulation->neighbor;
    if (neighbor->every != 1 || neighbor->delay != 0 || !neighbor->check)
        log_printf(simulation->log, "Switching to 'neigh_modify every 1 delay 0 check yes' setting "
                                    "during minimization\n");
    neighbor->every = 1;
    neighbor->delay = 0;
    neighbor->check = true;
    simulation->placement.precision = PRECISION_DOUBLE;
}

bool simulation_minimize(Simulation *simulation, const RunPlan *plan, MinimizeSettings *settings) {
    NeighborSettings neighbor = simulation->neighbor;
    Precision precision = simulation->placement.precision;
    double timestep = simulation->clock.timestep;
    insist_on_exact_forces(simulation);

    bool is_damped = settings->style == MINIMIZE_FIRE || settings->style == MINIMIZE_QUICKMIN;
    Minimizer minimizer = {.settings = settings,
                           .method = is_damped ? &damped_method : &descent_method,
                           .result = &settings->result,
                           .atoms = &simulation->system.atoms,
                           .energy_scale = 1};
    run_init(&minimizer.run, simulation, plan, minimize_style_names[settings->style]);
    settings->result = (MinimizeResult){.style = settings->style};
    simulation->statistics.minimization = &settings->result;
    bool ok = minimize(&minimizer);
    if (!ok)
        rewind_failed_run(simulation, &minimizer.run.forces.neighborhood);
    minimizer.method->release(&minimizer);
    run_release(&minimizer.run);

    simulation->neighbor = neighbor;
    simulation->placement.precision = precision;
    simulation->clock.timestep = timestep;
    return ok;
}

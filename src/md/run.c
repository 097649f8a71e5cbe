/* The time-step loop, which is the same in every mode. */
#include "accel/profile.h"
#include "accel/variant.h"
#include "md/progress.h"
#include "md/sanity.h"
#include "md/tuner.h"

#include <inttypes.h>
#include <omp.h>
#include <string.h>
#include <time.h>

typedef struct {
    Simulation *simulation;
    Forces forces;
    Tuner tuner;
    FixStep fix_step;
    const RunPlan *plan;
    /* The tuner's last step, and when it was taken. */
    int64_t steady_step;
    double steady_since;
} Run;

static bool run_fixes(Run *run, FixStage stage) {
    Simulation *simulation = run->simulation;
    for (Fix *fix = simulation->fixes; fix; fix = fix->next) {
        if (!fix->methods->stage[stage])
            continue;
        timer_enter(&simulation->statistics.timer, PHASE_MODIFY);
        simulation->revision++;
        if (!fix->methods->stage[stage](fix, &run->fix_step))
            return FAIL_AT("fix %s", fix->id);
    }
    simulation->revision++;
    return true;
}

static bool update_lists(Run *run) {
    Simulation *simulation = run->simulation;
    bool stale = neighborhood_is_stale(&run->forces.neighborhood);
    for (Fix *fix = simulation->fixes; fix && stale; fix = fix->next)
        if (fix->methods->before_rebuild)
            fix->methods->before_rebuild(fix, &run->fix_step);
    if (!run->tuner.active)
        return forces_update(&run->forces, stale);
    TRY(tuner_update_forces(&run->tuner, stale));
    run->fix_step = forces_fix_step(&run->forces, run->fix_step.level);
    run->steady_step = simulation->clock.step;
    run->steady_since = wall_seconds();
    return true;
}

static bool is_past_deadline(const Run *run) {
    const Simulation *simulation = run->simulation;
    int64_t taken = simulation->clock.step - simulation->clock.first_step;
    if (run->plan->deadline == 0 || taken % run->plan->deadline_interval != 0)
        return false;
    bool is_past = wall_seconds() > run->plan->deadline;
    comm_broadcast(simulation->comm, &is_past, sizeof is_past);
    return is_past;
}

/* Notes which observers want this step, and returns what they and the fixes need of it. */
static Demand plan_step(Run *run, bool *due) {
    Simulation *simulation = run->simulation;
    Demand demand = {0};
    if (simulation->clock.step == simulation->clock.last_step)
        demand = (Demand){TALLY_ENERGY, run->plan->per_atom_at_ends};
    for (Fix *fix = simulation->fixes; fix; fix = fix->next) {
        if (fix->needs_virial)
            demand = demand_join(demand, (Demand){.level = TALLY_VIRIAL});
        if (fix->methods->demand)
            demand = demand_join(demand, fix->methods->demand(fix, &run->fix_step));
    }
    for (int k = 0; k < run->plan->observer_count; k++) {
        Observer *observer = run->plan->observers[k];
        due[k] = observer->is_due(observer, simulation);
        if (due[k])
            demand = demand_join(demand, observer->needs);
    }
    return demand;
}

static bool check_state(Run *run) {
    TRY(sanity_check(run->simulation));
    for (Fix *fix = run->simulation->fixes; fix; fix = fix->next)
        TRY(!fix->methods->check || fix->methods->check(fix, &run->fix_step));
    return true;
}

static bool observe(Run *run, TallyLevel level, const bool *due) {
    bool checked = false;
    for (int k = 0; k < run->plan->observer_count; k++) {
        if (!due[k])
            continue;
        timer_enter(&run->simulation->statistics.timer, PHASE_OUTPUT);
        TRY(checked || check_state(run));
        checked = true;
        TRY(run->plan->observers[k]->observe(run->plan->observers[k], run->simulation));
    }
    return checked || level < TALLY_ENERGY || check_state(run);
}

/* If a fix asks for it, makes this step the last. */
static bool is_halted(Run *run) {
    bool halted = false;
    for (Fix *fix = run->simulation->fixes; fix; fix = fix->next) {
        halted |= fix->halts;
        fix->halts = false;
    }
    if (halted)
        run->simulation->clock.last_step = run->simulation->clock.step;
    return halted;
}

static bool take_step(Run *run) {
    bool due[run->plan->observer_count + 1];
    memset(due, 0, sizeof due);
    Clock *clock = &run->simulation->clock;
    clock->step++;
    if (is_past_deadline(run))
        clock->last_step = clock->step;
    Demand demand = plan_step(run, due);
    run->fix_step.level = demand.level;

    TRY(run_fixes(run, FIX_BEGIN_STEP));
    TRY(run_fixes(run, FIX_AFTER_DRIFT));
    TRY(update_lists(run));
    TRY(forces_compute(&run->forces, demand));
    TRY(run_fixes(run, FIX_AFTER_FORCES));
    TRY(run_fixes(run, FIX_END_STEP));
    TRY(run_fixes(run, FIX_AFTER_STEP));
    if (is_halted(run))
        plan_step(run, due);
    return observe(run, demand.level, due);
}

static void describe(Run *run) {
    Simulation *simulation = run->simulation;
    const Placement *placement = &simulation->placement;
    const NeighborSettings *neighbor = &simulation->neighbor;
    const RunStatistics *statistics = &simulation->statistics;
    ivec3 grid = simulation->decomposition.grid;
    log_printf(simulation->log,
               "Neighbor list info ...\n"
               "  update: every = %d steps, delay = %d steps, check = %s\n"
               "  master list distance cutoff = %g\n"
               "  layout = %s\n",
               neighbor->every, neighbor->delay, neighbor->check ? "yes" : "no",
               statistics->list_cutoff, statistics->list_kind);
    log_printf(simulation->log,
               "Setting up Verlet run ...\n"
               "  Unit style    : %s\n"
               "  Current step  : %" PRId64 "\n"
               "  Time step     : %g\n"
               "  Mode          : %s%s\n"
               "  Precision     : %s\n"
               "  Device        : %s\n"
               "  Ranks         : %d (%d by %d by %d)\n"
               "  Threads       : %d\n"
               "  Instructions  : %s\n",
               simulation->system.units->name, simulation->clock.step, simulation->clock.timestep,
               mode_names[placement->mode], placement->overlap ? "" : ", without overlap",
               precision_names[placement->precision],
               placement->pair == DEVICE ? device()->name() : "none", simulation->comm->size,
               grid.x, grid.y, grid.z, omp_get_max_threads(), isa_name(isa_in_use()));
}

static bool set_up(Run *run) {
    Simulation *simulation = run->simulation;
    System *system = &simulation->system;
    TRY(system_check_masses(system));
    TRY(decomposition_choose(&simulation->decomposition, system_box(system, HOST),
                             simulation->processors, simulation->comm->rank,
                             simulation->comm->size));
    for (Fix *fix = simulation->fixes; fix; fix = fix->next)
        TRY(simulation_survey(simulation, fix));
    TRY(forces_init(&run->forces, simulation));
    TRY(forces_begin(&run->forces, tuner_first_knobs(simulation, run->forces.needs.cutoff)));
    run->fix_step = forces_fix_step(&run->forces, TALLY_ENERGY);
    describe(run);

    if (!forces_compute_first(&run->forces, run->plan->per_atom_at_ends) ||
        !sanity_check(simulation))
        return FAIL_AT("step %" PRId64, simulation->clock.step);
    for (Fix *fix = simulation->fixes; fix; fix = fix->next) {
        simulation->revision++;
        TRY(!fix->methods->setup || fix->methods->setup(fix, &run->fix_step));
    }
    simulation->revision++;
    simulation->statistics.started = wall_seconds();
    for (int k = 0; k < run->plan->observer_count; k++)
        TRY(run->plan->observers[k]->begin(run->plan->observers[k], simulation));
    return true;
}

static double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static bool take_steps(Run *run) {
    Simulation *simulation = run->simulation;
    RunStatistics *statistics = &simulation->statistics;
    device_wait();
    comm_barrier(simulation->comm);
    ArrayStatistics before = array_statistics();
    double cpu_before = cpu_seconds();
    timer_start(&statistics->timer, simulation->placement.atoms);
    tuner_begin(&run->tuner, &run->forces);
    run->steady_step = simulation->clock.step;
    run->steady_since = statistics->started = wall_seconds();

    bool ok = true;
    Progress progress = progress_begin(simulation->log);
    while (ok && simulation->clock.step < simulation->clock.last_step) {
        profile_begin_step(simulation->clock.step + 1);
        ok = take_step(run);
        profile_end();
        progress_update(&progress, &simulation->clock);
    }
    progress_end(&progress);

    device_wait();
    comm_barrier(simulation->comm);
    statistics->loop_seconds = wall_seconds() - statistics->started;
    statistics->steady_seconds = wall_seconds() - run->steady_since;
    statistics->steady_steps = simulation->clock.step - run->steady_step;
    timer_stop(&statistics->timer);
    statistics->cpu_seconds = cpu_seconds() - cpu_before;
    statistics->copies = array_statistics().copies - before.copies;
    statistics->bytes_copied = array_statistics().bytes_copied - before.bytes_copied;
    statistics->ghost_count = simulation->system.atoms.ghost_count;
    return ok || FAIL_AT("step %" PRId64, simulation->clock.step);
}

bool simulation_run(Simulation *simulation, const RunPlan *plan) {
    Clock *clock = &simulation->clock;
    bool has_ramp = plan->ramp_start != 0 || plan->ramp_stop != 0;
    clock->first_step = clock->step;
    clock->last_step = clock->step + plan->steps;
    clock->ramp_start = has_ramp ? plan->ramp_start : clock->first_step;
    clock->ramp_stop = has_ramp ? plan->ramp_stop : clock->last_step;
    simulation->statistics = (RunStatistics){0};
    Run run = {.simulation = simulation, .plan = plan};
    bool ok = set_up(&run) && take_steps(&run);
    forces_release(&run.forces);
    return ok;
}

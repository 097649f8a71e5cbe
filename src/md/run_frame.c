#include "md/run_frame.h"

#include "accel/copy_ledger.h"
#include "accel/profile.h"
#include "accel/variant.h"
#include "base/memory.h"
#include "md/footprint.h"
#include "md/progress.h"
#include "md/run_ahead.h"
#include "md/sanity.h"

#include <inttypes.h>
#include <omp.h>
#include <time.h>

/* As in LAMMPS, the steps of minimisations count towards the time only until dynamics resume. */
static void restart_time(Simulation *simulation, bool minimizing) {
    Clock *clock = &simulation->clock;
    if (minimizing == (simulation->statistics.minimization != NULL))
        return;
    if (minimizing)
        clock->time_origin = simulation_time(simulation);
    clock->origin_step = clock->step;
}

void run_init(Run *run, Simulation *simulation, const RunPlan *plan, const char *minimizer) {
    Clock *clock = &simulation->clock;
    bool has_ramp = plan->ramp_start != 0 || plan->ramp_stop != 0;
    clock->first_step = clock->step;
    clock->last_step = clock->step + plan->steps;
    clock->ramp_start = has_ramp ? plan->ramp_start : clock->first_step;
    clock->ramp_stop = has_ramp ? plan->ramp_stop : clock->last_step;
    restart_time(simulation, minimizer != NULL);
    simulation->statistics = (RunStatistics){0};
    *run = (Run){.simulation = simulation,
                 .plan = plan,
                 .minimizer = minimizer,
                 .goes_on = clock->continues && simulation->is_as_run_ended,
                 .due = memory_zeroed((size_t)plan->observer_count + 1, sizeof(bool))};
    simulation->is_as_run_ended = false;
}

void run_release(Run *run) {
    forces_release(&run->forces);
    rebuild_rule_release(&run->rebuild_rule);
    free(run->due);
}

static Fix *active_from(const Run *run, Fix *fix) {
    while (fix && run->minimizer && !fix->minimizes)
        fix = fix->next;
    return fix;
}

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a name
#define FOR_ACTIVE_FIXES(fix, run)                                                                 \
    for (Fix *fix = active_from(run, (run)->simulation->fixes); fix;                               \
         fix = active_from(run, fix->next))
// NOLINTEND(bugprone-macro-parentheses)

static const Fix *owner_of(const Run *run, const Observer *observer) {
    const Fix *fix = run->simulation->fixes;
    while (fix && fix->observer != observer)
        fix = fix->next;
    return fix;
}

static bool takes_part(const Run *run, const Observer *observer) {
    const Fix *owner = run->minimizer ? owner_of(run, observer) : NULL;
    return !owner || owner->minimizes;
}

static bool acts_at(const Run *run, const Fix *fix, FixStage stage) {
    const FixMethods *methods = fix->methods;
    return methods->stage[stage] && (stage != FIX_AFTER_STEP || !methods->is_due ||
                                     methods->is_due(fix, run->simulation->clock.step));
}

bool run_fixes(Run *run, FixStage stage) {
    Simulation *simulation = run->simulation;
    FOR_ACTIVE_FIXES (fix, run) {
        if (!acts_at(run, fix, stage))
            continue;
        timer_enter(&simulation->statistics.timer, PHASE_MODIFY);
        copy_ledger_blame("fix", fix->id);
        simulation->revision++;
        if (!fix->methods->stage[stage](fix, &run->fix_step))
            return FAIL_AT("fix %s", fix->id);
    }
    simulation->revision++;
    return true;
}

static bool choose_decomposition(Simulation *simulation) {
    return decomposition_choose(&simulation->decomposition, system_box(&simulation->system, HOST),
                                simulation->processors, simulation->comm->rank,
                                simulation->comm->size);
}

static bool start_afresh(Run *run) {
    run->simulation->starts_afresh = false;
    return choose_decomposition(run->simulation) &&
           forces_change_knobs(&run->forces, run->forces.knobs);
}

/* A solid that is stretched uses up no skin, so nothing else would bring a rebuild about. The look
 * is rare, since the box may have to come from a GPU. */
static bool mesh_is_outgrown(Run *run) {
    enum { STEPS_BETWEEN_LOOKS = 32 };
    Simulation *simulation = run->simulation;
    int64_t age = simulation->clock.step - run->forces.neighborhood.built_step;
    return simulation->neighbor.check && age % STEPS_BETWEEN_LOOKS == 0 &&
           kspace_is_outgrown(&run->forces.kspace, &simulation->system);
}

static bool lists_are_stale(Run *run, bool may_presume) {
    bool is_wanted =
        mesh_is_outgrown(run) || rebuild_rule_is_met(&run->rebuild_rule, run->simulation);
    FOR_ACTIVE_FIXES (fix, run)
        is_wanted |= fix->needs_rebuild;
    return run->simulation->starts_afresh ||
           neighborhood_is_stale(&run->forces.neighborhood, may_presume && !is_wanted) || is_wanted;
}

static bool update_lists(Run *run, bool stale) {
    Simulation *simulation = run->simulation;
    FOR_ACTIVE_FIXES (fix, run)
        if (stale && fix->methods->before_rebuild)
            fix->methods->before_rebuild(fix, &run->fix_step);
    if (simulation->starts_afresh)
        return start_afresh(run);
    if (!run->tuner.active)
        return forces_update(&run->forces, stale);
    TRY(tuner_update_forces(&run->tuner, stale));
    run->fix_step = forces_fix_step(&run->forces, run->fix_step.level);
    run->steady_step = simulation->clock.step;
    run->steady_since = wall_seconds();
    return true;
}

bool run_update_lists(Run *run) {
    return update_lists(run, lists_are_stale(run, false));
}

static bool rebuild_lists(Run *run) {
    run_ahead_pause(run);
    TRY(update_lists(run, true));
    rebuild_rule_note(&run->rebuild_rule, run->simulation);
    run_ahead_resume(run);
    return true;
}

bool run_update_forces(Run *run, Demand demand) {
    Neighborhood *neighborhood = &run->forces.neighborhood;
    neighborhood->may_presume = run_ahead_may_presume(run, demand);
    bool stale = lists_are_stale(run, neighborhood->may_presume);
    TRY(stale ? rebuild_lists(run) : update_lists(run, false));
    run->forces.is_being_tuned = run->tuner.active;
    TRY(forces_compute(&run->forces, demand));
    TRY(!neighborhood->was_stale || (rebuild_lists(run) && forces_compute(&run->forces, demand)));
    return forces_confirm(&run->forces, demand);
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

Demand run_output_demand(const Run *run) {
    const Clock *clock = &run->simulation->clock;
    Demand demand = {0};
    if (clock->step == clock->last_step)
        demand = (Demand){.level = TALLY_ENERGY, .per_atom = run->plan->per_atom_at_ends};
    for (int k = 0; k < run->plan->observer_count; k++)
        if (run->due[k])
            demand = demand_join(demand, run->plan->observers[k]->needs);
    return demand;
}

/* Whether a lone fix ends this step and begins the next, with nothing in between. */
static bool steps_are_joined(const Run *run) {
    int users = 0;
    for (int k = 0; k < run->plan->observer_count; k++)
        users += 2 * run->due[k];
    FOR_ACTIVE_FIXES (fix, run)
        users += acts_at(run, fix, FIX_BEGIN_STEP) || acts_at(run, fix, FIX_END_STEP) ||
                 acts_at(run, fix, FIX_AFTER_STEP);
    return users == 1 && run->simulation->clock.step < run->simulation->clock.last_step;
}

static Demand step_demand(Run *run) {
    Demand demand = run_output_demand(run);
    bool needs_trace = false;
    FOR_ACTIVE_FIXES (fix, run) {
        if (fix->needs_trace_only && run->fix_step.joins_next_step)
            needs_trace |= fix->needs_virial;
        else if (fix->needs_virial)
            demand = demand_join(demand, (Demand){.level = TALLY_VIRIAL});
        if (fix->methods->demand)
            demand = demand_join(demand, fix->methods->demand(fix, &run->fix_step));
    }
    bool is_for_trace = needs_trace && demand.level == TALLY_FORCES;
    return is_for_trace ? (Demand){.level = TALLY_VIRIAL, .trace_only = true} : demand;
}

Demand run_begin_step(Run *run) {
    Clock *clock = &run->simulation->clock;
    clock->step++;
    if (is_past_deadline(run))
        clock->last_step = clock->step;
    for (int k = 0; k < run->plan->observer_count; k++) {
        Observer *observer = run->plan->observers[k];
        run->due[k] = takes_part(run, observer) && observer->is_due(observer, run->simulation);
    }
    run->fix_step.joins_next_step = steps_are_joined(run);
    Demand demand = step_demand(run);
    run->fix_step.level = demand.level;
    run_ahead_begin_step(run);
    return demand;
}

bool run_heed_halts(Run *run) {
    bool halted = false;
    FOR_ACTIVE_FIXES (fix, run) {
        halted |= fix->halts;
        fix->halts = false;
    }
    if (halted)
        run->simulation->clock.last_step = run->simulation->clock.step;
    return halted;
}

void run_end_early(Run *run) {
    run->simulation->clock.last_step = run->simulation->clock.step;
    for (int k = 0; k < run->plan->observer_count; k++)
        run->due[k] |= !owner_of(run, run->plan->observers[k]);
}

static bool check_state(Run *run) {
    TRY(sanity_check(run->simulation));
    FOR_ACTIVE_FIXES (fix, run)
        TRY(!fix->methods->check || fix->methods->check(fix, &run->fix_step));
    return true;
}

bool run_observe(Run *run) {
    Simulation *simulation = run->simulation;
    bool checked = false;
    for (int k = 0; k < run->plan->observer_count; k++) {
        if (!run->due[k])
            continue;
        run_ahead_pause(run);
        timer_enter(&simulation->statistics.timer, PHASE_OUTPUT);
        TRY(checked || check_state(run));
        checked = true;
        TRY(run->plan->observers[k]->observe(run->plan->observers[k], simulation));
    }
    if (checked)
        transport_regroup(&simulation->placement.transport);
    return checked || simulation->clock.step < simulation->clock.last_step || check_state(run);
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
               "Setting up %s %s ...\n"
               "  Unit style    : %s\n"
               "  Current step  : %" PRId64 "\n"
               "  Time step     : %g\n"
               "  Mode          : %s%s\n"
               "  Precision     : %s\n"
               "  Device        : %s\n"
               "  Ranks         : %d (%d by %d by %d)\n"
               "  Threads       : %d\n"
               "  Instructions  : %s\n",
               run->minimizer ? run->minimizer : "Verlet",
               run->minimizer ? "style minimization" : "run", simulation->system.units->name,
               simulation->clock.step, simulation->clock.timestep, mode_names[placement->mode],
               placement->overlap ? "" : ", without overlap", precision_names[placement->precision],
               placement->pair == DEVICE ? device()->name() : "none", simulation->comm->size,
               grid.x, grid.y, grid.z, omp_get_max_threads(), isa_name(isa_in_use()));
    if (simulation->comm->size > 1 && neighborhood_has_ghosts(&run->forces.neighborhood)) {
        char *transport = halo_describe(&run->forces.neighborhood.halo);
        log_printf(simulation->log, "  Halo          : %s\n", transport);
        free(transport);
    }
}

bool run_set_up(Run *run) {
    Simulation *simulation = run->simulation;
    System *system = &simulation->system;
    TRY(system_check_masses(system));
    TRY(choose_decomposition(simulation));
    for (Fix *fix = simulation->fixes; fix; fix = fix->next)
        TRY(simulation_survey(simulation, fix));
    TRY(forces_init(&run->forces, simulation));
    double cutoff = run->forces.needs.cutoff;
    Knobs knobs = run->minimizer ? tuner_untuned_knobs(simulation, cutoff)
                                 : tuner_first_knobs(simulation, cutoff);
    TRY(footprint_check(simulation, knobs.mode) && forces_begin(&run->forces, knobs));
    run->fix_step = forces_fix_step(&run->forces, TALLY_ENERGY);
    run->fix_step.minimizing = run->minimizer != NULL;
    run->fix_step.goes_on = run->goes_on;
    if (!simulation->clock.continues)
        describe(run);

    if (!forces_compute_first(&run->forces, run->plan->per_atom_at_ends) ||
        !sanity_check(simulation))
        return FAIL_AT("step %" PRId64, simulation->clock.step);
    FOR_ACTIVE_FIXES (fix, run) {
        simulation->revision++;
        TRY(!fix->methods->setup || fix->methods->setup(fix, &run->fix_step));
    }
    simulation->revision++;
    return true;
}

static bool begin_output(Run *run) {
    run->simulation->statistics.started = wall_seconds();
    for (int k = 0; k < run->plan->observer_count; k++) {
        Observer *observer = run->plan->observers[k];
        TRY(!takes_part(run, observer) || observer->begin(observer, run->simulation));
    }
    return true;
}

static double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

bool run_loop(Run *run, bool (*take_step)(Run *run)) {
    Simulation *simulation = run->simulation;
    RunStatistics *statistics = &simulation->statistics;
    TRY(begin_output(run));
    device_wait();
    comm_barrier(simulation->comm);
    ArrayStatistics before = array_statistics();
    double cpu_before = cpu_seconds();
    timer_start(&statistics->timer, simulation->placement.atoms);
    copy_ledger_open();
    if (!run->minimizer)
        tuner_begin(&run->tuner, &run->forces);
    if (!run->minimizer && !run->tuner.active && !simulation->tuning.settled)
        rebuild_rule_begin(&run->rebuild_rule, simulation);
    run->steady_step = simulation->clock.step;
    run->steady_since = statistics->started = wall_seconds();

    bool ok = true;
    Progress progress = progress_begin(simulation->log);
    while (ok && simulation->clock.step < simulation->clock.last_step) {
        profile_begin_step(simulation->clock.step + 1);
        copy_ledger_turn_page();
        ok = take_step(run);
        profile_end();
        progress_update(&progress, &simulation->clock);
    }
    run_ahead_pause(run);
    progress_end(&progress);
    copy_ledger_close();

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

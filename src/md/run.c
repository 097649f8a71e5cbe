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
    TallyLevel fixes_need;
    Observer *const *observers;
    int observer_count;
    /* The tuner's last step, and when it was taken. */
    int64_t steady_step;
    double steady_since;
} Run;

static void run_fixes(Run *run, FixStage stage) {
    for (Fix *fix = run->simulation->fixes; fix; fix = fix->next)
        if (fix->methods->stage[stage]) {
            timer_enter(&run->simulation->statistics.timer, PHASE_MODIFY);
            fix->methods->stage[stage](fix, &run->fix_step);
        }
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

/* Notes which observers want this step, and returns what they and the fixes need of it. */
static Demand plan_step(Run *run, bool *due) {
    const Clock *clock = &run->simulation->clock;
    Demand demand = {.level = clock->step == clock->last_step ? TALLY_ENERGY : run->fixes_need};
    for (int k = 0; k < run->observer_count; k++) {
        Observer *observer = run->observers[k];
        due[k] = observer->is_due(observer, run->simulation);
        if (due[k] && observer->needs_per_atom)
            demand = (Demand){TALLY_ENERGY, true};
        else if (due[k] && observer->needs > demand.level)
            demand.level = observer->needs;
    }
    return demand;
}

static bool any_needs_per_atom(const Run *run) {
    for (int k = 0; k < run->observer_count; k++)
        if (run->observers[k]->needs_per_atom)
            return true;
    return false;
}

static bool check_state(Run *run) {
    TRY(sanity_check(run->simulation));
    for (Fix *fix = run->simulation->fixes; fix; fix = fix->next)
        TRY(!fix->methods->check || fix->methods->check(fix, &run->fix_step));
    return true;
}

static bool observe(Run *run, TallyLevel level, const bool *due) {
    bool checked = false;
    for (int k = 0; k < run->observer_count; k++) {
        if (!due[k])
            continue;
        timer_enter(&run->simulation->statistics.timer, PHASE_OUTPUT);
        TRY(checked || check_state(run));
        checked = true;
        TRY(run->observers[k]->observe(run->observers[k], run->simulation));
    }
    return checked || level < TALLY_ENERGY || check_state(run);
}

static bool take_step(Run *run) {
    bool due[run->observer_count + 1];
    memset(due, 0, sizeof due);
    run->simulation->clock.step++;
    Demand demand = plan_step(run, due);
    run->fix_step.level = demand.level;

    run_fixes(run, FIX_BEGIN_STEP);
    TRY(update_lists(run));
    TRY(forces_compute(&run->forces, demand));
    run_fixes(run, FIX_AFTER_FORCES);
    run_fixes(run, FIX_END_STEP);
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

    if (!forces_compute_first(&run->forces, any_needs_per_atom(run)) || !sanity_check(simulation))
        return FAIL_AT("step %" PRId64, simulation->clock.step);
    for (Fix *fix = simulation->fixes; fix; fix = fix->next) {
        TRY(!fix->methods->setup || fix->methods->setup(fix, &run->fix_step));
        if (fix->needs_virial)
            run->fixes_need = TALLY_VIRIAL;
    }
    simulation->statistics.started = wall_seconds();
    for (int k = 0; k < run->observer_count; k++)
        TRY(run->observers[k]->begin(run->observers[k], simulation));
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

bool simulation_run(Simulation *simulation, int64_t steps, Observer *const *observers,
                    int observer_count) {
    simulation->clock.first_step = simulation->clock.step;
    simulation->clock.last_step = simulation->clock.step + steps;
    simulation->statistics = (RunStatistics){0};
    Run run = {.simulation = simulation,

               .observers = observers,
               .observer_count = observer_count};
    bool ok = set_up(&run) && take_steps(&run);
    forces_release(&run.forces);
    return ok;
}

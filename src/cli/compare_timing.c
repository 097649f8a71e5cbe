#include "cli/compare_timing.h"

#include "cli/compare_forces.h"
#include "script/running.h"

/* Each stretch has as many steps as fit in its seconds, between its fewest and its most. */
enum {
    PILOT_STEPS = 2,
    MOST_PILOT_STEPS = 100,
    FEWEST_TUNING_STEPS = 150,
    TUNING_STEPS = 400,
    MOST_TUNING_STEPS = 3000, /* the tuner takes many steps for each try, if they are short */
    FEWEST_WARM_UP_STEPS = 2,
    MOST_WARM_UP_STEPS = 20,
    FEWEST_TIMED_STEPS = 3,
    REBUILD_STEPS = 20, /* enough to hold a rebuild of the lists, in most scripts */
    MOST_TIMED_STEPS = 5000,
    FEWEST_TRACED_STEPS = 3,
    MOST_TRACED_STEPS = 20,
    MOST_TRACED_SPANS = 100000
};
static const double PILOT_SECONDS = 0.1, TUNING_SECONDS = 0.3, LONGEST_TUNING_SECONDS = 8,
                    WARM_UP_SECONDS = 1, TIMED_SECONDS = 2, REBUILD_SECONDS = 6, TRACED_SECONDS = 1;

static int steps_within(double seconds, double step_seconds, int fewest, int most) {
    return (int)fmax(fewest, fmin(most, seconds / step_seconds));
}

/* `step_seconds` is the same on all ranks, and leaves out the steps that the tuner used. */
static bool run_and_estimate(Script *script, int steps, double *step_seconds) {
    const RunStatistics *statistics = &script->simulation.statistics;
    TRY(running_take_steps(script, (RunPlan){.steps = steps}, NULL));
    if (statistics->steady_steps > 0)
        *step_seconds = statistics->steady_seconds / (double)statistics->steady_steps;
    comm_max(script->simulation.comm, step_seconds, 1);
    return true;
}

static bool tune(Script *script, TimingPlan *plan, double *step) {
    int fewest = steps_within(LONGEST_TUNING_SECONDS, *step, 0, TUNING_STEPS);
    plan->too_slow_to_tune = fewest < FEWEST_TUNING_STEPS;
    if (plan->too_slow_to_tune)
        return true;
    script->simulation.tuning.eager = true;
    TRY(run_and_estimate(script, steps_within(TUNING_SECONDS, *step, fewest, MOST_TUNING_STEPS),
                         step));
    plan->tuning = script->simulation.tuning;
    return true;
}

bool timing_rehearse(Script *script, TimingPlan *plan) {
    double step = 0;
    /* The first steps are the first that the memory and the kernels see, so they only give a hint.
     */
    TRY(run_and_estimate(script, PILOT_STEPS, &step));
    int more = steps_within(PILOT_SECONDS, step, 0, MOST_PILOT_STEPS);
    TRY(plan->steps > 0 || more <= PILOT_STEPS || run_and_estimate(script, more, &step));
    TRY(!script->simulation.placement.tune || tune(script, plan, &step));

    int fewest = steps_within(REBUILD_SECONDS, step, FEWEST_TIMED_STEPS, REBUILD_STEPS);
    if (plan->steps == 0)
        plan->steps = steps_within(TIMED_SECONDS, step, fewest, MOST_TIMED_STEPS);
    plan->warm_up_steps =
        steps_within(WARM_UP_SECONDS, step, FEWEST_WARM_UP_STEPS, MOST_WARM_UP_STEPS);
    plan->traced_steps = steps_within(TRACED_SECONDS, step, FEWEST_TRACED_STEPS, MOST_TRACED_STEPS);
    return true;
}

/* The running totals of a rank, after one for each phase. */
enum { WALL_SECONDS = PHASE_COUNT, HOST_KSPACE_SECONDS, BYTES_COPIED, TOTAL_COUNT };

/* Reads the totals before two steps of a run, and asks nothing of any step. */
typedef struct {
    Observer observer;
    Simulation *simulation;
    int64_t start_step, stop_step;
    double totals[TOTAL_COUNT]; /* between the two */
} Stopwatch;

static void add_totals(Stopwatch *watch, double sign) {
    RunStatistics *statistics = &watch->simulation->statistics;
    device_wait();
    comm_barrier(watch->simulation->comm);
    timer_move(&statistics->timer, watch->simulation->placement.atoms);
    watch->totals[WALL_SECONDS] += sign * wall_seconds();
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        watch->totals[phase] += sign * statistics->timer.seconds[phase];
    watch->totals[HOST_KSPACE_SECONDS] += sign * statistics->host_kspace_seconds;
    watch->totals[BYTES_COPIED] += sign * (double)array_statistics().bytes_copied;
}

static bool begin(Observer *observer, Simulation *simulation) {
    ((Stopwatch *)observer)->simulation = simulation;
    return true;
}

static bool is_due(Observer *observer, const Simulation *simulation) {
    Stopwatch *watch = (Stopwatch *)observer;
    int64_t step = simulation->clock.step;
    if (step == watch->start_step || step == watch->stop_step)
        add_totals(watch, step == watch->start_step ? -1 : 1);
    return false;
}

static void record(Stopwatch *watch, Contender *contender) {
    const Simulation *simulation = watch->simulation;
    const RunStatistics *statistics = &simulation->statistics;
    comm_sum(simulation->comm, watch->totals, TOTAL_COUNT);
    contender->steps = watch->stop_step - watch->start_step;
    double rank_steps = (double)contender->steps * simulation->comm->size;
    contender->seconds = watch->totals[WALL_SECONDS] / rank_steps;
    double other = contender->seconds;
    for (int phase = 0; phase < PHASE_OTHER; phase++) {
        contender->phase_seconds[phase] = watch->totals[phase] / rank_steps;
        other -= contender->phase_seconds[phase];
    }
    contender->phase_seconds[PHASE_OTHER] = fmax(other, 0);
    contender->host_kspace_seconds = watch->totals[HOST_KSPACE_SECONDS] / rank_steps;
    contender->bytes_copied = watch->totals[BYTES_COPIED] / (double)contender->steps;
    contender->coulomb_cutoff = simulation->kspace ? statistics->coulomb_cutoff : NAN;
    contender->skin = statistics->skin;
}

/* Makes the next run start from the tuned settings, whatever has become of the box and the atoms.
 */
static void keep_tuning(Simulation *simulation, const Tuning *tuning) {
    simulation->placement.tune = tuning->settled;
    simulation->tuning = *tuning;
    simulation->tuning.workload.atoms = (double)simulation->system.atoms.total;
    simulation->tuning.workload.volume = box_volume(system_box(&simulation->system, HOST));
}

/* A run's last step tallies energies and writes output, so it is not timed either. */
static bool time_steps(Script *script, const TimingPlan *plan, Contender *contender) {
    int64_t start = script->simulation.clock.step + plan->warm_up_steps + 1;
    Stopwatch watch = {.observer = {.begin = begin, .is_due = is_due},
                       .start_step = start,
                       .stop_step = start + plan->steps};
    keep_tuning(&script->simulation, &plan->tuning);
    TRY(running_take_steps(script, (RunPlan){.steps = plan->warm_up_steps + plan->steps + 1},
                           &watch.observer));
    record(&watch, contender);
    return true;
}

/* Tracing has a run of its own, so that it costs the timed steps nothing. */
static bool trace_a_step(Script *script, const TimingPlan *plan, Timeline *timeline) {
    Simulation *simulation = &script->simulation;
    keep_tuning(simulation, &plan->tuning);
    Trace *trace = trace_start(MOST_TRACED_SPANS);
    bool ok = running_take_steps(script, (RunPlan){.steps = plan->traced_steps}, NULL);
    trace_stop(trace);
    if (ok)
        *timeline =
            timeline_of_typical_step(trace, &simulation->clock, simulation->placement.atoms);
    trace_free(trace);
    return ok;
}

bool timing_measure(Script *script, const TimingPlan *plan, Contender *contender) {
    contender->tuned = plan->tuning.settled;
    contender->too_slow_to_tune = plan->too_slow_to_tune;
    TRY(time_steps(script, plan, contender));
    TRY(!plan->wants_timeline || trace_a_step(script, plan, &contender->timeline));
    keep_tuning(&script->simulation, &plan->tuning);
    return compare_forces(&script->simulation, &contender->force_difference);
}

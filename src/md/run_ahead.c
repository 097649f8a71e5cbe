#include "md/run_ahead.h"

#include "accel/profile.h"

/* The interval is a prime, so that it keeps step with no output. */
enum { FIRST_TIMED_STEPS = 4, TIMED_STEP_INTERVAL = 61 };
enum { BATCH_STEPS = 4 };

static bool has_gpu_to_itself(const Run *run) {
    const Simulation *simulation = run->simulation;
    return simulation->placement.mode == MODE_HOMOGENEOUS && simulation->comm->size == 1 &&
           !run->minimizer && !run->tuner.active;
}

static bool is_timed(const Run *run) {
    const Clock *clock = &run->simulation->clock;
    int64_t taken = clock->step - clock->first_step;
    return !has_gpu_to_itself(run) || PROFILE_IS_ON || taken <= FIRST_TIMED_STEPS ||
           taken % TIMED_STEP_INTERVAL == 0;
}

void run_ahead_resume(Run *run) {
    bool timed = is_timed(run);
    timer_set_detail(&run->simulation->statistics.timer, timed ? DETAIL_SAMPLE : DETAIL_NONE);
    device_hold_launches(!timed);
}

void run_ahead_pause(Run *run) {
    device_hold_launches(false);
    timer_set_detail(&run->simulation->statistics.timer, DETAIL_RARE);
}

/* Several steps go in one graph, but not right after a rebuild, when the GPU has nothing to do. */
static bool ends_batch(const Run *run) {
    int64_t age = run->simulation->clock.step - run->forces.neighborhood.built_step;
    return age <= 2 || age % BATCH_STEPS == 0;
}

void run_ahead_begin_step(Run *run) {
    if (!run->simulation->neighbor.check && ends_batch(run)) /* or the check does it */
        device_hand_over_launches();
    run_ahead_resume(run);
}

/* The forces are computed again if the lists were stale, so that must leave no trace. Charge
 * equilibration keeps a history, and steps with energies look for faults. */
bool run_ahead_may_presume(const Run *run, Demand demand) {
    return has_gpu_to_itself(run) && demand.level < TALLY_ENERGY && !run->forces.pair_run.qeq;
}

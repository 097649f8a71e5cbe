#include "md/tuner.h"

#include "base/memory.h"
#include "md/splitting.h"

#include <omp.h>
#include <string.h>

/* After a change, arrays take a few steps to be pinned. The host's noise only ever adds time, so
 * the fastest window counts. */
enum { WARM_UP_STEPS = 5, WINDOWS = 3, FEWEST_WINDOW_STEPS = 3, MOST_WINDOW_STEPS = 40 };
static const double WINDOW_SECONDS = 1e-3;
/* A try is made only if the run has this many steps left, and as much time as this many tries. */
enum { FEWEST_STEPS_LEFT = 300, TRIES_IN_TIME_LEFT = 25 };
static const double FEWEST_SECONDS_LEFT = 0.5;
/* Making the terms anew takes about as long as this many rebuilds, until it has been timed. */
enum { REBUILDS_IN_A_CHANGE = 8 };
static const double LARGEST_COULOMB_SCALE = 2.5;
/* One host thread does this many listed pairs in the time of a GPU's shortest step. More threads
 * gain only as their square root on so little work. An atom costs as much as the second number. */
static const double PAIRS_IN_A_GPU_STEP = 50000, PAIRS_PER_ATOM = 30;
/* Within this factor of that much work, the host is worth a try. */
static const double SMALL_WORK = 8;

/* With `check no` the times of rebuilds decide which pairs are missed. With faces that are not
 * periodic, they show in the volume and in when atoms are lost. */
static bool rebuild_times_matter(Simulation *simulation) {
    const Box *box = system_box(&simulation->system, HOST);
    bool is_closed = box_is_periodic(box, 0) && box_is_periodic(box, 1) && box_is_periodic(box, 2);
    return !simulation->neighbor.check || box_is_shrink_wrapped(box) ||
           (!is_closed && simulation->lost != LOST_ERROR);
}

static Workload workload_of(Simulation *simulation, double cutoff) {
    return (Workload){.atoms = (double)simulation->system.atoms.total,
                      .volume = box_volume(system_box(&simulation->system, HOST)),
                      .cutoff = cutoff,
                      .coulomb_cutoff =
                          simulation->kspace ? pair_coulomb_cutoff(simulation->pair) : 0,
                      .skin = simulation->neighbor.skin,
                      .timestep = simulation->clock.timestep,
                      .rebuild_times_matter = rebuild_times_matter(simulation),
                      .can_coarsen = simulation->kspace && kspace_can_coarsen(simulation->kspace) &&
                                     splitting_is_free(simulation)};
}

static bool is_like(const Workload *a, const Workload *b) {
    return fabs(a->atoms - b->atoms) <= 0.2 * a->atoms &&
           fabs(a->volume - b->volume) <= 0.2 * a->volume && a->cutoff == b->cutoff &&
           a->coulomb_cutoff == b->coulomb_cutoff && a->skin == b->skin &&
           a->timestep == b->timestep && a->rebuild_times_matter == b->rebuild_times_matter &&
           a->can_coarsen == b->can_coarsen;
}

/* The host's work for a step, in units of a GPU's shortest step. */
static double host_load(Simulation *simulation, const Workload *workload) {
    double neighbors = expected_neighbors(&simulation->system, workload->cutoff + workload->skin);
    double threads = (double)comm_sum_int64(simulation->comm, omp_get_max_threads());
    return workload->atoms * (neighbors + PAIRS_PER_ATOM) / (PAIRS_IN_A_GPU_STEP * sqrt(threads));
}

Knobs tuner_untuned_knobs(Simulation *simulation, double cutoff) {
    Workload workload = workload_of(simulation, cutoff);
    Mode mode = simulation->placement.mode;
    if (simulation->placement.may_choose)
        mode = host_load(simulation, &workload) < 1 ? MODE_CPU : MODE_HOMOGENEOUS;
    return (Knobs){.mode = mode, .skin = workload.skin, .coulomb_scale = 1};
}

Knobs tuner_first_knobs(Simulation *simulation, double cutoff) {
    Tuning *tuning = &simulation->tuning;
    Workload workload = workload_of(simulation, cutoff);
    if (tuning->settled && simulation->placement.tune && is_like(&tuning->workload, &workload))
        return tuning->knobs;
    tuning->settled = false;
    tuning->workload = workload;
    return tuner_untuned_knobs(simulation, cutoff);
}

/* Lists grow as the cube of the cutoff, and may take half of the memory that is free. */
static double largest_coulomb_scale(Simulation *simulation) {
    Side side = simulation->placement.pair;
    double used = (double)array_statistics().bytes[side] * simulation->comm->node_size;
    double shortfall = -cbrt(1 + (double)side_free_bytes(side) / (2 * used + 1));
    comm_max(simulation->comm, &shortfall, 1);
    return fmin(-shortfall, LARGEST_COULOMB_SCALE);
}

static void begin_trial(Tuner *tuner) {
    tuner->trial = (Trial){.knobs = tuner->forces->knobs,
                           .step = INFINITY,
                           .cutoff = tuner->forces->neighborhood.cutoff};
    tuner->steps_left = WARM_UP_STEPS;
    tuner->windows_left = WINDOWS;
    tuner->window_steps = 0;
    tuner->window_start = wall_seconds();
    tuner->window_rebuilding = 0;
    tuner->rebuild_seconds = INFINITY;
}

static int64_t steps_left_in_run(const Simulation *simulation) {
    return simulation->clock.last_step - simulation->clock.step;
}

void tuner_begin(Tuner *tuner, Forces *forces) {
    Simulation *simulation = forces->simulation;
    const Tuning *tuning = &simulation->tuning;
    *tuner = (Tuner){.forces = forces};
    if (!simulation->placement.tune || tuning->settled || simulation->terms.count == 0 ||
        (steps_left_in_run(simulation) < FEWEST_STEPS_LEFT && !tuning->eager))
        return;
    SearchScope *scope = &tuner->search.scope;
    *scope =
        (SearchScope){.mode = simulation->placement.may_choose,
                      .skin = !tuning->workload.rebuild_times_matter && tuning->workload.skin > 0,
                      .spreading = forces->kspace.mesh.x > 0 && device() && side_runs_cuda(DEVICE),
                      .is_small = host_load(simulation, &tuning->workload) < SMALL_WORK,
                      .largest_coulomb_scale =
                          tuning->workload.can_coarsen ? largest_coulomb_scale(simulation) : 1,
                      .mesh = forces->kspace.mesh};
    tuner->active =
        scope->mode || scope->skin || scope->spreading || scope->largest_coulomb_scale > 1;
    begin_trial(tuner);
}

static double seconds_when_idle(void) {
    device_wait();
    return wall_seconds();
}

static bool time_rebuild(Tuner *tuner) {
    double start = seconds_when_idle();
    TRY(forces_update(tuner->forces, true));
    double seconds = seconds_when_idle() - start;
    tuner->window_rebuilding += seconds;
    tuner->rebuild_seconds = fmin(tuner->rebuild_seconds, seconds);
    return true;
}

/* The steps between rebuilds. Under `check yes`, the drift is taken to go on as it has over the
 * longest time that it was followed. */
static double rebuild_interval(const Tuner *tuner) {
    const NeighborSettings *script = &tuner->forces->simulation->neighbor;
    if (!script->check)
        return script->every * fmax(1, ceil((double)script->delay / script->every));
    return tuner->drift_rate > 0 ? 0.5 + tuner->trial.knobs.skin / tuner->drift_rate : INFINITY;
}

static void follow_drift(Tuner *tuner) {
    const Neighborhood *neighborhood = &tuner->forces->neighborhood;
    if (neighborhood->age >= tuner->drift_age && neighborhood->age > 0) {
        tuner->drift_age = neighborhood->age;
        tuner->drift_rate = neighborhood->drift / (double)neighborhood->age;
    }
}

/* Takes the window's times if it is the fastest so far, and opens the next. */
static void end_window(Tuner *tuner) {
    Simulation *simulation = tuner->forces->simulation;
    Timer *timer = &simulation->statistics.timer;
    double elapsed = seconds_when_idle() - tuner->window_start - tuner->window_rebuilding;
    timer_move(timer, simulation->placement.atoms);
    double seconds[] = {elapsed, timer->seconds[PHASE_PAIR] - tuner->phases_at_start[PHASE_PAIR],
                        timer->seconds[PHASE_KSPACE] - tuner->phases_at_start[PHASE_KSPACE]};
    comm_max(simulation->comm, seconds, COUNT_OF(seconds));

    int steps = tuner->window_steps;
    if (steps == 0) {
        steps = (int)fmin(WINDOW_SECONDS / (seconds[0] / WARM_UP_STEPS), MOST_WINDOW_STEPS);
        tuner->window_steps = int_max(steps, FEWEST_WINDOW_STEPS);
    } else {
        tuner->windows_left--;
        if (seconds[0] / steps < tuner->trial.step) {
            tuner->trial.step = seconds[0] / steps;
            tuner->trial.pair = seconds[1] / steps;
            tuner->trial.kspace = seconds[2] / steps;
        }
    }
    memcpy(tuner->phases_at_start, timer->seconds, sizeof timer->seconds);
    tuner->steps_left = tuner->window_steps;
    tuner->window_rebuilding = 0;
    tuner->window_start = wall_seconds();
}

static bool has_time_for_a_try(const Tuner *tuner) {
    const Simulation *simulation = tuner->forces->simulation;
    double step = tuner->search.best.step, steps = (double)steps_left_in_run(simulation);
    double trial_steps = WARM_UP_STEPS + WINDOWS * tuner->window_steps;
    double try_seconds =
        tuner->change_seconds + 0.25 * step * trial_steps; /* its steps count too */
    if (steps < 3 * trial_steps)
        return false;
    return simulation->tuning.eager ||
           steps * step > fmax(FEWEST_SECONDS_LEFT, TRIES_IN_TIME_LEFT * try_seconds);
}

/* Decides on the next knobs, which are the last if the tuner is then settled. */
static void end_trial(Tuner *tuner) {
    Simulation *simulation = tuner->forces->simulation;
    double slowest[] = {tuner->rebuild_seconds, tuner->change_seconds};
    comm_max(simulation->comm, slowest, COUNT_OF(slowest));
    tuner->change_seconds = slowest[1] > 0 ? slowest[1] : REBUILDS_IN_A_CHANGE * slowest[0];
    tuner->trial.rebuild = slowest[0] / fmax(rebuild_interval(tuner), 1);
    tuner->trial.step += tuner->trial.rebuild;

    bool wants_more = knob_search_next(&tuner->search, &tuner->trial, &tuner->next);
    tuner->is_done = !wants_more || !has_time_for_a_try(tuner);
    if (tuner->is_done) {
        tuner->next = simulation->tuning.knobs = tuner->search.best.knobs;
        simulation->tuning.settled = !wants_more || tuner->search.trials > 1;
    }
    simulation->statistics.trials = tuner->search.trials;
}

static bool same_knobs(const Knobs *a, const Knobs *b) {
    return a->mode == b->mode && a->skin == b->skin && a->coulomb_scale == b->coulomb_scale &&
           a->spreading == b->spreading;
}

static bool change_knobs(Tuner *tuner) {
    double start = seconds_when_idle();
    TRY(forces_change_knobs(tuner->forces, tuner->next));
    tuner->change_seconds = seconds_when_idle() - start;
    tuner->active = !tuner->is_done;
    begin_trial(tuner);
    return true;
}

bool tuner_update_forces(Tuner *tuner, bool stale) {
    bool may_rebuild = stale || !tuner->forces->simulation->tuning.workload.rebuild_times_matter;
    follow_drift(tuner);
    if (tuner->windows_left > 0 && tuner->steps_left-- == 0) {
        end_window(tuner);
        tuner->steps_left--;
    }
    if (tuner->windows_left > 0 || !may_rebuild)
        return stale ? time_rebuild(tuner) : forces_update(tuner->forces, false);

    TRY(time_rebuild(tuner));
    end_trial(tuner);
    if (!same_knobs(&tuner->next, &tuner->forces->knobs))
        return change_knobs(tuner);
    tuner->active = false;
    return true;
}

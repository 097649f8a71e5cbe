/* Timing the first steps of a long run with other knobs, and keeping the fastest. These are the
 * run's own steps: nothing is repeated or thrown away. All the functions are collective. */
#pragma once

#include "md/forces.h"
#include "md/knob_search.h"

typedef struct {
    bool active;
    /* The rest is private. */
    Forces *forces;
    KnobSearch search;
    double change_seconds; /* what making the terms anew takes */
    /* The present trial: steps to warm up, and then a few windows of steps. */
    int steps_left, windows_left, window_steps;
    double window_start, window_rebuilding, phases_at_start[PHASE_COUNT];
    double rebuild_seconds, drift_rate;
    int64_t drift_age;
    Trial trial;
    bool is_done;
    Knobs next;
} Tuner;

/* The script's own settings, in the mode that suits the system's size. */
Knobs tuner_untuned_knobs(Simulation *simulation, double cutoff);
/* The knobs that a run begins with: those tuned for the same workload, or else the script's. */
Knobs tuner_first_knobs(Simulation *simulation, double cutoff);

/* Just before the first step. Leaves the tuner inactive if tuning
 * is off or done, or the run is short. */
void tuner_begin(Tuner *tuner, Forces *forces);
/* While it is active, it takes over from forces_update. It may change simulation->placement. */
bool tuner_update_forces(Tuner *tuner, bool stale);

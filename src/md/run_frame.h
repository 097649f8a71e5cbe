/* What dynamics and minimisation have in common: set-up, fixes, output, and the timed loop around
 * their steps. All the functions are collective. */
#pragma once

#include "md/rebuild_rule.h"
#include "md/tuner.h"

typedef struct {
    Simulation *simulation;
    const RunPlan *plan;
    const char *minimizer; /* its style; NULL for dynamics */
    bool goes_on;          /* see FixStep */
    Forces forces;
    Tuner tuner; /* only dynamics are tuned */
    RebuildRule rebuild_rule;
    FixStep fix_step;
    bool *due; /* for each observer: whether it wants this step */
    /* The tuner's last step, and when it was taken. */
    int64_t steady_step;
    double steady_since;
} Run;

/* Sets the clock. `run` must not move afterwards. */
void run_init(Run *run, Simulation *simulation, const RunPlan *plan, const char *minimizer);
void run_release(Run *run);

/* Builds the lists, computes the first forces, and sets up the fixes. */
bool run_set_up(Run *run);
/* Begins the output, and calls `take_step` until the clock is at its last step. */
bool run_loop(Run *run, bool (*take_step)(Run *run));

/* Advances the clock. Notes which observers want the step, and returns what they and the fixes need
 * of it. Past the deadline, the step is the last. */
Demand run_begin_step(Run *run);
/* Calls a stage of the fixes that take part. */
bool run_fixes(Run *run, FixStage stage);
/* Rebuilds the lists if the atoms have moved too far, or else moves the ghosts. */
bool run_update_lists(Run *run);
/* The same, and then computes the forces. */
bool run_update_forces(Run *run, Demand demand);
/* If a fix asks for it, makes this step the last. */
bool run_heed_halts(Run *run);
/* Makes this step the last, and has thermo, dumps and restart files show it. */
void run_end_early(Run *run);
/* What the observers that are due need, and the end of a run if this is it. */
Demand run_output_demand(const Run *run);
/* Calls the observers that are due. */
bool run_observe(Run *run);

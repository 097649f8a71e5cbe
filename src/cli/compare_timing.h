/* Measuring one row of a comparison. Each function takes a script that holds its first run, in the
 * row's placement, and spends it. They are collective, and all ranks fail together. */
#pragma once

#include "cli/compare_result.h"
#include "script/script.h"

typedef struct {
    /* What is asked for. */
    int64_t steps; /* to time; if 0, timing_rehearse picks as many as give a steady figure */
    bool wants_timeline;
    /* What timing_rehearse finds. */
    int64_t warm_up_steps, traced_steps;
    Tuning tuning;
    bool too_slow_to_tune;
} TimingPlan;

/* Completes the plan: finds how long a step takes, and tunes as a very long run would. */
bool timing_rehearse(Script *script, TimingPlan *plan);
/* Sets the contender's figures, from a run with the plan's tuned settings. */
bool timing_measure(Script *script, const TimingPlan *plan, Contender *contender);

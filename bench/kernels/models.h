/* The kernels that can be timed, and the work that one call of each must do. bench/README.md gives
 * the reasoning. */
#pragma once

#include "inventory.h"

typedef struct {
    double flops, bytes;
} Work;

enum { MOST_SPAN_NAMES = 5, MODEL_COUNT = 5 };

typedef struct {
    const char *name;
    const char *spans[MOST_SPAN_NAMES];       /* how the names of its forms begin in a trace */
    Work (*work)(const Inventory *inventory); /* no flops if the model does not fit the system */
    bool skips_first; /* the first call of each step does more, and is not timed */
} KernelModel;

extern const KernelModel kernel_models[MODEL_COUNT];

/* A sweep of a ProbeStream on a device. */
#pragma once

#include "accel/kernel.h"
#include "accel/probe_sweep.h"

/* A thread takes several items, to have that many loads and sums under way. They lie a warp apart,
 * so that each of a warp's loads is one piece of memory. */
enum { SWEEP_THREAD_ITEMS = 8, SWEEP_STRIDE = 32 };

PHYSICS void roofline_sweep(const SweepArgs *a, int i) {
    scalar *items = (scalar *)a->items +
                    (size_t)(i / SWEEP_STRIDE) * SWEEP_STRIDE * SWEEP_THREAD_ITEMS +
                    i % SWEEP_STRIDE;
    scalar factor = (scalar)a->factor, addend = (scalar)a->addend, x[SWEEP_THREAD_ITEMS];
    UNROLL(8)
    for (int k = 0; k < SWEEP_THREAD_ITEMS; k++)
        x[k] = items[k * SWEEP_STRIDE];
    UNROLL(16)
    for (int turn = 0; turn < a->multiply_adds; turn++) {
        UNROLL(8)
        for (int k = 0; k < SWEEP_THREAD_ITEMS; k++)
            x[k] = x[k] * factor + addend;
    }
    UNROLL(8)
    for (int k = 0; k < SWEEP_THREAD_ITEMS; k++)
        items[k * SWEEP_STRIDE] = x[k];
}
KERNEL(roofline_sweep, SweepArgs)

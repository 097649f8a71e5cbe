/* A sweep of a ProbeStream on the vectors that the pair loops use. */
#include "accel/probe_sweep.h"
#include "accel/real.h"

/* Twelve independent sums keep two pipes of latency six busy, and fit in sixteen registers. */
#ifdef __AVX2__
enum { CHAINS = 12 };
#else
enum { CHAINS = 12 * 16 / SIMD_BYTES }; /* a `real` may take two registers of 16 bytes */
#endif

_Static_assert(STREAM_BLOCK_BYTES % (CHAINS * SIMD_BYTES) == 0, "a block is whole sets of chains");

VectorSweep VARIANT(sweep_vectors);
void VARIANT(sweep_vectors)(const SweepArgs *arguments, int blocks) {
    real factor = real_of((scalar)arguments->factor), addend = real_of((scalar)arguments->addend);
    real *items = arguments->items;
    const real *end = items + (size_t)blocks * (STREAM_BLOCK_BYTES / SIMD_BYTES);
    for (int multiply_adds = arguments->multiply_adds; items < end; items += CHAINS) {
        real x[CHAINS];
        UNROLL(12)
        for (int k = 0; k < CHAINS; k++)
            x[k] = items[k];
        for (int turn = 0; turn < multiply_adds; turn++) {
            UNROLL(12)
            for (int k = 0; k < CHAINS; k++)
                x[k] = x[k] * factor + addend;
        }
        UNROLL(12)
        for (int k = 0; k < CHAINS; k++)
            items[k] = x[k];
    }
}

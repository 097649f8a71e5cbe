/* Atoms' shares of the energy and the virial, where items that run at once add to the same atom. */
#pragma once

#include "accel/exact_sum.h"
#include "system/system.h"

typedef struct {
    ExactSum *energy, *virial; /* 1 and TENSOR_SIZE for each atom; NULL if no shares are wanted */
    double unit;
} SharePool;

/* `sums` is an array of ExactSum. It gets zeros for each atom and ghost. */
SharePool share_pool_open(Array *sums, const System *system, Side side);
/* An open pool, fetched again. */
SharePool share_pool_fetch(Array *sums, const System *system, Side side);
/* Adds the pool to arrays of doubles. Either may be NULL. */
void share_pool_add_to(Array *sums, Side side, Array *energy, Array *virial);

PHYSICS void share_pool_add_energy(const SharePool *pool, int atom, double energy) {
    exact_sum_add(&pool->energy[atom], energy, pool->unit);
}

PHYSICS void share_pool_add_virial(const SharePool *pool, int atom, double part,
                                   const double virial[TENSOR_SIZE]) {
    UNROLL(6)
    for (int c = 0; c < TENSOR_SIZE; c++)
        exact_sum_add(&pool->virial[(size_t)atom * TENSOR_SIZE + c], part * virial[c], pool->unit);
}

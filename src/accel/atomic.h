/* Indivisible changes to numbers, for kernels whose items may meet at one place. They impose no
 * order on other memory. */
#pragma once

#include "base/portable.h"

/* NOLINTBEGIN(readability-non-const-parameter): the check does not see the builtins write. */

/* Stores `value` if the place holds `expected`. Returns what it held. */
PHYSICS int atomic_replace(int *place, int expected, int value) {
#ifdef __CUDA_ARCH__
    return atomicCAS(place, expected, value);
#else
    __atomic_compare_exchange_n(place, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return expected;
#endif
}

/* Returns what the place held. */
PHYSICS int atomic_swap(int *place, int value) {
#ifdef __CUDA_ARCH__
    return atomicExch(place, value);
#else
    return __atomic_exchange_n(place, value, __ATOMIC_RELAXED);
#endif
}

/* Adds 1. Returns what the place held. */
PHYSICS int atomic_increment(int *place) {
#ifdef __CUDA_ARCH__
    return atomicAdd(place, 1);
#else
    return __atomic_fetch_add(place, 1, __ATOMIC_RELAXED);
#endif
}

PHYSICS void atomic_clear_bits(unsigned *place, unsigned bits) {
#ifdef __CUDA_ARCH__
    atomicAnd(place, ~bits);
#else
    __atomic_fetch_and(place, ~bits, __ATOMIC_RELAXED);
#endif
}

/* Rounding makes such a sum depend on the order, so only accel/exact_sum.h and its kin call it. */
PHYSICS void atomic_add(double *place, double value) {
#ifdef __CUDA_ARCH__
    atomicAdd(place, value);
#else
#ifndef __CUDACC__
#pragma omp atomic
#endif
    *place += value;
#endif
}

/* NOLINTEND(readability-non-const-parameter) */

/* For bits that only this item changes, in a word whose other bits may be changing. */
PHYSICS unsigned atomic_read_bits(const unsigned *place) {
#ifdef __CUDA_ARCH__
    return *place;
#else
    return __atomic_load_n(place, __ATOMIC_RELAXED);
#endif
}

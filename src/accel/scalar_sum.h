/* An ExactSum in the including file's precision. For floats one quantum will do: values keep 2^-36
 * of the unit, and the order has no effect up to 2^17 units. */
#pragma once

#include "accel/exact_sum.h"
#include "accel/variant.h"

#if SCALAR_IS_FLOAT
typedef double ScalarSum;
#else
typedef ExactSum ScalarSum;
#endif

PHYSICS void scalar_sum_add(ScalarSum *sum, scalar value, double unit) {
#if SCALAR_IS_FLOAT
    atomic_add(sum, round_to_quantum(value, 0x1p-36 * unit));
#else
    exact_sum_add(sum, value, unit);
#endif
}

/* Returns the value, and leaves 0. */
PHYSICS double scalar_sum_take(ScalarSum *sum) {
    ScalarSum taken = *sum, zero = {0};
    *sum = zero;
#if SCALAR_IS_FLOAT
    return taken;
#else
    return exact_sum_value(taken);
#endif
}

/* Returns `count` sums to add to. They are 0 if they are new, or were taken since the last add. */
ScalarSum *WITH_PRECISION(scalar_sums_open)(Array *sums, size_t count, Side side);
/* Takes all the sums, and stores their values. */
void WITH_PRECISION(scalar_sums_take)(Array *sums, Side side, scalar *values);

/* Elementary functions of a double, or of a vector of them, for physics that chains many of them.
 * They are good to a few units in the last place. Their arguments must be finite and, but for
 * quick_exp and quick_inverse, above 0; others may give any value, though a scalar NaN gives a NaN.
 */
#pragma once

#include "accel/real.h"

#include <assert.h>

#ifndef __CUDA_ARCH__ /* or accel/quick_math.cuh has them */

static_assert(!SCALAR_IS_FLOAT, "a real must be a double here, or a vector of them");

PHYSICS real quick_inverse(real x) {
    return real_inverse(x);
}

PHYSICS real quick_inverse_sqrt(real x) {
    return real_inverse_sqrt(x);
}

PHYSICS real quick_exp(real x) {
    return real_exp(x);
}

/* The same, for an x that is nearly always tiny. */
PHYSICS real quick_exp_near_zero(real x) {
    return real_exp(x);
}

/* Quicker on a GPU if the divisor is known earlier than the dividend. */
PHYSICS real quick_quotient(real dividend, real divisor) {
    return dividend / divisor;
}

PHYSICS real quick_log(real x) {
    return real_log(x);
}

PHYSICS real quick_power(real x, double exponent) {
    return real_power(x, exponent);
}

#endif

/* Elementary functions of a double, for physics that chains many of them. They are good to a few
 * units in the last place. Their arguments must be finite and, but for quick_exp and quick_inverse,
 * above 0; others may give any value, though a NaN gives a NaN. */
#pragma once

#include "accel/real.h"

#ifndef __CUDA_ARCH__ /* or accel/quick_math.cuh has them */

PHYSICS double quick_inverse(double x) {
    return real_inverse(x);
}

PHYSICS double quick_inverse_sqrt(double x) {
    return real_inverse_sqrt(x);
}

PHYSICS double quick_exp(double x) {
    return real_exp(x);
}

/* The same, for an x that is nearly always tiny. */
PHYSICS double quick_exp_near_zero(double x) {
    return real_exp(x);
}

/* Quicker on a GPU if the divisor is known earlier than the dividend. */
PHYSICS double quick_quotient(double dividend, double divisor) {
    return dividend / divisor;
}

PHYSICS double quick_log(double x) {
    return real_log(x);
}

PHYSICS double quick_power(double x, double exponent) {
    return real_power(x, exponent);
}

#endif

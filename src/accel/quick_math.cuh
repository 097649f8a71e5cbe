/* The CUDA half of accel/quick_math.h. CUDA's own functions branch off for rare arguments, which
 * keeps the compiler from interleaving their long chains of operations. */
#pragma once

#include "base/portable.h"

#define QUICK [[maybe_unused]] static __device__ __forceinline__

/* This and the next take a guess of about 20 bits through one step of third order. */
QUICK double quick_inverse(double x) {
    double y;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
    double error = 1 - x * y;
    return y + y * (error + error * error);
}

QUICK double quick_inverse_sqrt(double x) {
    double y;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
    double error = 1 - x * (y * y);
    return y + (y * error) * (1.0 / 2 + error * (3.0 / 8));
}

enum { HIGH_FRACTION_BITS = 20, HIGH_WORD_OF_ONE = 0x3ff00000 };

QUICK double power_of_two(int n) {
    return __hiloint2double(HIGH_WORD_OF_ONE + n * (1 << HIGH_FRACTION_BITS), 0);
}

/* 2^n exp(r), with n the nearest whole number to x / ln 2. It levels off beyond 700 either way. */
QUICK double quick_exp(double x) {
    enum { TERMS = 12, HIGH_WORD_OF_LIMIT = 0x4085e000 };
    const double rounder = 0x1.8p52, ln2_rest = 2.3190468138462996e-17;
    /* Read as floats, high words keep their order, and a NaN stays one. */
    float high = __int_as_float(__double2hiint(x)), limit = __int_as_float(HIGH_WORD_OF_LIMIT);
    x = __hiloint2double(__float_as_int(fabsf(high) > limit ? copysignf(limit, high) : high),
                         __double2loint(x));
    double shifted = x * M_LOG2E + rounder, n = shifted - rounder;
    double r = fma(n, -ln2_rest, fma(n, -M_LN2, x));
    double factorial = 479001600, series = 1 / factorial; /* of TERMS */
#pragma unroll
    for (int k = TERMS; k >= 1; k--) {
        factorial /= k;
        series = series * r + 1 / factorial;
    }
    return series * power_of_two(__double2loint(shifted));
}

/* Eight terms of the series, grouped so that few operations wait for each other. */
QUICK double quick_exp_near_zero(double x) {
    if (!(fabs(x) < 1.0 / 64))
        return quick_exp(x);
    double square = x * x;
    double low = (1.0 / 2 + x * (1.0 / 6)) + square * (1.0 / 24 + x * (1.0 / 120));
    double high = 1.0 / 720 + x * (1.0 / 5040);
    return 1 + (x + square * (low + (square * square) * high));
}

QUICK double quick_quotient(double dividend, double divisor) {
    return dividend * quick_inverse(divisor);
}

/* With x = 2^n m and m within a factor of sqrt(2) of 1, it is n ln 2 plus the series of
 * 2 artanh(s), where s = (m - 1) / (m + 1). */
QUICK double quick_log(double x) {
    enum { TERMS = 10, HIGH_WORD_OF_ROOT_HALF = 0x3fe6a09e };
    int n = (__double2hiint(x) - HIGH_WORD_OF_ROOT_HALF) >> HIGH_FRACTION_BITS;
    double scale = power_of_two(-n), s = fma(x, scale, -1.0) * quick_inverse(fma(x, scale, 1.0));
    double series = 2.0 / (2 * TERMS - 1);
#pragma unroll
    for (int k = TERMS - 1; k >= 1; k--)
        series = series * (s * s) + 2.0 / (2 * k - 1);
    return n * M_LN2 + s * series;
}

QUICK double quick_power(double x, double exponent) {
    return quick_exp(exponent * quick_log(x));
}

/* The type `real` that potentials are written over, and the few operations on it that C lacks.
 *
 * It is a scalar, but in a *_simd.c file it is a vector (accel/simd.h). So physics never branches
 * on a `real`: it compares into a Mask, and keeps or zeroes. */
#pragma once

#include "accel/variant.h"

#ifdef __CUDA_ARCH__
#include "accel/quick_math.cuh"
#endif

/* A constant in the precision in use. */
#define R(constant) ((scalar)(constant))

/* Vector loops add what four items get into this many scalars, of which item k has every fourth
 * from k on. That is one AVX2 vector, so no value has to change its lane. */
enum { PARTIAL_SUMS = 32 / sizeof(scalar) };

#ifdef DUOMD_ISA
#include "accel/simd.h"
#else

typedef scalar real;
typedef bool Mask;

PHYSICS real real_of(scalar value) {
    return value;
}

/* Where `mask` is set and a < b. */
PHYSICS Mask mask_below(Mask mask, real a, real b) {
    return mask & (a < b);
}

/* The value where the mask is set, else 0, even if the value is not finite. */
PHYSICS real real_keep(Mask mask, real value) {
    return mask ? value : R(0);
}

PHYSICS Mask real_below(real a, real b) {
    return a < b;
}

PHYSICS real real_select(Mask mask, real where_set, real elsewhere) {
    return mask ? where_set : elsewhere;
}

/* These two give b if a is not a number. */
PHYSICS real real_min(real a, real b) {
    return a < b ? a : b;
}

PHYSICS real real_max(real a, real b) {
    return a > b ? a : b;
}

/* The whole part of an x from 0 to 2^31. */
PHYSICS real real_truncate(real x) {
    return (real)(int)x;
}

typedef struct ALIGNED(16) {
    scalar value[4];
} ScalarQuad;

/* The four values of a table from 4 `index` on, where that is a whole number. */
PHYSICS void real_gather_quads(const scalar *table, real index, real *values) {
    ScalarQuad found = ((const ScalarQuad *)table)[(int)index];
    UNROLL(4)
    for (int k = 0; k < 4; k++)
        values[k] = found.value[k];
}

/* A double is rounded here, and not fused with what it is added to. */
PHYSICS real real_square(real x) {
#if SCALAR_IS_FLOAT
    return x * x;
#else
    return rounded_product(x, x);
#endif
}

/* For a finite x above 0. The GPU's are good to two units in the last place. */
PHYSICS real real_inverse(real x) {
#if defined(__CUDA_ARCH__) && SCALAR_IS_FLOAT
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
#elif defined(__CUDA_ARCH__)
    return quick_inverse(x);
#else
    return R(1) / x;
#endif
}

PHYSICS real real_inverse_sqrt(real x) {
#if defined(__CUDA_ARCH__) && SCALAR_IS_FLOAT
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
#elif defined(__CUDA_ARCH__)
    return quick_inverse_sqrt(x);
#else
    return (real)(1 / sqrt((double)x));
#endif
}

PHYSICS real real_exp(real x) {
#if SCALAR_IS_FLOAT
    return expf(x);
#else
    return exp(x);
#endif
}

PHYSICS real real_log(real x) {
#if SCALAR_IS_FLOAT
    return logf(x);
#else
    return log(x);
#endif
}

#endif

/* For x > 0. */
PHYSICS real real_power(real x, scalar exponent) {
#if defined(__CUDA_ARCH__) && SCALAR_IS_FLOAT
    asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(x));
    x *= exponent;
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
#else
    return real_exp(exponent * real_log(x));
#endif
}

#ifndef DUOMD_ISA
/* For x > 0. A GPU's float takes one step of Newton's method. */
PHYSICS real real_inverse_cbrt(real x) {
#if defined(__CUDA_ARCH__) && SCALAR_IS_FLOAT
    real y = real_power(x, R(-1.0 / 3));
    return y + (y * R(1.0 / 3)) * (R(1) - (x * y) * (y * y));
#elif defined(__CUDA_ARCH__)
    return rcbrt(x);
#else
    return (real)(1 / cbrt((double)x));
#endif
}

#endif

/* The operations of accel/simd_avx512.h for processors without mask registers: AVX2, and plain
 * vector C for the rest. */
#pragma once

#ifdef __AVX2__
#include <immintrin.h>
#endif

#if defined(__AVX2__) && SCALAR_IS_FLOAT
#define EIGHT_FLOATS
#endif

typedef integers Mask;

PHYSICS Mask mask_from_bits(unsigned bits) {
    integers lane_bit = ((integers){0} + 1) << lane_numbers();
    return (lane_bit & (scalar_int)bits) == lane_bit;
}

PHYSICS unsigned mask_to_bits(Mask mask) {
#ifdef EIGHT_FLOATS
    return (unsigned)_mm256_movemask_ps((real)mask);
#else
    return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8);
#endif
}

PHYSICS Mask mask_below(Mask mask, real a, real b) {
    return mask & (a < b);
}

PHYSICS real real_keep(Mask mask, real value) {
    return (real)(mask & (integers)value);
}

PHYSICS real real_select(Mask mask, real where_set, real elsewhere) {
    return (real)((mask & (integers)where_set) | (~mask & (integers)elsewhere));
}

PHYSICS real real_min(real a, real b) {
    return real_select(a < b, a, b);
}

PHYSICS real real_max(real a, real b) {
    return real_select(a > b, a, b);
}

PHYSICS real real_inverse(real x) {
    return R(1) / x;
}

PHYSICS real real_inverse_sqrt(real x) {
#ifdef EIGHT_FLOATS
    /* The estimate has 12 good bits; a step of third order leaves no bias in a float. */
    real y = _mm256_rsqrt_ps(x), error = R(1) - x * y * y;
    return y + y * error * (R(0.5) + R(0.375) * error);
#else
    FOR_LANES (lane) {
        x[lane] = SCALAR_IS_FLOAT ? sqrtf((float)x[lane]) : (scalar)sqrt((double)x[lane]);
    }
    return R(1) / x;
#endif
}

PHYSICS real real_repeat_quad(const void *items) {
#ifdef EIGHT_FLOATS
    return _mm256_broadcast_ps(items);
#else
    real values;
    memcpy(&values, items, sizeof values);
    return values;
#endif
}

PHYSICS void subtract_folds(quad *totals, real x, real y, real z) {
#ifdef EIGHT_FLOATS
    real xy = _mm256_blend_ps(x, y, 0xf0) + _mm256_permute2f128_ps(x, y, 0x21);
    _mm256_storeu_ps((float *)totals, _mm256_loadu_ps((float *)totals) - xy);
#else
    totals[0] -= real_fold(x);
    totals[1] -= real_fold(y);
#endif
    totals[2] -= real_fold(z);
}

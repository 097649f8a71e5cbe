/* The operations of accel/simd_avx512.h for processors without mask registers: AVX2, and plain
 * vector C for the rest. */
#pragma once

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
#ifdef EIGHT_FLOATS
    return _mm256_min_ps(a, b);
#else
    return real_select(a < b, a, b);
#endif
}

PHYSICS real real_max(real a, real b) {
#ifdef EIGHT_FLOATS
    return _mm256_max_ps(a, b);
#else
    return real_select(a > b, a, b);
#endif
}

PHYSICS real real_inverse(real x) {
    return R(1) / x;
}

PHYSICS real real_sqrt(real x) {
#ifdef EIGHT_FLOATS
    return _mm256_sqrt_ps(x);
#elif defined(__AVX2__)
    return _mm256_sqrt_pd(x);
#else
    FOR_LANES (lane) {
        x[lane] = SCALAR_IS_FLOAT ? sqrtf((float)x[lane]) : (scalar)sqrt((double)x[lane]);
    }
    return x;
#endif
}

PHYSICS real real_inverse_sqrt(real x) {
#ifdef EIGHT_FLOATS
    /* The estimate has 12 good bits; a step of third order leaves no bias in a float. */
    real y = _mm256_rsqrt_ps(x), error = R(1) - x * y * y;
    return y + y * error * (R(0.5) + R(0.375) * error);
#else
    return R(1) / real_sqrt(x);
#endif
}

/* For a loop that has 1 / x already, keeps the multipliers busy, and leaves the divider idle. */
PHYSICS real real_inverse_sqrt_beside(real x, real inverse) {
    (void)x;
    return real_sqrt(inverse);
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

PHYSICS void subtract_partial_sums(quad *totals, real values) {
    real sums;
    memcpy(&sums, totals, sizeof sums);
    sums -= values;
    memcpy(totals, &sums, sizeof sums);
}

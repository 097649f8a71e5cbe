/* The operations of accel/simd.h that need AVX-512 instructions by name. */
#pragma once

#include <immintrin.h>

#if SCALAR_IS_FLOAT
typedef __mmask16 Mask;
#define INTRINSIC(name) _mm512_##name##_ps
#define COMPARE _mm512_mask_cmp_ps_mask
#else
typedef __mmask8 Mask;
#define INTRINSIC(name) _mm512_##name##_pd
#define COMPARE _mm512_mask_cmp_pd_mask
#endif

/* Bit k is lane k. */
PHYSICS Mask mask_from_bits(unsigned bits) {
    return (Mask)bits;
}

PHYSICS unsigned mask_to_bits(Mask mask) {
    return mask;
}

PHYSICS Mask mask_below(Mask mask, real a, real b) {
    return COMPARE(mask, a, b, _CMP_LT_OQ);
}

PHYSICS real real_keep(Mask mask, real value) {
    return INTRINSIC(maskz_mov)(mask, value);
}

PHYSICS real real_select(Mask mask, real where_set, real elsewhere) {
    return INTRINSIC(mask_blend)(mask, elsewhere, where_set);
}

PHYSICS real real_min(real a, real b) {
    return INTRINSIC(min)(a, b);
}

PHYSICS real real_max(real a, real b) {
    return INTRINSIC(max)(a, b);
}

/* Each Newton step doubles the estimate's 14 good bits. */
enum { NEWTON_STEPS = SCALAR_IS_FLOAT ? 1 : 2 };

PHYSICS real real_inverse(real x) {
    real y = INTRINSIC(rcp14)(x);
    for (int step = 0; step < NEWTON_STEPS; step++)
        y += y * (R(1) - x * y);
    return y;
}

PHYSICS real real_inverse_sqrt(real x) {
    real y = INTRINSIC(rsqrt14)(x);
    for (int step = 0; step < NEWTON_STEPS; step++)
        y += R(0.5) * y * (R(1) - x * y * y);
    return y;
}

/* Here the divider is too narrow to be of use. */
PHYSICS real real_inverse_sqrt_beside(real x, real inverse) {
    (void)inverse;
    return real_inverse_sqrt(x);
}

/* Four scalars, or integers as wide, in every quad. */
PHYSICS real real_repeat_quad(const void *items) {
#if SCALAR_IS_FLOAT
    return _mm512_broadcast_f32x4(_mm_loadu_ps(items));
#else
    return _mm512_broadcast_f64x4(_mm256_loadu_pd(items));
#endif
}

/* Subtracts from a set of PARTIAL_SUMS. */
PHYSICS void subtract_partial_sums(quad *totals, real values) {
#if SCALAR_IS_FLOAT
    __m256 halves = _mm512_castps512_ps256(values) + _mm512_extractf32x8_ps(values, 1);
    _mm256_storeu_ps((float *)totals, _mm256_loadu_ps((float *)totals) - halves);
#else
    *totals -= _mm512_castpd512_pd256(values) + _mm512_extractf64x4_pd(values, 1);
#endif
}

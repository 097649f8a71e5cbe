/* `real` as a vector of the widest kind that the file is built for; see accel/real.h, which
 * includes this. The lanes form quads, groups of four, since atoms come in clusters of four. */
#pragma once

#include "accel/variant.h"

#include <string.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

#if defined(__AVX512F__)
#define SIMD_BYTES 64
#elif defined(__AVX2__) || !SCALAR_IS_FLOAT
#define SIMD_BYTES 32
#else
#define SIMD_BYTES 16
#endif

enum { LANES = SIMD_BYTES / sizeof(scalar), QUADS = LANES / 4 };

typedef scalar real __attribute__((vector_size(SIMD_BYTES)));
typedef scalar_int integers __attribute__((vector_size(SIMD_BYTES)));
typedef scalar quad __attribute__((vector_size(4 * sizeof(scalar))));

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name that is declared
#define FOR_LANES(lane)                                                                            \
    UNROLL(16)                                                                                     \
    for (int lane = 0; lane < LANES; lane++)
// NOLINTEND(bugprone-macro-parentheses)

PHYSICS real real_of(scalar value) {
    return value - (real){0};
}

PHYSICS integers lane_numbers(void) {
    integers numbers = {0};
    FOR_LANES (lane) {
        numbers[lane] = lane;
    }
    return numbers;
}

PHYSICS real real_square(real x) {
    real square = x * x;
#if defined(__AVX2__) && !SCALAR_IS_FLOAT
    __asm__("" : "+v"(square)); /* hides the product from fusion */
#endif
    return square;
}

/* values[index[lane]] */
PHYSICS real real_permute(real values, integers index) {
#ifdef __clang__
    real result = {0};
    FOR_LANES (lane) {
        result[lane] = values[index[lane]];
    }
    return result;
#else
    return __builtin_shuffle(values, index);
#endif
}

#if defined(__AVX2__) && !defined(__AVX512F__) && SCALAR_IS_FLOAT
#define EIGHT_FLOATS
#endif

PHYSICS quad real_quad(real values, int q) {
#ifdef EIGHT_FLOATS
    return q == 0 ? _mm256_castps256_ps128(values) : _mm256_extractf128_ps(values, 1);
#else
    union {
        real whole;
        quad part[QUADS];
    } split = {values};
    return split.part[q];
#endif
}

/* The sum of the quads. */
PHYSICS quad real_fold(real values) {
    quad total = real_quad(values, 0);
    UNROLL(4)
    for (int q = 1; q < QUADS; q++)
        total += real_quad(values, q);
    return total;
}

PHYSICS scalar real_sum(real values) {
    quad total = real_fold(values);
    return (total[0] + total[1]) + (total[2] + total[3]);
}

#ifdef __AVX512F__
#include "accel/simd_avx512.h"
#else
#include "accel/simd_narrow.h"
#endif

PHYSICS Mask real_below(real a, real b) {
    return mask_below(mask_from_bits(~0U), a, b);
}

/* Four scalars, or integers as wide, with each filling one quad; from the item `first` on. */
PHYSICS real real_spread_quad(const void *items, int first) {
    return real_permute(real_repeat_quad(items), lane_numbers() / 4 + first);
}

/* Each lane takes a value of its own quad, by the two lowest bits of its index. */
PHYSICS real real_permute_in_quads(real values, integers index) {
#if SCALAR_IS_FLOAT && defined(__AVX512F__)
    return _mm512_permutevar_ps(values, (__m512i)index);
#elif SCALAR_IS_FLOAT && defined(__AVX2__)
    return _mm256_permutevar_ps(values, (__m256i)index);
#else
    return real_permute(values, (lane_numbers() & ~3) + (index & 3));
#endif
}

/* Quad q is read from quads[q]. */
PHYSICS real real_join_quads(const scalar *const *quads) {
#ifdef EIGHT_FLOATS
    return _mm256_loadu2_m128(quads[1], quads[0]);
#else
    real values = real_repeat_quad(quads[0]);
    UNROLL(4)
    for (int q = 1; q < QUADS; q++)
        values = real_select(mask_from_bits(0xfU << (4 * q)), real_repeat_quad(quads[q]), values);
    return values;
#endif
}

/* Quad q is the quad at index[q] of the table. */
PHYSICS real real_pick_quads(const scalar *table, const scalar_int *index) {
    const scalar *quads[QUADS];
    UNROLL(4)
    for (int q = 0; q < QUADS; q++)
        quads[q] = table + 4 * (size_t)index[q];
    return real_join_quads(quads);
}

/* Within each quad, alternates between a and b, from their lane `first` of that quad on. */
PHYSICS real real_interleave(real a, real b, int first) {
    integers lane = lane_numbers(), source = (lane & ~3) + ((lane >> 1) & 1) + first;
#ifdef __clang__
    return real_select(mask_from_bits(0xaaaaU), real_permute(b, source), real_permute(a, source));
#else
    return __builtin_shuffle(a, b, source + (lane & 1) * LANES);
#endif
}

/* Within each quad, lane j of values[k] becomes lane k of values[j]. */
PHYSICS void transpose_quads(real values[4]) {
    real low_even = real_interleave(values[0], values[2], 0);
    real low_odd = real_interleave(values[1], values[3], 0);
    real high_even = real_interleave(values[0], values[2], 2);
    real high_odd = real_interleave(values[1], values[3], 2);
    values[0] = real_interleave(low_even, low_odd, 0);
    values[1] = real_interleave(low_even, low_odd, 2);
    values[2] = real_interleave(high_even, high_odd, 0);
    values[3] = real_interleave(high_even, high_odd, 2);
}

/* Within each quad: lanes a0 and a1 of a, and then lanes b0 and b1 of b. */
PHYSICS real real_pair_up(real a, int a0, int a1, real b, int b0, int b1) {
    integers lane = lane_numbers(), odd = lane & 1, late = (lane >> 1) & 1;
    integers source =
        (lane & ~3) + (1 - late) * (a0 + odd * (a1 - a0)) + late * (b0 + odd * (b1 - b0));
#ifdef __clang__
    return real_select(mask_from_bits(0xccccU), real_permute(b, source), real_permute(a, source));
#else
    return __builtin_shuffle(a, b, source + late * LANES);
#endif
}

/* Within each quad, triples[j] gets lane j of x, y and z, and of z again. */
PHYSICS void transpose_triples(real x, real y, real z, real triples[4]) {
    real low = real_interleave(x, y, 0), high = real_interleave(x, y, 2);
    triples[0] = real_pair_up(low, 0, 1, z, 0, 0);
    triples[1] = real_pair_up(low, 2, 3, z, 1, 1);
    triples[2] = real_pair_up(high, 0, 1, z, 2, 2);
    triples[3] = real_pair_up(high, 2, 3, z, 3, 3);
}

/* Within each quad, lane k is the sum of the lanes of values[k]. */
PHYSICS real sum_within_quads(const real values[4]) {
    real first =
        real_interleave(values[0], values[1], 0) + real_interleave(values[0], values[1], 2);
    real last = real_interleave(values[2], values[3], 0) + real_interleave(values[2], values[3], 2);
    return real_pair_up(first, 0, 1, last, 0, 1) + real_pair_up(first, 2, 3, last, 2, 3);
}

typedef int32_t short_integers __attribute__((vector_size(LANES * sizeof(int32_t))));

PHYSICS real real_truncate(real x) {
    return __builtin_convertvector(__builtin_convertvector(x, short_integers), real);
}

PHYSICS void real_gather_quads(const scalar *table, real index, real values[4]) {
    short_integers whole = __builtin_convertvector(index, short_integers);
    UNROLL(4)
    for (int k = 0; k < 4; k++) {
        scalar_int of_quad[QUADS];
        UNROLL(4)
        for (int q = 0; q < QUADS; q++)
            of_quad[q] = whole[4 * q + k];
        values[k] = real_pick_quads(table, of_quad);
    }
    transpose_quads(values);
}

/* Subtracts x, y and z from three sets of PARTIAL_SUMS in a row. */
PHYSICS void subtract_folds(quad *totals, real x, real y, real z) {
    enum { STRIDE = PARTIAL_SUMS / 4 };
    subtract_partial_sums(totals, x);
    subtract_partial_sums(totals + STRIDE, y);
    subtract_partial_sums(totals + 2 * STRIDE, z);
}

/* Adds the sum within quad q of x, y and z to item q of three sets of PARTIAL_SUMS in a row. */
PHYSICS void add_quad_sums(scalar *totals, real x, real y, real z) {
    real values[] = {x, y, z};
    UNROLL(3)
    for (int axis = 0; axis < 3; axis++) {
        real pairs = values[axis] + real_permute(values[axis], lane_numbers() ^ 1);
        real sums = pairs + real_permute(pairs, lane_numbers() ^ 2);
        union {
            real whole;
            scalar lane[LANES];
        } packed = {real_permute(sums, (lane_numbers() * 4) & (LANES - 1))};
        for (int q = 0; q < QUADS; q++)
            totals[PARTIAL_SUMS * axis + q] += packed.lane[q];
    }
}

/* The layout of a scalar, and unsigned integers that hold its bits. */
enum { FRACTION_BITS = SCALAR_IS_FLOAT ? 23 : 52, EXPONENT_BIAS = SCALAR_IS_FLOAT ? 127 : 1023 };
#if SCALAR_IS_FLOAT
typedef uint32_t real_bits __attribute__((vector_size(SIMD_BYTES)));
#else
typedef uint64_t real_bits __attribute__((vector_size(SIMD_BYTES)));
#endif

/* Adding this rounds to a whole number, which is then in the low bits of the sum. */
#define ROUNDER R(3LL << (FRACTION_BITS - 1))

/* 2^n exp(r), with n the nearest whole number to x / ln 2, and a Taylor series in what is left. */
PHYSICS real real_exp(real x) {
    enum { TERMS = SCALAR_IS_FLOAT ? 7 : 13 };
    const scalar ln2_high = R(0.693359375), ln2_low = R(-2.1219444005469058277e-4);
    const scalar lowest = SCALAR_IS_FLOAT ? -60 : -600;
    Mask matters = real_below(real_of(lowest), x);
    x = real_keep(matters, x);
    real shifted = x * R(M_LOG2E) + ROUNDER, n = shifted - ROUNDER;
    real r = (x - n * ln2_high) - n * ln2_low;
    double factorial = SCALAR_IS_FLOAT ? 5040 : 6227020800; /* of TERMS */
    real series = real_of(R(1 / factorial));
    UNROLL(16)
    for (int k = TERMS; k >= 1; k--) {
        factorial /= k;
        series = series * r + R(1 / factorial);
    }
    return real_keep(matters, (real)((real_bits)series + ((real_bits)shifted << FRACTION_BITS)));
}

/* For normal x > 0. With x = 2^n m and m within a factor of sqrt(2) of 1, it is n ln 2 plus the
 * series of 2 artanh(s), where s = (m - 1) / (m + 1). */
PHYSICS real real_log(real x) {
    enum { TERMS = SCALAR_IS_FLOAT ? 5 : 10 };
    real_bits one = (real_bits)real_of(1);
    real_bits biased = ((real_bits)x + (one - (real_bits)real_of(R(M_SQRT1_2)))) >> FRACTION_BITS;
    real n = (real)(biased + (real_bits)real_of(ROUNDER)) - (ROUNDER + EXPONENT_BIAS);
    real m = (real)((real_bits)x + one - (biased << FRACTION_BITS));
    real s = (m - R(1)) / (m + R(1)), series = real_of(R(2.0 / (2 * TERMS - 1)));
    UNROLL(16)
    for (int k = TERMS - 1; k >= 1; k--)
        series = series * (s * s) + R(2.0 / (2 * k - 1));
    return n * R(M_LN2) + s * series;
}

/* For normal x > 0. The bits of a number are nearly linear in its logarithm, so minus a third of
 * them give a guess within 4%. Two steps of fourth order follow. */
PHYSICS real real_inverse_cbrt(real x) {
    const scalar_int offset =
        (scalar_int)(4.0 / 3 * (EXPONENT_BIAS - 0.05) * (double)(1LL << FRACTION_BITS));
    real_bits third = (real_bits)x >> 2;
    UNROLL(3)
    for (int shift = 2; shift <= 8; shift *= 2)
        third += third >> shift;
    real y = (real)(offset - (integers)third);
    UNROLL(2)
    for (int step = 0; step < 2; step++) {
        real error = R(1) - (x * y) * (y * y);
        y += y * error * (R(1.0 / 3) + error * (R(2.0 / 9) + error * R(14.0 / 81)));
    }
    return y;
}

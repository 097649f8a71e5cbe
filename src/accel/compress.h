/* Vectors of 32-bit integers in *_simd.c files that have no precision of their own, and packing the
 * chosen lanes of one together. */
#pragma once

#include "accel/real.h"

PHYSICS integers integers_load(const void *items) {
    integers values;
    memcpy(&values, items, sizeof values);
    return values;
}

typedef int32_t LooseIntegers __attribute__((vector_size(SIMD_BYTES), aligned(sizeof(int32_t))));

PHYSICS void integers_store(void *items, integers values) {
    *(LooseIntegers *)items = values;
}

/* Stores the low half of each. */
PHYSICS void integers_store_halves(uint16_t *items, integers values) {
    typedef uint16_t Halves __attribute__((vector_size(SIMD_BYTES / 2), aligned(sizeof(uint16_t))));
    *(Halves *)items = __builtin_convertvector(values, Halves);
}

/* Bit k is lane k of the result of a comparison. */
PHYSICS unsigned lanes_set(integers comparison) {
#ifdef __AVX512F__
    return _mm512_movepi32_mask((__m512i)comparison);
#else
    return mask_to_bits(comparison);
#endif
}

PHYSICS int count_lanes(unsigned bits) {
    return LANES == 4 ? (int)(0x4332322132212110U >> 4 * bits & 7) : __builtin_popcount(bits);
}

#ifdef __AVX512F__
typedef char Compressor;

PHYSICS void compressor_init(Compressor *compressor) {
    *compressor = 0;
}

PHYSICS integers compress(const Compressor *compressor, unsigned bits, integers values) {
    (void)compressor;
    return (integers)_mm512_mask_compress_epi32((__m512i)values, (__mmask16)bits, (__m512i)values);
}
#else
typedef struct {
    integers order[1 << LANES];
} Compressor;

PHYSICS void compressor_init(Compressor *compressor) {
    integers lane = lane_numbers(), back = (lane - 1) & (LANES - 1);
    compressor->order[0] = (integers){0};
    for (unsigned bits = 1; bits < 1 << LANES; bits++) {
        integers rest = (integers)real_permute((real)compressor->order[bits & (bits - 1)], back);
        compressor->order[bits] = (rest & (lane != 0)) | (__builtin_ctz(bits) & (lane == 0));
    }
}

/* The lanes whose bits are set, in order, and then any. */
PHYSICS integers compress(const Compressor *compressor, unsigned bits, integers values) {
    return (integers)real_permute((real)values, compressor->order[bits]);
}
#endif

/* Summing vectors over the lanes of a warp with few shuffles. */
#pragma once

#include "accel/cuda.cuh"
#include "pair/loop.h"

/* Sums a vector over four lanes, which differ in the two bits given. The lanes where those bits
 * spell 0, 1 and 2 return x, y and z. */
static __device__ real fold_axes(RealVector v, unsigned lane, unsigned low_bit, unsigned high_bit) {
    bool low = lane & low_bit, high = lane & high_bit;
    real xy = (low ? v.y : v.x) + __shfl_xor_sync(WHOLE_WARP, low ? v.x : v.y, low_bit);
    real z = v.z + __shfl_xor_sync(WHOLE_WARP, v.z, low_bit);
    return (high ? z : xy) + __shfl_xor_sync(WHOLE_WARP, high ? xy : z, high_bit);
}

#include "accel/cuda.cuh"
#include "kspace/stencil_layers.h"

enum { GATHER_THREADS = 256, ATOMS_PER_BLOCK = GATHER_THREADS / STENCIL_LANES };

/* STENCIL_LANES threads take each atom. All of them reach the shuffles, even past the last atom. */
template <int order>
static __global__ void __launch_bounds__(GATHER_THREADS)
    gather_in_warps(const __grid_constant__ StencilArgs a, int count) {
    int atom = (int)(blockIdx.x * ATOMS_PER_BLOCK + threadIdx.x / STENCIL_LANES);
    int k = (int)(threadIdx.x % STENCIL_LANES);
    Triple sum = triple_of(0, 0, 0);
    if (atom < count && k < order)
        sum = gather_layer(&a, order, atom, k);
    for (int distance = STENCIL_LANES / 2; distance > 0; distance /= 2) {
        sum.x += __shfl_xor_sync(WHOLE_WARP, sum.x, distance);
        sum.y += __shfl_xor_sync(WHOLE_WARP, sum.y, distance);
        sum.z += __shfl_xor_sync(WHOLE_WARP, sum.z, distance);
    }
    if (atom < count && k == 0)
        store_slope(&a, atom, sum);
}

void WITH_PRECISION(pppm_gather_in_warps)(const StencilArgs *arguments, int count) {
    WITH_ORDER(arguments->stencil.order,
               cuda_launch("pppm_gather", gather_in_warps<ORDER>, divide_up(count, ATOMS_PER_BLOCK),
                           GATHER_THREADS, 0, *arguments, count))
}

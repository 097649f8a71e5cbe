#include "accel/cuda.cuh"
#include "kspace/stencil_layers.h"

enum { GATHER_THREADS = 256, GATHER_WARPS = GATHER_THREADS / WARP_SIZE };

/* A lane takes one layer of an atom's stencil, and a warp as many atoms as fit. All lanes reach the
 * shuffles, even past the last atom. */
template <int order>
static __global__ void __launch_bounds__(GATHER_THREADS)
    gather_in_warps(const __grid_constant__ StencilArgs a, int count) {
    enum { WARP_ATOMS = WARP_SIZE / order };
    int slot = (int)(threadIdx.x % WARP_SIZE / order), k = (int)(threadIdx.x % WARP_SIZE % order);
    int atom = (int)(blockIdx.x * GATHER_WARPS + threadIdx.x / WARP_SIZE) * WARP_ATOMS + slot;
    bool has_atom = slot < WARP_ATOMS && atom < count;
    Triple sum = has_atom ? gather_layer(&a, order, atom, k) : triple_of(0, 0, 0);
    for (int distance = 1; distance < order; distance *= 2) {
        Triple above = triple_of(__shfl_down_sync(WHOLE_WARP, sum.x, distance),
                                 __shfl_down_sync(WHOLE_WARP, sum.y, distance),
                                 __shfl_down_sync(WHOLE_WARP, sum.z, distance));
        if (k + distance < order)
            sum = triple_of(sum.x + above.x, sum.y + above.y, sum.z + above.z);
    }
    if (has_atom && k == 0)
        store_slope(&a, atom, sum);
}

void WITH_PRECISION(pppm_gather_in_warps)(const StencilArgs *arguments, int count) {
    WITH_ORDER(arguments->stencil.order,
               cuda_launch("pppm_gather", gather_in_warps<ORDER>,
                           divide_up(count, WARP_SIZE / ORDER * GATHER_WARPS), GATHER_THREADS, 0,
                           *arguments, count))
}

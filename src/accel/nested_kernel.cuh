/* The CUDA half of accel/nested_kernel.h. A warp takes a few items, and deals their parts out to
 * its lanes. */
#pragma once

#include "accel/kernel.h"

enum { NESTED_BLOCK_WARPS = 4, NESTED_BLOCK_SIZE = NESTED_BLOCK_WARPS * WARP_SIZE };
enum { NESTED_BLOCKS_PER_MULTIPROCESSOR = 4, FEWEST_WARP_ITEMS = 4 };

struct NestedItems {
    int count, per_warp;

    /* Few items are spread thinly, so that they fill the GPU. */
    explicit NestedItems(int items) : count(items) {
        int warps =
            cuda_multiprocessor_count() * NESTED_BLOCKS_PER_MULTIPROCESSOR * NESTED_BLOCK_WARPS;
        per_warp = int_clamp(divide_up(count, warps), FEWEST_WARP_ITEMS, WARP_SIZE);
    }
    int blocks() const {
        return std::max(divide_up(count, per_warp * NESTED_BLOCK_WARPS), 1);
    }
};

template <typename CountParts, typename Visit>
__device__ __forceinline__ void visit_parts(NestedItems items, CountParts parts_of, Visit visit) {
    int lane = (int)threadIdx.x % WARP_SIZE;
    int first_item =
        (int)(blockIdx.x * NESTED_BLOCK_WARPS + threadIdx.x / WARP_SIZE) * items.per_warp;
    int own =
        lane < min(items.per_warp, items.count - first_item) ? parts_of(first_item + lane) : 0;
    int end = own; /* of this lane's item, among the warp's parts */
    for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
        int earlier = __shfl_up_sync(WHOLE_WARP, end, distance);
        end += lane >= distance ? earlier : 0;
    }
    int start = end - own, total = __shfl_sync(WHOLE_WARP, end, WARP_SIZE - 1);
#pragma unroll 1
    for (int place = lane; place - lane < total; place += WARP_SIZE) {
        int holder = 0; /* the last lane whose item starts at or before this place */
        for (int step = WARP_SIZE / 2; step > 0; step /= 2)
            holder += __shfl_sync(WHOLE_WARP, start, holder + step) <= place ? step : 0;
        int part = place - __shfl_sync(WHOLE_WARP, start, holder);
        if (place < total)
            visit(first_item + holder, part);
    }
}

#define NESTED_GLOBAL                                                                              \
    static __global__ void __launch_bounds__(NESTED_BLOCK_SIZE, NESTED_BLOCKS_PER_MULTIPROCESSOR)

#define NESTED_KERNEL(name, Args)                                                                  \
    NESTED_GLOBAL name##_kernel(const __grid_constant__ Args a, NestedItems items) {               \
        visit_parts(                                                                               \
            items, [&](int item) { return name##_parts(&a, item); },                               \
            [&](int item, int part) { name(&a, item, part); });                                    \
    }                                                                                              \
    C_LINKAGE void WITH_PRECISION(name##_cuda)(const void *arguments, int count, double *) {       \
        NestedItems items(count);                                                                  \
        cuda_launch(#name, name##_kernel, items.blocks(), NESTED_BLOCK_SIZE, 0,                    \
                    *static_cast<const Args *>(arguments), items);                                 \
    }

#define NESTED_SUM_KERNEL(name, Args, width)                                                       \
    NESTED_GLOBAL name##_kernel(const __grid_constant__ Args a, NestedItems items,                 \
                                ReductionSpace space) {                                            \
        double totals[width] = {};                                                                 \
        visit_parts(                                                                               \
            items, [&](int item) { return name##_parts(&a, item); },                               \
            [&](int item, int part) { name(&a, item, part, totals); });                            \
        reduce_grid<width, REDUCE_SUM>(totals, space);                                             \
    }                                                                                              \
    C_LINKAGE void WITH_PRECISION(name##_cuda)(const void *arguments, int count, double *result) { \
        NestedItems items(count);                                                                  \
        cuda_launch(#name, name##_kernel, items.blocks(), NESTED_BLOCK_SIZE, 0,                    \
                    *static_cast<const Args *>(arguments), items,                                  \
                    reduction_space(items.blocks(), width, result));                               \
    }

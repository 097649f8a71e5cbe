/* The CUDA half of accel/kernel.h. */
#pragma once

#include "accel/cuda.cuh"

enum { KERNEL_BLOCK_SIZE = 256, MOST_BLOCK_WARPS = 32 };

/* Combines the threads' totals, and stores the block's. */
template <int width, Reduction reduction>
__device__ void reduce_block(const double *totals, double *block_totals) {
    __shared__ double warp_totals[MOST_BLOCK_WARPS][width];
#pragma unroll
    for (int k = 0; k < width; k++) {
        double total = totals[k];
        for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2)
            total =
                reduction_combine(reduction, total, __shfl_xor_sync(WHOLE_WARP, total, distance));
        if (threadIdx.x % WARP_SIZE == 0)
            warp_totals[threadIdx.x / WARP_SIZE][k] = total;
    }
    __syncthreads();
    if (threadIdx.x < width) {
        double total = warp_totals[0][threadIdx.x];
        for (int warp = 1; warp < (int)blockDim.x / WARP_SIZE; warp++)
            total = reduction_combine(reduction, total, warp_totals[warp][threadIdx.x]);
        block_totals[threadIdx.x] = total;
    }
}

struct ReductionSpace {
    double *block_totals, *result;
    unsigned *blocks_done;
};

static inline ReductionSpace reduction_space(int blocks, int width, double *result) {
    return {static_cast<double *>(cuda_scratch(sizeof(double) * width * blocks)), result,
            cuda_counter()};
}

/* For all threads of a launch. The last block to finish combines the totals of all, in a fixed
 * order. */
template <int width, Reduction reduction>
__device__ void reduce_grid(double *totals, const ReductionSpace &space) {
    reduce_block<width, reduction>(
        totals, gridDim.x == 1 ? space.result : space.block_totals + (size_t)blockIdx.x * width);
    if (gridDim.x == 1)
        return;
    if (threadIdx.x < width)
        __threadfence();
    __syncthreads();
    if (!__syncthreads_or(threadIdx.x == 0 &&
                          atomicInc(space.blocks_done, gridDim.x - 1) == gridDim.x - 1))
        return;
    __threadfence();
    for (int k = 0; k < width; k++)
        totals[k] = reduction_identity(reduction);
    for (size_t block = threadIdx.x; block < gridDim.x; block += blockDim.x)
        for (int k = 0; k < width; k++)
            totals[k] = reduction_combine(reduction, totals[k],
                                          __ldcg(&space.block_totals[block * width + k]));
    reduce_block<width, reduction>(totals, space.result);
}

/* It takes no more blocks than run at once, since each ends with a sum of its own. */
template <auto kernel, typename Args>
static void launch_reduction(const char *name, int width, const Args &arguments, int count,
                             double *result) {
    static int resident;
    if (resident == 0)
        cuda_check(
            cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, KERNEL_BLOCK_SIZE, 0),
            name);
    int blocks =
        int_clamp(divide_up(count, KERNEL_BLOCK_SIZE), 1, resident * cuda_multiprocessor_count());
    cuda_launch<STARTS_EARLY>(name, kernel, blocks, KERNEL_BLOCK_SIZE, 0, arguments, count,
                              reduction_space(blocks, width, result));
}

#define KERNEL(name, Args)                                                                         \
    static __global__ void name##_kernel(const __grid_constant__ Args a, int count) {              \
        await_earlier_kernels();                                                                   \
        int i = (int)(blockIdx.x * KERNEL_BLOCK_SIZE + threadIdx.x);                               \
        if (i < count)                                                                             \
            name(&a, i);                                                                           \
    }                                                                                              \
    C_LINKAGE void WITH_PRECISION(name##_cuda)(const void *arguments, int count, double *) {       \
        cuda_launch<STARTS_EARLY>(#name, name##_kernel, divide_up(count, KERNEL_BLOCK_SIZE),       \
                                  KERNEL_BLOCK_SIZE, 0, *static_cast<const Args *>(arguments),     \
                                  count);                                                          \
    }

#define REDUCING_KERNEL(name, Args, width, reduction)                                              \
    static __global__ void name##_kernel(const __grid_constant__ Args a, int count,                \
                                         ReductionSpace space) {                                   \
        await_earlier_kernels();                                                                   \
        double totals[width];                                                                      \
        for (int k = 0; k < (width); k++)                                                          \
            totals[k] = reduction_identity(reduction);                                             \
        for (int i = (int)(blockIdx.x * KERNEL_BLOCK_SIZE + threadIdx.x); i < count;               \
             i += (int)gridDim.x * KERNEL_BLOCK_SIZE)                                              \
            name(&a, i, totals);                                                                   \
        reduce_grid<width, reduction>(totals, space);                                              \
    }                                                                                              \
    C_LINKAGE void WITH_PRECISION(name##_cuda)(const void *arguments, int count, double *result) { \
        launch_reduction<name##_kernel>(#name, width, *static_cast<const Args *>(arguments),       \
                                        count, result);                                            \
    }

/* The CUDA half of accel/kernel.h. */
#pragma once

#include "accel/cuda.cuh"

enum { KERNEL_BLOCK_SIZE = 256, KERNEL_BLOCK_WARPS = KERNEL_BLOCK_SIZE / WARP_SIZE };
enum { REDUCING_BLOCKS_PER_MULTIPROCESSOR = 8 };

/* Combines the threads' totals, and stores the block's. It has at most KERNEL_BLOCK_SIZE threads.
 */
template <int width, Reduction reduction>
__device__ void reduce_block(const double *totals, double *block_totals) {
    __shared__ double warp_totals[KERNEL_BLOCK_WARPS][width];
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

/* One block combines the totals of all the others, in a fixed order. */
template <int width, Reduction reduction>
static __global__ void reduce_blocks(const double *block_totals, int blocks, double *result) {
    double totals[width];
    for (int k = 0; k < width; k++)
        totals[k] = reduction_identity(reduction);
    for (int block = (int)threadIdx.x; block < blocks; block += KERNEL_BLOCK_SIZE)
        for (int k = 0; k < width; k++)
            totals[k] = reduction_combine(reduction, totals[k], block_totals[block * width + k]);
    reduce_block<width, reduction>(totals, result);
}

template <int width, Reduction reduction, typename Args>
void launch_reduction(const char *name, void (*kernel)(Args, int, double *), const Args &arguments,
                      int count, double *result) {
    int blocks = int_clamp(divide_up(count, KERNEL_BLOCK_SIZE), 1,
                           REDUCING_BLOCKS_PER_MULTIPROCESSOR * cuda_multiprocessor_count());
    double *block_totals =
        blocks == 1 ? result : static_cast<double *>(cuda_scratch(sizeof(double) * width * blocks));
    cuda_launch(name, kernel, blocks, KERNEL_BLOCK_SIZE, 0, arguments, count, block_totals);
    if (blocks > 1)
        cuda_launch(name, reduce_blocks<width, reduction>, 1, KERNEL_BLOCK_SIZE, 0, block_totals,
                    blocks, result);
}

#define KERNEL(name, Args)                                                                         \
    static __global__ void name##_kernel(const __grid_constant__ Args a, int count) {              \
        int i = (int)(blockIdx.x * KERNEL_BLOCK_SIZE + threadIdx.x);                               \
        if (i < count)                                                                             \
            name(&a, i);                                                                           \
    }                                                                                              \
    C_LINKAGE void WITH_PRECISION(name##_cuda)(const void *arguments, int count, double *) {       \
        cuda_launch(#name, name##_kernel, divide_up(count, KERNEL_BLOCK_SIZE), KERNEL_BLOCK_SIZE,  \
                    0, *static_cast<const Args *>(arguments), count);                              \
    }

#define REDUCING_KERNEL(name, Args, width, reduction)                                              \
    static __global__ void name##_kernel(const __grid_constant__ Args a, int count, double *out) { \
        double totals[width];                                                                      \
        for (int k = 0; k < (width); k++)                                                          \
            totals[k] = reduction_identity(reduction);                                             \
        for (int i = (int)(blockIdx.x * KERNEL_BLOCK_SIZE + threadIdx.x); i < count;               \
             i += (int)gridDim.x * KERNEL_BLOCK_SIZE)                                              \
            name(&a, i, totals);                                                                   \
        reduce_block<width, reduction>(totals, out + (size_t)blockIdx.x * (width));                \
    }                                                                                              \
    C_LINKAGE void WITH_PRECISION(name##_cuda)(const void *arguments, int count, double *result) { \
        launch_reduction<width, reduction>(#name, name##_kernel,                                   \
                                           *static_cast<const Args *>(arguments), count, result);  \
    }

/* What a .cu file needs to launch a hand-written kernel. */
#pragma once

#include "accel/profile.h"

#include <algorithm>
#include <cuda_runtime.h>
#include <type_traits>

enum { WARP_SIZE = 32 };
constexpr unsigned WHOLE_WARP = 0xffffffffU;

/* That of device_stream(), after any launches that were held back have been handed over. */
cudaStream_t cuda_stream();
/* Any status but success is fatal. */
void cuda_check(cudaError_t status, const char *what);
int cuda_multiprocessor_count();
/* The most dynamic shared memory that a block can have, and how many blocks with so much fit a
 * multiprocessor. Both leave some room for static shared memory. */
size_t cuda_most_shared_bytes();
int cuda_blocks_that_fit(size_t shared_bytes);
/* Device memory that one launch at a time may use. It is good until the next call. */
void *cuda_scratch(size_t bytes);
/* A counter that one launch at a time may use. It is 0, and must be left so. */
unsigned *cuda_counter();

enum { MOST_KERNEL_PARAMETERS = 16 };

/* A kernel that STARTS_EARLY may be placed while the one before it still runs, which
 * hides its launch. All its threads must call await_earlier_kernels() before they write to
 * global memory, or read what the kernel before writes. Unless that `admits_next`, the next is
 * placed only as this one ends. */
enum Start { STARTS_IN_TURN, STARTS_EARLY };

__device__ __forceinline__ void await_earlier_kernels(bool admits_next = true) {
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
    if (admits_next)
        cudaTriggerProgrammaticLaunchCompletion();
#endif
}

struct CudaLaunch {
    const char *name;
    const void *kernel;
    dim3 blocks, threads;
    size_t shared_bytes;
    Start start;
    int parameter_count;
    void *values[MOST_KERNEL_PARAMETERS];
    size_t sizes[MOST_KERNEL_PARAMETERS];
};
void cuda_submit(const CudaLaunch &launch);

/* Static, as is every template over arguments: the two precisions give one name to two types. */
template <Start start = STARTS_IN_TURN, typename... Parameters>
static void cuda_launch(const char *name, void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
                        size_t shared_bytes, std::decay_t<Parameters>... arguments) {
    if (blocks.x > 0)
        cuda_submit({name,
                     reinterpret_cast<const void *>(kernel),
                     blocks,
                     threads,
                     shared_bytes,
                     start,
                     sizeof...(arguments),
                     {&arguments...},
                     {sizeof arguments...}});
}

__device__ __forceinline__ int warp_max(int value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(WHOLE_WARP, value);
#else
    for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2)
        value = max(value, __shfl_xor_sync(WHOLE_WARP, value, distance));
    return value;
#endif
}

/* A pointer into shared memory, as the 32-bit address that loads take. Hot loops use it to keep the
 * compiler from working an address out afresh in each turn. */
template <typename T> struct SharedPointer {
    unsigned address;

    __device__ explicit SharedPointer(T *pointer)
        : address((unsigned)__cvta_generic_to_shared(pointer)) {
        address = __shfl_sync(WHOLE_WARP, address, threadIdx.x);
    }
    __device__ T &operator[](unsigned index) const {
        return at(address + index * (unsigned)sizeof(T));
    }
    /* The item at `stride` times the low (0) or high (1) half of a word, in one instruction. */
    __device__ T &at_half(uint32_t word, int half, unsigned stride = 1) const {
        return at(__dp2a_lo(word, stride * (unsigned)sizeof(T) << 8 * half, address));
    }
    __device__ void advance(unsigned items) {
        address += items * (unsigned)sizeof(T);
    }
    static __device__ T &at(unsigned address) {
        return *static_cast<T *>(__cvta_shared_to_generic(address));
    }
};

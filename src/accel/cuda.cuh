/* What a .cu file needs to launch a hand-written kernel. */
#pragma once

#include "accel/profile.h"

#include <cuda_runtime.h>

enum { WARP_SIZE = 32 };
constexpr unsigned WHOLE_WARP = 0xffffffffU;

/* That of device_stream(). */
cudaStream_t cuda_stream();
/* Any status but success is fatal. */
void cuda_check(cudaError_t status, const char *what);
int cuda_multiprocessor_count();
/* Device memory that one launch at a time may use. It is good until the next call. */
void *cuda_scratch(size_t bytes);

template <typename... Parameters, typename... Arguments>
void cuda_launch(const char *name, void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
                 size_t shared_bytes, Arguments... arguments) {
    if (blocks.x == 0)
        return;
    profile_begin(ACTIVITY_KERNEL, DEVICE, name);
    kernel<<<blocks, threads, shared_bytes, cuda_stream()>>>(arguments...);
    cuda_check(cudaGetLastError(), name);
    profile_end();
}

template <typename T> __device__ __forceinline__ T warp_sum(T value) {
    for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(WHOLE_WARP, value, distance);
    return value;
}

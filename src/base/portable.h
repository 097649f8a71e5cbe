/* What lets one header be both C11 and CUDA. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
/* A pure inline function that runs on the host and on the device. */
#define PHYSICS static __host__ __device__ __forceinline__
/* A function that C calls and a .cu file defines, or the reverse. */
#define C_LINKAGE extern "C"
#else
#define PHYSICS static inline __attribute__((always_inline, unused))
#define C_LINKAGE
#endif

#define PRAGMA(text) _Pragma(#text)
/* Before a loop: unroll it up to this many times. */
#if defined(__CUDA_ARCH__)
#define UNROLL(times) PRAGMA(unroll times)
#elif defined(__CUDACC__)
#define UNROLL(times)
#else
#define UNROLL(times) PRAGMA(GCC unroll times)
#endif

#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)

/* Rounded here, as on the host, and not fused with what it is added to. */
PHYSICS double rounded_product(double a, double b) {
#ifdef __CUDA_ARCH__
    return __dmul_rn(a, b);
#else
    return a * b;
#endif
}

PHYSICS int int_min(int a, int b) {
    return a < b ? a : b;
}

PHYSICS int int_max(int a, int b) {
    return a > b ? a : b;
}

PHYSICS int int_clamp(int value, int low, int high) {
    return int_min(int_max(value, low), high);
}

/* For value >= 0. */
PHYSICS int divide_up(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}

/* Per-item kernels: one inline function of an argument struct and an index, which runs as an OpenMP
 * loop on the host and as a CUDA kernel on the device. In a header named *_kernels.h, write
 *
 *     PHYSICS void drift(const DriftArgs *a, int i) { ... }
 *     KERNEL(drift, DriftArgs)
 *
 * and call drift_launch(side, count, &arguments) from C. The arguments are copied at the call, and
 * point to memory of that side. Kernel names are global, so each must be unique.
 *
 * A reduction's function takes a third parameter, `double *totals`, and adds to its `width` values
 * (SUM_KERNEL) or raises them (MAX_KERNEL; they start at -INFINITY). Its launch takes a fourth,
 * which points to where the results are stored on that side. The order of a sum is repeatable.
 *
 * A HOST_KERNEL's function takes a Span of items in place of the index, and can be in any C file.
 */
#pragma once

#include "accel/device.h"
#include "accel/threads.h"
#include "accel/variant.h"

enum { MOST_REDUCED_VALUES = 16 };

typedef enum { REDUCE_SUM, REDUCE_MAX } Reduction;

PHYSICS double reduction_identity(Reduction reduction) {
    return reduction == REDUCE_SUM ? 0 : -INFINITY;
}

PHYSICS double reduction_combine(Reduction reduction, double a, double b) {
    return reduction == REDUCE_SUM ? a + b : (a > b ? a : b);
}

/* For the body of a MAX_KERNEL. */
PHYSICS void raise_to(double *maximum, double value) {
    *maximum = value > *maximum ? value : *maximum;
}

struct Kernel {
    const char *name;
    size_t argument_size;
    int width; /* of the reduction; 0 if there is none */
    Reduction reduction;
    void (*run_range)(const void *arguments, int first, int end, double *totals);
    void (*launch_cuda)(const void *arguments, int count, double *result);
};

#ifdef __CUDACC__
#include "accel/kernel.cuh"
#else

void kernel_launch(const Kernel *kernel, Side side, int count, const void *arguments,
                   double *result);

/* For a reduction that the host must see at once: launch it into kernel_mailbox(side), and then
 * collect the first `width` results, which waits for the device. See accel/reply.h too. */
double *kernel_mailbox(Side side);
void kernel_collect(Side side, double *results, int width);

#ifdef DUOMD_HAS_CUDA
#define CUDA_ENTRY(name) WITH_PRECISION(name##_cuda)
#else
#define CUDA_ENTRY(name) NULL
#endif

/* The loop works on copies of the arguments and totals, which the compiler can keep in registers.
 */
#define DEFINE_KERNEL(name, Args, width, reduction, item)                                          \
    void WITH_PRECISION(name##_cuda)(const void *, int, double *);                                 \
    static inline void name##_range(const void *arguments, int first, int end, double *result) {   \
        const Args a = *(const Args *)arguments;                                                   \
        double totals[(width) + 1];                                                                \
        for (int k = 0; k <= (width); k++)                                                         \
            totals[k] = reduction_identity(reduction);                                             \
        for (int i = first; i < end; i++)                                                          \
            (item);                                                                                \
        for (int k = 0; k != (width); k++)                                                         \
            result[k] = totals[k];                                                                 \
    }                                                                                              \
    static inline void name##_run(Side side, int count, const Args *arguments, double *result) {   \
        static const Kernel kernel = {#name,     sizeof(Args), width,                              \
                                      reduction, name##_range, CUDA_ENTRY(name)};                  \
        kernel_launch(&kernel, side, count, arguments, result);                                    \
    }

#define KERNEL(name, Args)                                                                         \
    DEFINE_KERNEL(name, Args, 0, REDUCE_SUM, name(&a, i))                                          \
    static inline void name##_launch(Side side, int count, const Args *arguments) {                \
        name##_run(side, count, arguments, NULL);                                                  \
    }

#define HOST_KERNEL(name, Args)                                                                    \
    static void name##_range(const void *arguments, int first, int end,                            \
                             double *result __attribute__((unused))) {                             \
        const Args a = *(const Args *)arguments;                                                   \
        name(&a, (Span){first, end});                                                              \
    }                                                                                              \
    static void name##_launch(Side side, int count, const Args *arguments) {                       \
        static const Kernel kernel = {#name, sizeof(Args), 0, REDUCE_SUM, name##_range, NULL};     \
        kernel_launch(&kernel, side, count, arguments, NULL);                                      \
    }

#define REDUCING_KERNEL(name, Args, width, reduction)                                              \
    DEFINE_KERNEL(name, Args, width, reduction, name(&a, i, totals))                               \
    static inline void name##_launch(Side side, int count, const Args *arguments,                  \
                                     double *result) {                                             \
        name##_run(side, count, arguments, result);                                                \
    }

#endif

#define SUM_KERNEL(name, Args, width) REDUCING_KERNEL(name, Args, width, REDUCE_SUM)
#define MAX_KERNEL(name, Args, width) REDUCING_KERNEL(name, Args, width, REDUCE_MAX)

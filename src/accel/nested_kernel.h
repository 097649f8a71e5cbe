/* Kernels (accel/kernel.h) whose items have differing numbers of parts, such as an atom's angles:
 *
 *     PHYSICS int bend_parts(const BendArgs *a, int item) { ... }
 *     PHYSICS void bend(const BendArgs *a, int item, int part) { ... }
 *     NESTED_KERNEL(bend, BendArgs)
 *
 * The launch is given the number of items. On the host one thread takes all the parts of an item,
 * in turn. A GPU gives each part a thread, so that a warp does not wait for its largest item. The
 * function of a NESTED_SUM_KERNEL takes the totals too, and their order is repeatable. */
#pragma once

#include "accel/kernel.h"

#ifdef __CUDACC__
#include "accel/nested_kernel.cuh"
#else

#define NESTED_KERNEL(name, Args)                                                                  \
    PHYSICS void name##_item(const Args *a, int item) {                                            \
        for (int part = 0, parts = name##_parts(a, item); part < parts; part++)                    \
            name(a, item, part);                                                                   \
    }                                                                                              \
    DEFINE_KERNEL(name, Args, 0, REDUCE_SUM, name##_item(&a, i))                                   \
    static inline void name##_launch(Side side, int count, const Args *arguments) {                \
        name##_run(side, count, arguments, NULL);                                                  \
    }

#define NESTED_SUM_KERNEL(name, Args, width)                                                       \
    PHYSICS void name##_item(const Args *a, int item, double *totals) {                            \
        for (int part = 0, parts = name##_parts(a, item); part < parts; part++)                    \
            name(a, item, part, totals);                                                           \
    }                                                                                              \
    DEFINE_KERNEL(name, Args, width, REDUCE_SUM, name##_item(&a, i, totals))                       \
    static inline void name##_launch(Side side, int count, const Args *arguments,                  \
                                     double *result) {                                             \
        name##_run(side, count, arguments, result);                                                \
    }

#endif

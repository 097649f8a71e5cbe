/* Gaussian numbers from uniform ones, by the polar method of Marsaglia and Bray, SIAM Rev. 6, 260
 * (1964), in the order in which LAMMPS hands them out. */
#pragma once

#include "base/portable.h"

typedef struct {
    bool has_spare;
    double spare; /* the second Gaussian of a pair */
} Polar;

/* With mean 0 and variance 1. */
static inline double polar_gaussian(Polar *polar, double (*uniform)(void *), void *generator) {
    polar->has_spare = !polar->has_spare;
    if (!polar->has_spare)
        return polar->spare;
    double a = 0, b = 0, radius2 = 0;
    while (radius2 >= 1 || radius2 == 0) {
        a = 2 * uniform(generator) - 1;
        b = 2 * uniform(generator) - 1;
        radius2 = a * a + b * b;
    }
    double factor = sqrt(-2 * log(radius2) / radius2);
    polar->spare = a * factor;
    return b * factor;
}

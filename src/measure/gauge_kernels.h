/* Reductions over the owned atoms, for thermo quantities. */
#pragma once

#include "accel/kernel.h"
#include "base/vec3.h"

typedef struct {
    const int *type;
    const double *mass;
} SumMassesArgs;

PHYSICS void sum_masses(const SumMassesArgs *a, int i, double *totals) {
    totals[0] += a->mass[a->type[i]];
}
SUM_KERNEL(sum_masses, SumMassesArgs, 1)

typedef struct {
    const vec3 *force;
} ForceSizeArgs;

PHYSICS void sum_squared_forces(const ForceSizeArgs *a, int i, double *totals) {
    totals[0] += vec3_dot(a->force[i], a->force[i]);
}
SUM_KERNEL(sum_squared_forces, ForceSizeArgs, 1)

PHYSICS void find_largest_force(const ForceSizeArgs *a, int i, double *totals) {
    for (int axis = 0; axis < 3; axis++)
        raise_to(totals, fabs(a->force[i].at[axis]));
}
MAX_KERNEL(find_largest_force, ForceSizeArgs, 1)

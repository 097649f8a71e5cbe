/* The kinetic tensor of a group, with the counts that make it a temperature. */
#pragma once

#include "base/triangle.h"
#include "system/system.h"

/* The slots of a kinetic sum: first TENSOR_SIZE for the sum of m v (x) v, in energy units. */
enum { KINETIC_ATOM_COUNT = TENSOR_SIZE, KINETIC_CONSTRAINT_COUNT, KINETIC_SIZE };

/* Sums over the owned atoms of this rank into `sums`, which becomes KINETIC_SIZE doubles on `side`.
 * comm_sum_array completes it. */
void kinetic_sum(System *system, GroupMask group, Side side, Array *sums);

/* Adds one atom, whose mass is in energy / velocity^2. */
PHYSICS void kinetic_add(double *sums, double mass, vec3 velocity) {
    vec3 momentum = vec3_scale(mass, velocity);
    sums[XX] += momentum.x * velocity.x;
    sums[YY] += momentum.y * velocity.y;
    sums[ZZ] += momentum.z * velocity.z;
    sums[XY] += momentum.x * velocity.y;
    sums[XZ] += momentum.x * velocity.z;
    sums[YZ] += momentum.y * velocity.z;
    sums[KINETIC_ATOM_COUNT] += 1;
}

/* Symmetric; 0 if `sums` is NULL. */
PHYSICS Triangle kinetic_tensor(const double *sums) {
    return sums ? triangle_of(sums[XX], sums[YY], sums[ZZ], sums[XY], sums[XZ], sums[YZ])
                : triangle_diagonal(0);
}

/* Twice the kinetic energy. */
PHYSICS double kinetic_trace(const double *sums) {
    return sums[XX] + sums[YY] + sums[ZZ];
}

/* 0 without degrees of freedom. */
PHYSICS double kinetic_temperature(const double *sums, double degrees_of_freedom,
                                   double boltzmann) {
    return degrees_of_freedom > 0 ? kinetic_trace(sums) / (degrees_of_freedom * boltzmann) : 0;
}

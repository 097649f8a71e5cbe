/* Measuring and changing the thermal part of velocities. */
#pragma once

#include "accel/kernel.h"
#include "md/bias.h"
#include "system/kinetic.h"

typedef struct {
    Members members;
    Bias bias;
    const vec3 *velocity;
    const double *mass;     /* by type */
    const int *constraints; /* or NULL */
    double energy_per_mv2;
} SumThermalMotionArgs;

PHYSICS void sum_thermal_motion(const SumThermalMotionArgs *a, int i, double *totals) {
    if (!members_include(&a->members, i) || !bias_counts(&a->bias, i))
        return;
    if (a->constraints)
        totals[KINETIC_CONSTRAINT_COUNT] += a->constraints[i];
    kinetic_add(totals, a->energy_per_mv2 * a->mass[members_type(&a->members, i)],
                bias_remove(&a->bias, i, a->velocity[i]));
}
SUM_KERNEL(sum_thermal_motion, SumThermalMotionArgs, KINETIC_SIZE)

typedef struct {
    Members members;
    Bias bias;
    const Triangle *map;
    vec3 *velocity;
} TransformThermalMotionArgs;

PHYSICS void transform_thermal_motion(const TransformThermalMotionArgs *a, int i) {
    if (!members_include(&a->members, i))
        return;
    vec3 velocity = a->velocity[i], thermal = bias_remove(&a->bias, i, velocity);
    a->velocity[i] = vec3_add(triangle_apply(a->map, thermal), vec3_sub(velocity, thermal));
}
KERNEL(transform_thermal_motion, TransformThermalMotionArgs)

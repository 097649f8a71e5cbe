/* The passes over the atoms behind md/group_measures.h. */
#pragma once

#include "accel/kernel.h"
#include "md/group_measures.h"

enum { GROUP_CENTRED_SUM_COUNT = GROUP_SUM_COUNT - GROUP_SECOND_MOMENTS };

typedef struct {
    AtomView atoms;
    bool wants_centre;
    /* Each is NULL if it is not wanted. */
    const double *charge;
    const vec3 *velocity, *force;
    const double *plain_sums; /* for the second pass */
} GroupSumArgs;

PHYSICS void sum_group(const GroupSumArgs *a, int i, double *sums) {
    if (!atom_is_in_set(&a->atoms, i))
        return;
    double mass = atom_mass(&a->atoms, i);
    sums[GROUP_COUNT] += 1;
    sums[GROUP_MASS] += mass;
    if (a->charge)
        sums[GROUP_CHARGE] += a->charge[i];
    if (a->wants_centre)
        sums_add_vector(sums, GROUP_FIRST_MOMENT, vec3_scale(mass, atom_unwrapped(&a->atoms, i)));
    if (a->velocity)
        sums_add_vector(sums, GROUP_MOMENTUM, vec3_scale(mass, a->velocity[i]));
    if (a->force)
        sums_add_vector(sums, GROUP_FORCE, a->force[i]);
}
SUM_KERNEL(sum_group, GroupSumArgs, GROUP_SECOND_MOMENTS)

/* `sums` begin with the second moments. */
PHYSICS void sum_group_about_centre(const GroupSumArgs *a, int i, double *sums) {
    if (!atom_is_in_set(&a->atoms, i))
        return;
    vec3 arm = vec3_sub(atom_unwrapped(&a->atoms, i), group_centre(a->plain_sums));
    vec3 moment = vec3_scale(atom_mass(&a->atoms, i), arm);
    tensor_add_outer(sums, moment, arm);
    if (a->velocity)
        sums_add_vector(sums, GROUP_ANGULAR_MOMENTUM - GROUP_SECOND_MOMENTS,
                        vec3_cross(moment, a->velocity[i]));
    if (a->force)
        sums_add_vector(sums, GROUP_TORQUE - GROUP_SECOND_MOMENTS, vec3_cross(arm, a->force[i]));
}
SUM_KERNEL(sum_group_about_centre, GroupSumArgs, GROUP_CENTRED_SUM_COUNT)

/* Minus the least coordinates, and then the greatest. */
PHYSICS void bound_group(const AtomView *atoms, int i, double *extremes) {
    if (!atom_is_in_set(atoms, i))
        return;
    for (int axis = 0; axis < 3; axis++) {
        raise_to(&extremes[axis], -atoms->position[i].at[axis]);
        raise_to(&extremes[3 + axis], atoms->position[i].at[axis]);
    }
}
MAX_KERNEL(bound_group, AtomView, 6)

typedef struct {
    AtomView atoms;
    const double *sums;
    vec3 *velocity;
    ivec3 axes;
} StopGroupArgs;

PHYSICS void stop_group_drift(const StopGroupArgs *a, int i) {
    if (!atom_is_in_set(&a->atoms, i))
        return;
    vec3 drift = group_velocity(a->sums);
    for (int axis = 0; axis < 3; axis++)
        if (a->axes.at[axis])
            a->velocity[i].at[axis] -= drift.at[axis];
}
KERNEL(stop_group_drift, StopGroupArgs)

PHYSICS void stop_group_spin(const StopGroupArgs *a, int i) {
    if (!atom_is_in_set(&a->atoms, i))
        return;
    vec3 arm = vec3_sub(atom_unwrapped(&a->atoms, i), group_centre(a->sums));
    a->velocity[i] = vec3_sub(a->velocity[i], vec3_cross(group_angular_velocity(a->sums), arm));
}
KERNEL(stop_group_spin, StopGroupArgs)

/* Forces that take the place of those on the atoms. */
#pragma once

#include "accel/kernel.h"
#include "md/driving/parameters.h"
#include "md/group_measures.h"

typedef struct {
    AtomView atoms;
    vec3 *force;
    GivenVector given;        /* a component that is not set is left alone */
    const double *group_sums; /* if not NULL, the group's mean force is added to it */
} ReplaceForceArgs;

/* Sums the forces as they were. */
PHYSICS void replace_force(const ReplaceForceArgs *a, int i, double *total) {
    if (!atom_is_in_set(&a->atoms, i))
        return;
    const double *group = a->group_sums;
    vec3 force = a->force[i];
    sums_add_vector(total, 0, force);
    for (int axis = 0; axis < 3; axis++)
        if (a->given.at[axis].is_set)
            force.at[axis] = given_for(&a->given.at[axis], i) +
                             (group ? group[GROUP_FORCE + axis] / group[GROUP_COUNT] : 0);
    a->force[i] = force;
}
SUM_KERNEL(replace_force, ReplaceForceArgs, 3)

typedef struct {
    Members members;
    vec3 *force;
    vec3 direction; /* of length 1 */
    bool keeps_plane;
} ProjectForceArgs;

/* Onto the direction, or onto the plane normal to it. */
PHYSICS void project_force(const ProjectForceArgs *a, int i) {
    if (!members_include(&a->members, i))
        return;
    vec3 along = vec3_scale(vec3_dot(a->force[i], a->direction), a->direction);
    a->force[i] = a->keeps_plane ? vec3_sub(a->force[i], along) : along;
}
KERNEL(project_force, ProjectForceArgs)

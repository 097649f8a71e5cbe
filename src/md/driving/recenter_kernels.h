/* Shifting atoms so that a centre of mass lands on a target. */
#pragma once

#include "accel/kernel.h"
#include "md/group_measures.h"

typedef struct {
    vec3 point;
    ivec3 axes; /* along which it holds */
} CentreTarget;

PHYSICS vec3 shift_to_target(const CentreTarget *target, const double *group_sums) {
    vec3 shift = vec3_sub(target->point, group_centre(group_sums));
    for (int axis = 0; axis < 3; axis++)
        shift.at[axis] = target->axes.at[axis] ? shift.at[axis] : 0;
    return shift;
}

typedef struct {
    Members members;
    CentreTarget target;
    const double *group_sums;
    vec3 *position;
} RecenterArgs;

PHYSICS void recenter_atom(const RecenterArgs *a, int i) {
    if (members_include(&a->members, i))
        a->position[i] = vec3_add(a->position[i], shift_to_target(&a->target, a->group_sums));
}
KERNEL(recenter_atom, RecenterArgs)

/* Springs on centres of mass, and on single atoms. */
#pragma once

#include "accel/kernel.h"
#include "md/driving/parameters.h"
#include "md/group_measures.h"
#include "md/origins.h"

/* E = stiffness (|d| - length)^2 / 2, where d is a separation less `offset`, along `axes` only. */
typedef struct {
    double stiffness, length;
    vec3 offset;
    ivec3 axes;
} Spring;

typedef struct {
    vec3 force; /* on the end that the separation points to */
    double tension, energy;
} SpringState;

PHYSICS SpringState spring_state(const Spring *spring, vec3 separation) {
    vec3 d = vec3_sub(separation, spring->offset);
    for (int axis = 0; axis < 3; axis++)
        d.at[axis] = spring->axes.at[axis] ? d.at[axis] : 0;
    double distance = vec3_norm(d), stretch = distance - spring->length;
    double tension = spring->stiffness * stretch;
    SpringState state = {vec3_scale(distance > 0 ? -tension / distance : 0, d), tension,
                         tension * stretch / 2};
    return state;
}

/* Between two groups' centres, given their sums. Without `tail` it runs from the origin. */
PHYSICS SpringState spring_between(const Spring *spring, const double *tail, const double *head) {
    return spring_state(spring, tail ? vec3_sub(group_centre(head), group_centre(tail))
                                     : group_centre(head));
}

typedef struct {
    AtomView atoms; /* of one end */
    Spring spring;
    const double *tail, *head;
    bool is_tail;
    vec3 *force;
} PullGroupArgs;

/* Shares the force by mass, so that it does not strain the group. */
PHYSICS void pull_group(const PullGroupArgs *a, int i) {
    if (!atom_is_in_set(&a->atoms, i))
        return;
    double per_mass = a->is_tail ? -group_inverse_mass(a->tail) : group_inverse_mass(a->head);
    a->force[i] = vec3_add_scaled(a->force[i], per_mass * atom_mass(&a->atoms, i),
                                  spring_between(&a->spring, a->tail, a->head).force);
}
KERNEL(pull_group, PullGroupArgs)

typedef struct {
    AtomView atoms;
    const Origin *origin;
    Given stiffness;
    ivec3 axes;
    vec3 *force;
} PullToOriginArgs;

PHYSICS void pull_to_origin(const PullToOriginArgs *a, int i, double *energy) {
    if (!atom_is_in_set(&a->atoms, i))
        return;
    Spring spring = {given_for(&a->stiffness, i), 0, a->origin[i].value, a->axes};
    SpringState state = spring_state(&spring, atom_unwrapped(&a->atoms, i));
    a->force[i] = vec3_add(a->force[i], state.force);
    *energy += state.energy;
}
SUM_KERNEL(pull_to_origin, PullToOriginArgs, 1)

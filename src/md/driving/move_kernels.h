/* Motion that is prescribed along some axes, and follows the forces along the rest. */
#pragma once

#include "accel/kernel.h"
#include "base/rotation.h"
#include "md/driving/parameters.h"
#include "md/motion.h"
#include "md/origins.h"

/* An atom is turned from its origin about the pivot, if `turns`, and then displaced. */
typedef struct {
    Motion motion;
    vec3 *position;
    const Origin *origin;
    const Box *box;
    GivenVector displacement, velocity;
    bool turns;
    Rotation rotation;
    vec3 pivot, angular_velocity;
} MoveArgs;

PHYSICS bool move_is_free(const MoveArgs *a, int axis) {
    return !a->displacement.at[axis].is_set && !a->velocity.at[axis].is_set;
}

PHYSICS void move_as_prescribed(const MoveArgs *a, int i) {
    if (!members_include(&a->motion.members, i))
        return;
    vec3 start = a->origin[i].value, given_velocity = given_vector_for(&a->velocity, i);
    if (a->turns) {
        start = rotation_of_point(a->rotation, a->pivot, start);
        given_velocity =
            vec3_add(given_velocity, vec3_cross(a->angular_velocity, vec3_sub(start, a->pivot)));
    }
    vec3 old = a->position[i], velocity = a->motion.velocity[i];
    vec3 kicked = motion_kick(&a->motion, i, velocity);
    for (int axis = 0; axis < 3; axis++)
        velocity.at[axis] = a->velocity.at[axis].is_set ? given_velocity.at[axis]
                            : move_is_free(a, axis)     ? kicked.at[axis]
                                                        : velocity.at[axis];
    vec3 target = motion_drift(&a->motion, old, velocity);
    for (int axis = 0; axis < 3; axis++)
        if (a->displacement.at[axis].is_set)
            target.at[axis] = start.at[axis] + given_for(&a->displacement.at[axis], i);

    /* The target is unwrapped. Of its images, the nearest keeps the atom's motion continuous. */
    vec3 jump = vec3_sub(target, old);
    a->position[i] = vec3_add(target, vec3_sub(box_nearest_image(a->box, jump), jump));
    a->motion.velocity[i] = velocity;
}
KERNEL(move_as_prescribed, MoveArgs)

PHYSICS void kick_free_axes(const MoveArgs *a, int i) {
    if (!members_include(&a->motion.members, i))
        return;
    vec3 kicked = motion_kick(&a->motion, i, a->motion.velocity[i]);
    for (int axis = 0; axis < 3; axis++)
        if (move_is_free(a, axis))
            a->motion.velocity[i].at[axis] = kicked.at[axis];
}
KERNEL(kick_free_axes, MoveArgs)

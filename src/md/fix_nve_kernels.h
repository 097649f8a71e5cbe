/* The two halves of a velocity Verlet step. */
#pragma once

#include "accel/kernel.h"
#include "md/motion.h"

typedef struct {
    Motion motion;
    vec3 *position;
    bool owes_kick;
} KickAndDriftArgs;

PHYSICS void kick_and_drift(const KickAndDriftArgs *a, int i) {
    if (!members_include(&a->motion.members, i))
        return;
    vec3 velocity = motion_kick(&a->motion, i, a->motion.velocity[i]);
    if (a->owes_kick)
        velocity = motion_kick(&a->motion, i, velocity);
    a->position[i] = motion_drift(&a->motion, a->position[i], velocity);
    a->motion.velocity[i] = velocity;
}
KERNEL(kick_and_drift, KickAndDriftArgs)

PHYSICS void kick(const Motion *motion, int i) {
    if (members_include(&motion->members, i))
        motion->velocity[i] = motion_kick(motion, i, motion->velocity[i]);
}
KERNEL(kick, Motion)

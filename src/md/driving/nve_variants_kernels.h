/* Velocity Verlet with a speed limit, and without forces. */
#pragma once

#include "accel/kernel.h"
#include "md/motion.h"

typedef struct {
    Motion motion;
    vec3 *position; /* NULL for a kick without a drift */
    double speed_limit;
} LimitedMotionArgs;

/* Counts the kicks that break the limit. */
PHYSICS void kick_within_limit(const LimitedMotionArgs *a, int i, double *limited) {
    if (!members_include(&a->motion.members, i))
        return;
    vec3 velocity = motion_kick(&a->motion, i, a->motion.velocity[i]);
    double excess = vec3_dot(velocity, velocity) / (a->speed_limit * a->speed_limit);
    if (excess > 1) {
        velocity = vec3_scale(1 / sqrt(excess), velocity);
        *limited += 1;
    }
    a->motion.velocity[i] = velocity;
    if (a->position)
        a->position[i] = motion_drift(&a->motion, a->position[i], velocity);
}
SUM_KERNEL(kick_within_limit, LimitedMotionArgs, 1)

typedef struct {
    Motion motion;
    vec3 *position;
} CoastArgs;

PHYSICS void coast(const CoastArgs *a, int i) {
    if (members_include(&a->motion.members, i))
        a->position[i] = motion_drift(&a->motion, a->position[i], a->motion.velocity[i]);
}
KERNEL(coast, CoastArgs)

/* The kick and the drift of velocity Verlet, which every integrator is built on. */
#pragma once

#include "system/members.h"

typedef struct {
    Members members;
    vec3 *velocity;
    const vec3 *force;
    const double *half_kick; /* by type: velocity gained in half a step, per unit force */
    double timestep;
} Motion;

/* What `velocity` becomes in half a step under the force on atom i. */
PHYSICS vec3 motion_kick(const Motion *motion, int i, vec3 velocity) {
    return vec3_add_scaled(velocity, motion->half_kick[members_type(&motion->members, i)],
                           motion->force[i]);
}

/* What `position` becomes in a whole step. */
PHYSICS vec3 motion_drift(const Motion *motion, vec3 position, vec3 velocity) {
    return vec3_add_scaled(position, motion->timestep, velocity);
}

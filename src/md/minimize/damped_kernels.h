/* A step of damped dynamics, general enough for every scheme of FIRE and for quickmin. */
#pragma once

#include "accel/kernel.h"
#include "system/members.h"

/* In order: a kick; v <- keep v + steer F; a limit on each component; a drift; another kick. */
typedef struct {
    double first_kick, keep, steer, speed_limit, drift, second_kick; /* kicks and drift are times */
} DampedMove;

typedef struct {
    DampedMove move;
    Members members;
    const double *mass; /* by type */
    double acceleration_per_force;
    const vec3 *force;
    vec3 *velocity, *position;
} DampedMoveArgs;

PHYSICS void take_damped_move(const DampedMoveArgs *a, int i) {
    const DampedMove *move = &a->move;
    vec3 force = a->force[i];
    double mobility = a->acceleration_per_force / a->mass[members_type(&a->members, i)];
    vec3 velocity = vec3_add_scaled(a->velocity[i], move->first_kick * mobility, force);
    velocity = vec3_add_scaled(vec3_scale(move->keep, velocity), move->steer, force);
    for (int axis = 0; axis < 3 && move->speed_limit > 0; axis++)
        velocity.at[axis] = fmin(fmax(velocity.at[axis], -move->speed_limit), move->speed_limit);
    a->position[i] = vec3_add_scaled(a->position[i], move->drift, velocity);
    a->velocity[i] = vec3_add_scaled(velocity, move->second_kick * mobility, force);
}
KERNEL(take_damped_move, DampedMoveArgs)

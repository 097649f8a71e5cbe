/* Rotations about an axis through the origin, by the right-hand rule. */
#pragma once

#include "base/vec3.h"

typedef struct {
    vec3 axis; /* of length 1 */
    double cosine, sine;
} Turn;

/* `axis` may have any length above 0. */
PHYSICS Turn turn_about(vec3 axis, double radians) {
    Turn turn = {vec3_scale(1 / vec3_norm(axis), axis), cos(radians), sin(radians)};
    return turn;
}

PHYSICS Turn turn_reversed(Turn turn) {
    turn.sine = -turn.sine;
    return turn;
}

/* Rodrigues' formula. */
PHYSICS vec3 turn_apply(Turn turn, vec3 v) {
    vec3 across = vec3_add_scaled(vec3_scale(turn.cosine, v), turn.sine, vec3_cross(turn.axis, v));
    return vec3_add_scaled(across, (1 - turn.cosine) * vec3_dot(turn.axis, v), turn.axis);
}

/* About the parallel axis through `pivot`. */
PHYSICS vec3 turn_point(Turn turn, vec3 pivot, vec3 point) {
    return vec3_add(pivot, turn_apply(turn, vec3_sub(point, pivot)));
}

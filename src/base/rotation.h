/* Rotations about an axis through the origin, by the right-hand rule. */
#pragma once

#include "base/vec3.h"

typedef struct {
    vec3 axis; /* of length 1 */
    double cosine, sine;
} Rotation;

/* `axis` may have any length above 0. */
PHYSICS Rotation rotation_about(vec3 axis, double radians) {
    Rotation rotation = {vec3_scale(1 / vec3_norm(axis), axis), cos(radians), sin(radians)};
    return rotation;
}

PHYSICS Rotation rotation_reversed(Rotation rotation) {
    rotation.sine = -rotation.sine;
    return rotation;
}

/* Rodrigues' formula. */
PHYSICS vec3 rotation_apply(Rotation rotation, vec3 v) {
    vec3 across = vec3_add_scaled(vec3_scale(rotation.cosine, v), rotation.sine,
                                  vec3_cross(rotation.axis, v));
    return vec3_add_scaled(across, (1 - rotation.cosine) * vec3_dot(rotation.axis, v),
                           rotation.axis);
}

/* About the parallel axis through `pivot`. */
PHYSICS vec3 rotation_of_point(Rotation rotation, vec3 pivot, vec3 point) {
    return vec3_add(pivot, rotation_apply(rotation, vec3_sub(point, pivot)));
}

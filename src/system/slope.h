/* A vector along one axis, such as a velocity, that is linear in a coordinate between two ends and
 * flat beyond them. */
#pragma once

#include "base/vec3.h"
#include "base/words.h"

typedef struct {
    int direction, axis;            /* of the vector, and of the coordinate */
    double value[2], coordinate[2]; /* at the ends */
} Slope;

PHYSICS vec3 slope_at(const Slope *slope, vec3 position) {
    double share = (position.at[slope->axis] - slope->coordinate[0]) /
                   (slope->coordinate[1] - slope->coordinate[0]);
    vec3 vector = vec3_of(0, 0, 0);
    vector.at[slope->direction] =
        slope->value[0] + fmin(fmax(share, 0.0), 1.0) * (slope->value[1] - slope->value[0]);
    return vector;
}

/* Takes DIRECTION LOW HIGH AXIS FROM TO. The direction is x, y or z, or else vx, vy or vz. */
bool slope_read(Slope *slope, Words *words, bool of_velocity);
/* From lattice units. */
void slope_scale(Slope *slope, vec3 spacing);

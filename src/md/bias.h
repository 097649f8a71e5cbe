/* The part of an atom's velocity that is not thermal, as a kernel sees it. A zeroed Bias is none. */
#pragma once

#include "md/group_measures.h"
#include "system/flow.h"

typedef enum {
    BIAS_NONE,
    BIAS_CENTRE, /* the velocity of a group's centre of mass */
    BIAS_AXES,   /* the whole velocity along some axes */
    BIAS_FLOW,   /* the streaming velocity of a deforming box */
    BIAS_SLOPE,  /* a given profile */
    BIAS_OUTSIDE /* the whole velocity of the atoms outside a region */
} BiasKind;

/* A velocity along one axis that is linear in a coordinate between two ends, and flat beyond. */
typedef struct {
    int velocity_axis, axis;
    double velocity[2], coordinate[2]; /* at the ends */
} Slope;

typedef struct {
    BiasKind kind;
    const double *group_sums;
    bool is_thermal[3];
    Slope slope;
    Flow flow;
    Zone zone;
    const Box *box;
    const vec3 *position;
} Bias;

PHYSICS vec3 slope_velocity(const Slope *slope, vec3 position) {
    double share = (position.at[slope->axis] - slope->coordinate[0]) /
                   (slope->coordinate[1] - slope->coordinate[0]);
    vec3 velocity = vec3_of(0, 0, 0);
    velocity.at[slope->velocity_axis] =
        slope->velocity[0] + fmin(fmax(share, 0.0), 1.0) * (slope->velocity[1] - slope->velocity[0]);
    return velocity;
}

/* Whether atom i has any thermal motion at all. */
PHYSICS bool bias_counts(const Bias *bias, int i) {
    if (bias->kind != BIAS_OUTSIDE)
        return true;
    vec3 position = bias->position[i];
    ivec3 crossings = ivec3_of(0, 0, 0);
    box_wrap(bias->box, &position, &crossings);
    return zone_contains(&bias->zone, position);
}

/* The thermal part of `velocity`, which is that of atom i. */
PHYSICS vec3 bias_remove(const Bias *bias, int i, vec3 velocity) {
    switch (bias->kind) {
    case BIAS_CENTRE:
        return vec3_sub(velocity, group_velocity(bias->group_sums));
    case BIAS_AXES:
        return vec3_of(bias->is_thermal[0] ? velocity.x : 0, bias->is_thermal[1] ? velocity.y : 0,
                       bias->is_thermal[2] ? velocity.z : 0);
    case BIAS_FLOW:
        return vec3_sub(velocity, flow_velocity(&bias->flow, bias->box, bias->position[i]));
    case BIAS_SLOPE:
        return vec3_sub(velocity, slope_velocity(&bias->slope, bias->position[i]));
    default:
        return bias_counts(bias, i) ? velocity : vec3_of(0, 0, 0);
    }
}

/* The part of an atom's velocity that is not thermal, as a kernel sees it. A zeroed Bias is none.
 */
#pragma once

#include "md/group_measures.h"
#include "system/flow.h"
#include "system/slope.h"

typedef enum {
    BIAS_NONE,
    BIAS_CENTRE, /* the velocity of a group's centre of mass */
    BIAS_AXES,   /* the whole velocity along some axes */
    BIAS_FLOW,   /* the streaming velocity of a deforming box */
    BIAS_SLOPE,  /* a given profile */
    BIAS_OUTSIDE /* the whole velocity of the atoms outside a region */
} BiasKind;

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
        return vec3_sub(velocity, slope_at(&bias->slope, bias->position[i]));
    default:
        return bias_counts(bias, i) ? velocity : vec3_of(0, 0, 0);
    }
}

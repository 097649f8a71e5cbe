/* How fast a box is being deformed, and the streaming velocity that goes with that. */
#pragma once

#include "base/triangle.h"
#include "system/atoms.h"
#include "system/box.h"

typedef struct {
    Triangle rate;        /* of the lengths and the tilts, distance / time */
    vec3 corner_velocity; /* of the low corner */
    /* Atoms of this group trade the velocity of one periodic face for that of the other as they
     * are wrapped. It may be 0. */
    GroupMask wrapped;
} Flow;

/* The velocity of the point that keeps its fractional coordinates. */
PHYSICS vec3 flow_velocity(const Flow *flow, const Box *box, vec3 position) {
    return vec3_add(triangle_apply(&flow->rate, box_to_fractional(box, position)),
                    flow->corner_velocity);
}

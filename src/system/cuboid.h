/* A block with its faces along the axes. Whether it holds a point takes no division, so it spares
 * most atoms the way to fractional coordinates. */
#pragma once

#include "system/box.h"

typedef struct {
    vec3 lo, hi;
} Cuboid;

/* One whose points all have fractional coordinates between `low` and `high`, however those are
 * rounded. In a box with much tilt it may be empty. */
static inline Cuboid cuboid_within(const Box *box, vec3 low, vec3 high) {
    const double margin_share = 1e-9;
    Cuboid cuboid = {vec3_of(-INFINITY, -INFINITY, -INFINITY),
                     vec3_of(INFINITY, INFINITY, INFINITY)};
    for (int corner = 0; corner < 8; corner++) {
        vec3 s = vec3_of(corner & 1 ? high.x : low.x, corner & 2 ? high.y : low.y,
                         corner & 4 ? high.z : low.z);
        vec3 point = box_from_fractional(box, s);
        for (int axis = 0; axis < 3; axis++) {
            double margin = margin_share * (fabs(box->lo.at[axis]) + fabs(box->hi.at[axis]));
            double *lo = &cuboid.lo.at[axis], *hi = &cuboid.hi.at[axis], at = point.at[axis];
            if (corner >> axis & 1) /* unlike fmin and fmax, these pass a NaN on */
                *hi = *hi < at - margin ? *hi : at - margin;
            else
                *lo = *lo > at + margin ? *lo : at + margin;
        }
    }
    return cuboid;
}

/* False for a point that is not a number. */
PHYSICS bool cuboid_holds(const Cuboid *cuboid, vec3 point) {
    return point.x > cuboid->lo.x && point.x < cuboid->hi.x && point.y > cuboid->lo.y &&
           point.y < cuboid->hi.y && point.z > cuboid->lo.z && point.z < cuboid->hi.z;
}

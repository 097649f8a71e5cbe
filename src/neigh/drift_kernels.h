/* The pass over the atoms behind drift_measure. */
#pragma once

#include "accel/kernel.h"
#include "neigh/grid.h"

enum { DRIFT_SQUARED, DRIFT_COMPRESSION, DRIFT_SIZE };

typedef struct {
    const Box *box;
    /* At the rebuild, in fractional coordinates: the grid's origin, and its unit along x, y and z.
     */
    vec3 origin, unit[3];
    double unit_length;
    const SpotCluster *spots;
    const vec3 *position;
    float *squared_moves; /* may be NULL */
} DriftArgs;

/* What the grid's unit along an axis has become. It is the same for all atoms. */
PHYSICS vec3 carried_unit(const DriftArgs *a, int axis) {
    return box_span(a->box, a->unit[axis]);
}

/* The most that any length has shrunk, as a share of itself: Gershgorin's bound on the symmetric
 * part of the deformation, which is upper triangular. */
PHYSICS double box_compression(const DriftArgs *a) {
    vec3 x = vec3_scale(1 / a->unit_length, carried_unit(a, 0)),
         y = vec3_scale(1 / a->unit_length, carried_unit(a, 1)),
         z = vec3_scale(1 / a->unit_length, carried_unit(a, 2));
    return 1 - fmin(x.x, fmin(y.y, z.z)) + (fabs(y.x) + fabs(z.x) + fabs(z.y)) / 2;
}

PHYSICS void measure_drift(const DriftArgs *a, int i, double *drift) {
    const SpotCluster *spots = &a->spots[(unsigned)i / CLUSTER_SIZE];
    unsigned member = (unsigned)i % CLUSTER_SIZE;
    double x = spots->x[member], y = spots->y[member], z = spots->z[member];
    vec3 along_x = carried_unit(a, 0), along_y = carried_unit(a, 1), along_z = carried_unit(a, 2);
    vec3 spot = vec3_of(x * along_x.x + y * along_y.x + z * along_z.x,
                        y * along_y.y + z * along_z.y, z * along_z.z);
    vec3 moved = vec3_sub(vec3_sub(a->position[i], box_from_fractional(a->box, a->origin)), spot);
    double squared = vec3_dot(moved, moved);
    raise_to(&drift[DRIFT_SQUARED], isnan(squared) ? INFINITY : squared);
    if (a->squared_moves)
        a->squared_moves[i] = (float)(squared * (1 / (a->unit_length * a->unit_length)));
    if (i == 0)
        raise_to(&drift[DRIFT_COMPRESSION], box_compression(a));
}
MAX_KERNEL(measure_drift, DriftArgs, DRIFT_SIZE)

/* The simulation cell: a parallelepiped with its corner at `lo` and the edges
 *
 *     a = (lx, 0, 0),   b = (xy, ly, 0),   c = (xz, yz, lz),   where (lx, ly, lz) = hi - lo.
 *
 * Fractional coordinates run from 0 to 1 along the edges. */
#pragma once

#include "base/triangle.h"

/* A shrink-wrapped face stays this share of the box's first length clear of the atoms, as in
 * LAMMPS. */
#define SHRINK_CLEARANCE 1e-4

typedef enum {
    BOUNDARY_PERIODIC,      /* p */
    BOUNDARY_FIXED,         /* f */
    BOUNDARY_SHRINK,        /* s */
    BOUNDARY_SHRINK_MINIMUM /* m */
} Boundary;

typedef struct {
    vec3 lo, hi;
    double xy, xz, yz;
    vec3 given_lo, given_hi; /* as first set: an m face stays outside them */
    Boundary boundary[3][2]; /* by axis, then low and high face */
    int dimension;
    bool triclinic;
} Box;

PHYSICS bool box_is_periodic(const Box *box, int axis) {
    return box->boundary[axis][0] == BOUNDARY_PERIODIC;
}

PHYSICS bool box_is_shrink_wrapped(const Box *box) {
    for (int axis = 0; axis < 3; axis++)
        if (box->boundary[axis][0] >= BOUNDARY_SHRINK || box->boundary[axis][1] >= BOUNDARY_SHRINK)
            return true;
    return false;
}

PHYSICS vec3 box_lengths(const Box *box) {
    return vec3_sub(box->hi, box->lo);
}

/* In two dimensions, the area. */
PHYSICS double box_volume(const Box *box) {
    vec3 length = box_lengths(box);
    return length.x * length.y * (box->dimension == 3 ? length.z : 1);
}

/* Its columns are the edges. */
PHYSICS Triangle cell_matrix(const Box *box) {
    vec3 length = box_lengths(box);
    return triangle_of(length.x, length.y, length.z, box->xy, box->xz, box->yz);
}

/* s.x a + s.y b + s.z c */
PHYSICS vec3 box_span(const Box *box, vec3 s) {
    vec3 length = box_lengths(box);
    return vec3_of(length.x * s.x + box->xy * s.y + box->xz * s.z, length.y * s.y + box->yz * s.z,
                   length.z * s.z);
}

/* The inverse of box_span. Its rounding decides whether a site on a tilted face is wrapped. */
PHYSICS vec3 box_unspan(const Box *box, vec3 r) {
    vec3 length = box_lengths(box);
    double z = r.z / length.z, y = (r.y - rounded_product(box->yz, z)) / length.y;
    return vec3_of((r.x - rounded_product(box->xy, y) - rounded_product(box->xz, z)) / length.x, y,
                   z);
}

PHYSICS vec3 box_to_fractional(const Box *box, vec3 position) {
    return box_unspan(box, vec3_sub(position, box->lo));
}

PHYSICS vec3 box_from_fractional(const Box *box, vec3 s) {
    return vec3_add(box_span(box, s), box->lo);
}

PHYSICS vec3 box_unwrap(const Box *box, vec3 position, ivec3 image) {
    return vec3_add(position, box_span(box, vec3_from(image)));
}

/* The periodic image of a separation that is within half a box length along each axis. */
PHYSICS vec3 box_nearest_image(const Box *box, vec3 apart) {
    vec3 length = box_lengths(box);
    if (fabs(apart.z) > length.z / 2 && box_is_periodic(box, 2))
        apart =
            vec3_add_scaled(apart, -rint(apart.z / length.z), vec3_of(box->xz, box->yz, length.z));
    if (fabs(apart.y) > length.y / 2 && box_is_periodic(box, 1))
        apart = vec3_add_scaled(apart, -rint(apart.y / length.y), vec3_of(box->xy, length.y, 0));
    if (fabs(apart.x) > length.x / 2 && box_is_periodic(box, 0))
        apart.x -= rint(apart.x / length.x) * length.x;
    return apart;
}

/* The distances between opposite faces. */
PHYSICS vec3 box_heights(const Box *box) {
    vec3 a = box_span(box, vec3_of(1, 0, 0)), b = box_span(box, vec3_of(0, 1, 0)),
         c = box_span(box, vec3_of(0, 0, 1));
    double volume = a.x * b.y * c.z;
    return vec3_of(volume / vec3_norm(vec3_cross(b, c)), volume / vec3_norm(vec3_cross(c, a)), c.z);
}

/* Brings a position into the box along the periodic axes, and counts the crossings in `image`. A
 * position that is inside keeps its bits. It must be within 2^31 boxes. */
PHYSICS void box_wrap(const Box *box, vec3 *position, ivec3 *image) {
    vec3 s = box_to_fractional(box, *position), crossings = vec3_of(0, 0, 0);
    for (int axis = 0; axis < 3; axis++)
        if (box_is_periodic(box, axis) && !(s.at[axis] >= 0 && s.at[axis] < 1)) {
            crossings.at[axis] = floor(s.at[axis]);
            image->at[axis] += (int)crossings.at[axis];
        }
    *position = vec3_sub(*position, box_span(box, crossings));
}

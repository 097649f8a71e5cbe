/* How a charge is shared among mesh points, and how it feels the field on them: a B-spline of
 * `order` points on each axis. Mesh point 0 is placed so that a stencil begins at its atom's cell.
 */
#pragma once

#include "accel/scalar_sum.h"
#include "comm/mesh.h"
#include "kspace/reduced.h"

enum { STENCIL_LANES = 8 }; /* a vector that holds the longest stencil; spare weights are 0 */

/* Runs `statement` with ORDER a constant, so that the stencil's loops unroll. */
#define WITH_ORDER(order, statement)                                                               \
    switch (order) {                                                                               \
        ORDER_CASE(2, statement)                                                                   \
        ORDER_CASE(3, statement)                                                                   \
        ORDER_CASE(4, statement)                                                                   \
        ORDER_CASE(5, statement)                                                                   \
        ORDER_CASE(6, statement)                                                                   \
        ORDER_CASE(7, statement)                                                                   \
    }
#define ORDER_CASE(value, statement)                                                               \
    case value: {                                                                                  \
        enum { ORDER = (value) };                                                                  \
        statement;                                                                                 \
        break;                                                                                     \
    }

/* For each point of the stencil, a polynomial in the atom's offset from the middle of its cell. */
typedef struct {
    scalar of_power[STENCIL_LANES][STENCIL_LANES]; /* [power][point] */
} Spline;

typedef struct {
    Spline weight, slope;
    int order;
    ivec3 points;
    /* It holds every stencil. Where it is as long as the mesh, stencils wrap around within it. */
    Brick brick;
} Stencil;

PHYSICS scalar spline_at(const Spline *spline, int terms, int point, scalar offset) {
    scalar value = spline->of_power[terms - 1][point];
    UNROLL(8)
    for (int power = terms - 2; power >= 0; power--)
        value = value * offset + spline->of_power[power][point];
    return value;
}

/* Where an atom's stencil begins in the brick, and the atom's offset. */
typedef struct {
    int first[3];
    scalar offset[3];
} Footing;

PHYSICS int stencil_first(const Stencil *stencil, int axis, Fraction s, scalar *offset) {
    int points = stencil->points.at[axis];
    int first = fraction_cell(s, points, offset) - stencil->brick.origin.at[axis];
    first += first < 0 ? points : 0;
    return first == points ? 0 : first;
}

PHYSICS Footing stencil_footing(const Stencil *stencil, const Charge *charge) {
    Footing footing;
    UNROLL(3)
    for (int axis = 0; axis < 3; axis++)
        footing.first[axis] = stencil_first(stencil, axis, charge->s[axis], &footing.offset[axis]);
    return footing;
}

PHYSICS int next_point(int index, int size) {
    return index + 1 == size ? 0 : index + 1;
}

/* The derivative of h[0] cos(2 pi t) + h[1] cos(4 pi t), for |t| <= 1/2. It is a small correction,
 * so a short series will do. */
PHYSICS scalar harmonics_slope(const scalar *h, scalar t) {
    scalar half = (scalar)M_PI * t, square = half * half, sine = 1, cosine = 1;
    UNROLL(8)
    for (int n = 10; n > 0; n -= 2) {
        sine = 1 - square * (scalar)(1.0 / (n * (n + 1))) * sine;
        cosine = 1 - square * (scalar)(1.0 / (n * (n - 1))) * cosine;
    }
    sine *= half;
    return (scalar)(-4 * M_PI) * sine * cosine * (h[0] + 4 * h[1] * (1 - 2 * sine * sine));
}

/* With ad, an atom feels its own charge on the mesh. The first two harmonics of that energy, which
 * `self_energy` gives for each axis, are taken out (Ballenegger, Cerda and Holm, Comput. Phys.
 * Commun. 182, 1919). `gradient` is of the potential, per mesh spacing. */
PHYSICS Triple analytic_slope(const Stencil *stencil, const Footing *footing, scalar q,
                              Triple gradient, const scalar *self_energy) {
    scalar slope[3] = {gradient.x, gradient.y, gradient.z};
    UNROLL(3)
    for (int axis = 0; axis < 3; axis++)
        slope[axis] =
            q * (scalar)stencil->points.at[axis] *
            (slope[axis] - q * harmonics_slope(self_energy + 2 * axis, footing->offset[axis]));
    return triple_of(slope[0], slope[1], slope[2]);
}

/* What spreading and gathering work on. The mesh is the brick, as [x][field][y][z] on a device and
 * [x][y][z][field] on the host. Its fields are the density, or the potential (ad), or the
 * potential's three derivatives d/ds (ik). */
typedef struct {
    Stencil stencil;
    const Charge *charges;
    scalar *mesh;
    ScalarSum *density; /* what per-item kernels and a GPU spread to, in place of the mesh */
    Triple *slopes;
    const double *self_energy; /* NULL for ik */
} StencilArgs;

PHYSICS void fetch_self_energy(const StencilArgs *a, scalar *self_energy) {
    UNROLL(8)
    for (int k = 0; k < SUM_COUNT - SUM_SELF_ENERGY; k++)
        self_energy[k] = (scalar)a->self_energy[k];
}

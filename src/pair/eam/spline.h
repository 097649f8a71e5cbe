/* Reading tabulated functions as piecewise cubics, over `real`. */
#pragma once

#include "accel/real.h"

/* Each function has a piece of four coefficients for each point; see functions_piece. */
typedef struct {
    const scalar *pieces;
    scalar points, steps_per_unit;
} Splines;

/* Where an argument falls: in which piece, a whole number, and how many steps into it. */
typedef struct {
    real piece, t;
} SplinePlace;

typedef struct {
    real value, slope;
} SplineValue;

/* Below 0 the first piece goes on. Past the last point, or where `wanted` is not set, the place is
 * that point. */
PHYSICS SplinePlace spline_place(const Splines *splines, Mask wanted, real argument) {
    real steps = argument * splines->steps_per_unit, last = real_of(splines->points - 1);
    Mask inside = mask_below(wanted, steps, last);
    real piece = real_truncate(real_select(inside, real_max(steps, real_of(0)), last));
    SplinePlace place = {piece, real_keep(inside, steps - piece)};
    return place;
}

PHYSICS SplineValue spline_at(const Splines *splines, real function, SplinePlace place) {
    real c[4], t = place.t;
    real_gather_quads(splines->pieces, function * splines->points + place.piece, c);
    SplineValue result = {c[0] + t * (c[1] + t * (c[2] + t * c[3])),
                          (c[1] + t * (R(2) * c[2] + t * (R(3) * c[3]))) * splines->steps_per_unit};
    return result;
}

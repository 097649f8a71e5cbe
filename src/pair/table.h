/* A tabulated potential. Its range is cut into intervals that are even in r^2, and in each the
 * energy and the force over r are cubics in the fraction of the way through it. */
#pragma once

#include "pair/potential.h"

/* An interval's values in the array of splines: two cubics, each from its constant term up. */
enum { SPLINE_FORCE_OVER_R = 0, SPLINE_ENERGY = 4, SPLINE_VALUES = 8 };

/* In all. Loops index them with floats, which count exactly up to 2^24. */
enum { MOST_TABLE_INTERVALS = 4000000 };

/* Interval 0 of the array is not a number. It serves pairs that are closer than their table starts,
 * so that they stop the run. */
enum { TABLE_START /* r^2 */, TABLE_DENSITY, TABLE_FIRST, TABLE_LAST, table_parameter_count };
enum { table_shared_count = 0, table_needs_root = false };

PHYSICS real table_cubic(const scalar *cubics, real interval, real t) {
    real c[4];
    real_gather_quads(cubics, interval * R((int)SPLINE_VALUES / 4.0), c);
    return ((c[3] * t + c[2]) * t + c[1]) * t + c[0];
}

PHYSICS PairTerm table(Distance d, const real *p, const scalar *splines) {
    real place = (d.squared - p[TABLE_START]) * p[TABLE_DENSITY];
    real whole = real_truncate(real_min(real_max(place, real_of(0)), p[TABLE_LAST]));
    real interval = real_select(real_below(place, real_of(0)), real_of(0), p[TABLE_FIRST] + whole);
    PairTerm term = {.energy = table_cubic(splines + SPLINE_ENERGY, interval, place - whole),
                     .force_over_r =
                         table_cubic(splines + SPLINE_FORCE_OVER_R, interval, place - whole)};
    return term;
}

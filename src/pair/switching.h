/* CHARMM's switching function: S = 1 - 3 t^2 + 2 t^3, where t is linear in r^2, and runs from 0 at
 * the inner cutoff to 1 at the outer one. Further in, S is 1. */
#pragma once

#include "pair/potential.h"

enum { SWITCH_SCALE, SWITCH_OFFSET, SWITCH_VALUES }; /* t = scale r^2 - offset */

/* S as an energy, and its force. */
PHYSICS PairTerm switching(Distance d, const real *p) {
    real t = real_max(d.squared * p[SWITCH_SCALE] - p[SWITCH_OFFSET], real_of(0)), t2 = t * t;
    PairTerm term = {.energy = R(1) + t2 * (R(2) * t - R(3)),
                     .force_over_r = (t - t2) * (R(12) * p[SWITCH_SCALE])};
    return term;
}

#ifdef PAIR_SETUP
static inline void switching_derive(double inner, double outer, double *p) {
    p[SWITCH_SCALE] = 1 / (outer * outer - inner * inner);
    p[SWITCH_OFFSET] = inner * inner * p[SWITCH_SCALE];
}
#endif

/* Morse: E = D0 (exp(-2 alpha (r - r0)) - 2 exp(-alpha (r - r0))). */
#pragma once

#include "pair/potential.h"

enum { WELL_DEPTH, WELL_ALPHA, WELL_R0, morse_well_parameter_count };
enum { morse_well_shared_count = 0, morse_well_needs_root = true };

PHYSICS PairTerm morse_well(Distance d, const real *p) {
    real decay = real_exp(p[WELL_ALPHA] * (p[WELL_R0] - d.r)), scaled = p[WELL_DEPTH] * decay;
    PairTerm term = {.energy = scaled * (decay - R(2)),
                     .force_over_r = R(2) * p[WELL_ALPHA] * scaled * (decay - R(1)) * d.inverse};
    return term;
}

#ifdef PAIR_SETUP
static void morse_well_derive(const double *c, const PairScales *scales, double *p) {
    p[WELL_DEPTH] = c[WELL_DEPTH] / scales->energy;
    p[WELL_ALPHA] = c[WELL_ALPHA] * scales->length;
    p[WELL_R0] = c[WELL_R0] / scales->length;
}

static const Potential morse_well_potential = {
    .coefficients = {{"D0", FIELD_NUMBER, COEFFICIENT(WELL_DEPTH)},
                     {"alpha", FIELD_NUMBER, COEFFICIENT(WELL_ALPHA)},
                     {"r0", FIELD_NUMBER, COEFFICIENT(WELL_R0)}},
    .coefficient_count = 3,
    .derive = morse_well_derive};
#endif

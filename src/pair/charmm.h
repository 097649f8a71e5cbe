/* CHARMM's Lennard-Jones, whose energy is switched off between an inner and an outer cutoff:
 * E = S(r) (c12 / r^12 - c6 / r^6). Brooks et al., J. Comput. Chem. 4, 187 (1983). */
#pragma once

#include "pair/lj.h"
#include "pair/switching.h"

enum {
    CHARMM_SWITCH = lj_parameter_count,
    charmm_parameter_count = CHARMM_SWITCH + SWITCH_VALUES,
    charmm_shared_count = SWITCH_VALUES,
    charmm_needs_root = false
};

PHYSICS PairTerm charmm(Distance d, const real *p) {
    PairTerm plain = lj(d, p), s = switching(d, p + CHARMM_SWITCH);
    PairTerm term = {.energy = plain.energy * s.energy,
                     .force_over_r = plain.force_over_r * s.energy + plain.energy * s.force_over_r};
    return term;
}

#ifdef PAIR_SETUP
/* The second epsilon and sigma are for the ends of dihedrals. */
enum { CHARMM_ONE_FOUR = 2 };

static void charmm_complete(double *c) {
    c[CHARMM_ONE_FOUR + LJ_EPSILON] = c[LJ_EPSILON];
    c[CHARMM_ONE_FOUR + LJ_SIGMA] = c[LJ_SIGMA];
}

static void charmm_derive(const double *c, const PairScales *scales, double *p) {
    lj_derive(c, scales, p);
    switching_derive(scales->inner_cutoff, scales->cutoff, p + CHARMM_SWITCH);
}

static void charmm_mix(const double *a, const double *b, MixRule rule, double *mixed) {
    lj_mix(a, b, rule, mixed);
    lj_mix(a + CHARMM_ONE_FOUR, b + CHARMM_ONE_FOUR, rule, mixed + CHARMM_ONE_FOUR);
}

#define CHARMM_SETTINGS                                                                            \
    .coefficients = {{"epsilon", FIELD_NUMBER, COEFFICIENT(LJ_EPSILON)},                           \
                     {"sigma", FIELD_NON_NEGATIVE, COEFFICIENT(LJ_SIGMA)},                         \
                     {"epsilon_14", FIELD_NUMBER, COEFFICIENT(CHARMM_ONE_FOUR + LJ_EPSILON)},      \
                     {"sigma_14", FIELD_NON_NEGATIVE, COEFFICIENT(CHARMM_ONE_FOUR + LJ_SIGMA)}},   \
    .coefficient_count = 4, .optional_count = 2, .complete = charmm_complete,                      \
    .has_inner_cutoff = true, .mix = charmm_mix, .usual_mix = MIX_ARITHMETIC

static const Potential charmm_potential = {CHARMM_SETTINGS, .derive = charmm_derive};
#endif

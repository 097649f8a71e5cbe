/* 9-6 Lennard-Jones, of COMPASS: E = epsilon (2 (sigma / r)^9 - 3 (sigma / r)^6)
 * = c9 / r^9 - c6 / r^6. Sun, J. Phys. Chem. B 102, 7338 (1998). */
#pragma once

#include "pair/lj.h"

enum { CLASS2_C6, CLASS2_C9, class2_parameter_count };
enum { class2_shared_count = 0, class2_needs_root = true };

PHYSICS PairTerm class2(Distance d, const real *p) {
    real inverse_r3 = d.inverse * d.inverse_squared, inverse_r6 = inverse_r3 * inverse_r3;
    real repulsion = p[CLASS2_C9] * inverse_r3, attraction = p[CLASS2_C6];
    PairTerm term = {.energy = (repulsion - attraction) * inverse_r6,
                     .force_over_r = (R(1.5) * repulsion - attraction) * inverse_r6 *
                                     (R(6) * d.inverse_squared)};
    return term;
}

#ifdef PAIR_SETUP
static void class2_derive(const double *c, const PairScales *scales, double *p) {
    double epsilon = c[LJ_EPSILON] / scales->energy, sigma = c[LJ_SIGMA] / scales->length;
    p[CLASS2_C6] = 3 * epsilon * pow(sigma, 6);
    p[CLASS2_C9] = 2 * epsilon * pow(sigma, 9);
}

/* The script's rule mixes only the cutoffs. */
static void class2_mix(const double *a, const double *b, MixRule rule, double *mixed) {
    (void)rule;
    lj_mix(a, b, MIX_SIXTH_POWER, mixed);
}

static double class2_tail(const double *p, double cutoff) {
    return p[CLASS2_C9] / (6 * pow(cutoff, 6)) - p[CLASS2_C6] / (3 * pow(cutoff, 3));
}

static const Potential class2_potential = {
    .coefficients = {{"epsilon", FIELD_NUMBER, COEFFICIENT(LJ_EPSILON)},
                     {"sigma", FIELD_NON_NEGATIVE, COEFFICIENT(LJ_SIGMA)}},
    .coefficient_count = 2,
    .derive = class2_derive,
    .mix = class2_mix,
    .tail = class2_tail};
#endif

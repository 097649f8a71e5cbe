/* 12-6 Lennard-Jones: E = 4 epsilon ((sigma / r)^12 - (sigma / r)^6) = c12 / r^12 - c6 / r^6. */
#pragma once

#include "pair/potential.h"

enum { LJ_6_C6, LJ_12_C12, lj_parameter_count };
enum { lj_shared_count = 0, lj_needs_root = false };

PHYSICS PairTerm lj(Distance d, const real *p) {
    real inverse_r4 = d.inverse_squared * d.inverse_squared;
    real inverse_r6 = inverse_r4 * d.inverse_squared, inverse_r8 = inverse_r4 * inverse_r4;
    real repulsion = p[LJ_12_C12] * inverse_r6, attraction = p[LJ_6_C6];
    PairTerm term = {.energy = (R(0.5) * repulsion - attraction) * (R(1.0 / 6) * inverse_r6),
                     .force_over_r = (repulsion - attraction) * inverse_r8};
    return term;
}

#ifdef PAIR_SETUP
enum { LJ_EPSILON, LJ_SIGMA };

static void lj_derive(const double *c, const PairScales *scales, double *p) {
    double sigma6 = pow(c[LJ_SIGMA] / scales->length, 6);
    p[LJ_6_C6] = 24 * c[LJ_EPSILON] / scales->energy * sigma6;
    p[LJ_12_C12] = 2 * p[LJ_6_C6] * sigma6;
}

static void lj_mix(const double *a, const double *b, MixRule rule, double *mixed) {
    mixed[LJ_EPSILON] = mix_energies(a[LJ_EPSILON], b[LJ_EPSILON], a[LJ_SIGMA], b[LJ_SIGMA], rule);
    mixed[LJ_SIGMA] = mix_lengths(a[LJ_SIGMA], b[LJ_SIGMA], rule);
}

static double lj_tail(const double *p, double cutoff) {
    return p[LJ_12_C12] / 12 / (9 * pow(cutoff, 9)) - p[LJ_6_C6] / 6 / (3 * pow(cutoff, 3));
}

static const Potential lj_potential = {
    .coefficients = {{"epsilon", FIELD_NUMBER, COEFFICIENT(LJ_EPSILON)},
                     {"sigma", FIELD_NON_NEGATIVE, COEFFICIENT(LJ_SIGMA)}},
    .coefficient_count = 2,
    .derive = lj_derive,
    .mix = lj_mix,
    .tail = lj_tail};
#endif

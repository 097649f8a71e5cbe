/* Buckingham: E = A exp(-r / rho) - C / r^6. */
#pragma once

#include "pair/potential.h"

enum { BUCK_A, BUCK_DECAY /* 1 / rho */, BUCK_C, buck_parameter_count };
enum { buck_shared_count = 0, buck_needs_root = true };

PHYSICS PairTerm buck(Distance d, const real *p) {
    real repulsion = p[BUCK_A] * real_exp(-d.r * p[BUCK_DECAY]);
    real attraction = p[BUCK_C] * d.inverse_squared * d.inverse_squared * d.inverse_squared;
    PairTerm term = {.energy = repulsion - attraction,
                     .force_over_r = repulsion * p[BUCK_DECAY] * d.inverse -
                                     R(6) * attraction * d.inverse_squared};
    return term;
}

#ifdef PAIR_SETUP
enum { BUCK_GIVEN_A, BUCK_GIVEN_RHO, BUCK_GIVEN_C };

static void buck_derive(const double *c, const PairScales *scales, double *p) {
    p[BUCK_A] = c[BUCK_GIVEN_A] / scales->energy;
    p[BUCK_DECAY] = scales->length / c[BUCK_GIVEN_RHO];
    p[BUCK_C] = c[BUCK_GIVEN_C] / scales->energy / pow(scales->length, 6);
}

static double buck_tail(const double *p, double cutoff) {
    double rho = 1 / p[BUCK_DECAY];
    return p[BUCK_A] * exp(-cutoff / rho) * rho * (cutoff * cutoff + 2 * rho * (cutoff + rho)) -
           p[BUCK_C] / (3 * pow(cutoff, 3));
}

static const Potential buck_potential = {
    .coefficients = {{"A", FIELD_NUMBER, COEFFICIENT(BUCK_GIVEN_A)},
                     {"rho", FIELD_POSITIVE, COEFFICIENT(BUCK_GIVEN_RHO)},
                     {"C", FIELD_NUMBER, COEFFICIENT(BUCK_GIVEN_C)}},
    .coefficient_count = 3,
    .derive = buck_derive,
    .tail = buck_tail};
#endif

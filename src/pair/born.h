/* Born-Mayer-Huggins, as Tosi and Fumi use it: E = A exp((sigma - r) / rho) - C / r^6 + D / r^8. */
#pragma once

#include "pair/potential.h"

/* Sigma stays in the exponent, since A exp(sigma / rho) can overflow a float. */
enum { BORN_A, BORN_DECAY /* 1 / rho */, BORN_SIGMA, BORN_C, BORN_D, born_parameter_count };
enum { born_shared_count = 0, born_needs_root = true };

PHYSICS PairTerm born(Distance d, const real *p) {
    real inverse_r6 = d.inverse_squared * d.inverse_squared * d.inverse_squared;
    real repulsion = p[BORN_A] * real_exp((p[BORN_SIGMA] - d.r) * p[BORN_DECAY]);
    real dipole = p[BORN_C] * inverse_r6, quadrupole = p[BORN_D] * inverse_r6 * d.inverse_squared;
    PairTerm term = {.energy = repulsion - dipole + quadrupole,
                     .force_over_r = repulsion * p[BORN_DECAY] * d.inverse +
                                     (R(8) * quadrupole - R(6) * dipole) * d.inverse_squared};
    return term;
}

#ifdef PAIR_SETUP
enum { BORN_GIVEN_RHO = BORN_DECAY }; /* the other coefficients are in their parameters' places */

static void born_derive(const double *c, const PairScales *scales, double *p) {
    p[BORN_A] = c[BORN_A] / scales->energy;
    p[BORN_DECAY] = scales->length / c[BORN_GIVEN_RHO];
    p[BORN_SIGMA] = c[BORN_SIGMA] / scales->length;
    p[BORN_C] = c[BORN_C] / scales->energy / pow(scales->length, 6);
    p[BORN_D] = c[BORN_D] / scales->energy / pow(scales->length, 8);
}

static double born_tail(const double *p, double cutoff) {
    double rho = 1 / p[BORN_DECAY], repulsion = p[BORN_A] * exp((p[BORN_SIGMA] - cutoff) / rho);
    return repulsion * rho * (cutoff * cutoff + 2 * rho * (cutoff + rho)) -
           p[BORN_C] / (3 * pow(cutoff, 3)) + p[BORN_D] / (5 * pow(cutoff, 5));
}

static const Potential born_potential = {
    .coefficients = {{"A", FIELD_NUMBER, COEFFICIENT(BORN_A)},
                     {"rho", FIELD_POSITIVE, COEFFICIENT(BORN_GIVEN_RHO)},
                     {"sigma", FIELD_NUMBER, COEFFICIENT(BORN_SIGMA)},
                     {"C", FIELD_NUMBER, COEFFICIENT(BORN_C)},
                     {"D", FIELD_NUMBER, COEFFICIENT(BORN_D)}},
    .coefficient_count = 5,
    .derive = born_derive,
    .tail = born_tail};
#endif

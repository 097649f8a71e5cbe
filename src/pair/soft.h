/* A soft bump, which pushes overlapping atoms apart: E = A (1 + cos(k r)), with k = pi / cutoff. */
#pragma once

#include "pair/potential.h"

enum { SOFT_A, SOFT_K_SQUARED, soft_parameter_count };
enum { soft_shared_count = 0, soft_needs_root = false };

/* The Taylor series in x^2 of cos(x) for order 0, and of sin(x) / x for order 1, for x up to pi. */
PHYSICS real trigonometric_series(real x_squared, int order) {
    enum { TERMS = SCALAR_IS_FLOAT ? 9 : 14 };
    real series = real_of(1);
    UNROLL(16)
    for (int k = TERMS; k >= 1; k--)
        series = R(1) - x_squared * R(1.0 / ((2 * k + order) * (2 * k + order - 1))) * series;
    return series;
}

/* It has no 1 / r, so two atoms may coincide. */
PHYSICS PairTerm soft(Distance d, const real *p) {
    real x_squared = p[SOFT_K_SQUARED] * d.squared;
    PairTerm term = {.energy = p[SOFT_A] * (R(1) + trigonometric_series(x_squared, 0)),
                     .force_over_r =
                         p[SOFT_A] * p[SOFT_K_SQUARED] * trigonometric_series(x_squared, 1)};
    return term;
}

#ifdef PAIR_SETUP
static void soft_derive(const double *c, const PairScales *scales, double *p) {
    p[SOFT_A] = c[SOFT_A] / scales->energy;
    p[SOFT_K_SQUARED] = pow(M_PI / scales->cutoff, 2);
}

static void soft_mix(const double *a, const double *b, MixRule rule, double *mixed) {
    (void)rule;
    mixed[SOFT_A] = sqrt(a[SOFT_A] * b[SOFT_A]);
}

static const Potential soft_potential = {.coefficients = {{"A", FIELD_NUMBER, COEFFICIENT(SOFT_A)}},
                                         .coefficient_count = 1,
                                         .derive = soft_derive,
                                         .mix = soft_mix};
#endif

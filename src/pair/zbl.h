/* The screened repulsion of two nuclei; Ziegler, Biersack and Littmark, "The Stopping and Range of
 * Ions in Matter" (1985):
 *
 *   E = Z_i Z_j e^2 phi(r / a) / r + A t^3 / 3 + B t^4 / 4 + C,
 *
 * where phi is a sum of four exponentials, and t is how far r is beyond the inner cutoff. A, B and
 * C bring the energy and two derivatives to zero at the outer cutoff. */
#pragma once

#include "pair/potential.h"

enum { ZBL_CHARGES, ZBL_DECAY /* 1 / a */, ZBL_A, ZBL_B, ZBL_C, ZBL_INNER, zbl_parameter_count };
enum { zbl_shared_count = 1, zbl_needs_root = true };

/* phi(r / a), and its first and second derivatives by r. */
PHYSICS void zbl_screening(real r, real decay, real *phi) {
    const scalar weight[] = {R(0.18175), R(0.50986), R(0.28022), R(0.02817)};
    const scalar exponent[] = {R(-3.19980), R(-0.94229), R(-0.40290), R(-0.20162)};
    phi[0] = phi[1] = phi[2] = real_of(0);
    UNROLL(4)
    for (int k = 0; k < 4; k++) {
        real rate = exponent[k] * decay, term = weight[k] * real_exp(rate * r);
        phi[0] += term;
        phi[1] += term * rate;
        phi[2] += term * rate * rate;
    }
}

PHYSICS PairTerm zbl(Distance d, const real *p) {
    real phi[3];
    zbl_screening(d.r, p[ZBL_DECAY], phi);
    real bare = p[ZBL_CHARGES] * d.inverse, t = real_max(d.r - p[ZBL_INNER], real_of(0));
    real slope = bare * (phi[1] - phi[0] * d.inverse) + t * t * (p[ZBL_A] + t * p[ZBL_B]);
    PairTerm term = {.energy = bare * phi[0] + p[ZBL_C] +
                               t * t * t * (R(1.0 / 3) * p[ZBL_A] + R(0.25) * t * p[ZBL_B]),
                     .force_over_r = -slope * d.inverse};
    return term;
}

#ifdef PAIR_SETUP
enum { ZBL_FIRST_Z, ZBL_SECOND_Z };

static void zbl_derive_switch(double cutoff, double *p) {
    double phi[3], bare = p[ZBL_CHARGES] / cutoff, width = cutoff - p[ZBL_INNER];
    zbl_screening(cutoff, p[ZBL_DECAY], phi);
    double slope = bare * (phi[1] - phi[0] / cutoff);
    double curvature = bare * phi[2] - 2 * slope / cutoff;
    p[ZBL_A] = (width * curvature - 3 * slope) / pow(width, 2);
    p[ZBL_B] = (2 * slope - width * curvature) / pow(width, 3);
    p[ZBL_C] = width * (slope / 2 - width * curvature / 12) - bare * phi[0];
}

static void zbl_derive(const double *c, const PairScales *scales, double *p) {
    const double screening_length = 0.46850, screening_power = 0.23; /* the first in Angstrom */
    const Units *units = scales->script_units;
    p[ZBL_CHARGES] = c[ZBL_FIRST_Z] * c[ZBL_SECOND_Z] * pow(units->unit_charge, 2) *
                     units->coulomb / (scales->energy * scales->length);
    p[ZBL_DECAY] = (pow(c[ZBL_FIRST_Z], screening_power) + pow(c[ZBL_SECOND_Z], screening_power)) *
                   scales->length / (screening_length * units->angstrom);
    p[ZBL_INNER] = scales->inner_cutoff;
    zbl_derive_switch(scales->cutoff, p);
}

static void zbl_mix(const double *a, const double *b, MixRule rule, double *mixed) {
    (void)rule;
    mixed[ZBL_FIRST_Z] = a[ZBL_FIRST_Z];
    mixed[ZBL_SECOND_Z] = b[ZBL_FIRST_Z];
}

static const Potential zbl_potential = {
    .coefficients = {{"the first atomic number", FIELD_NON_NEGATIVE, COEFFICIENT(ZBL_FIRST_Z)},
                     {"the second atomic number", FIELD_NON_NEGATIVE, COEFFICIENT(ZBL_SECOND_Z)}},
    .coefficient_count = 2,
    .has_inner_cutoff = true,
    .derive = zbl_derive,
    .mix = zbl_mix};
#endif

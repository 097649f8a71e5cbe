/* CHARMM's force-switched Lennard-Jones; Steinbach and Brooks, J. Comput. Chem. 15, 667 (1994).
 * With cutoffs a < b, each power r^-2n of the energy becomes
 *
 *   r^-2n - (a b)^-n                          within a,
 *   (r^-n - b^-n)^2 / (1 - (a / b)^n)         from there to b.
 *
 * The force is as LAMMPS has it: the plain one times S(r), which is close to that energy's gradient
 * but not equal to it. */
#pragma once

#include "pair/charmm.h"

enum { FSW_OFFSET /* (a b)^-n */, FSW_EDGE /* b^-n */, FSW_WEIGHT, FSW_VALUES };

enum {
    FSW_INNER_SQUARED = charmm_parameter_count,
    FSW_ATTRACTION,
    FSW_REPULSION = FSW_ATTRACTION + FSW_VALUES,
    charmmfsw_parameter_count = FSW_REPULSION + FSW_VALUES,
    charmmfsw_shared_count = charmmfsw_parameter_count - lj_parameter_count,
    charmmfsw_needs_root = true
};

/* `power` is r^-n. */
PHYSICS real force_switched_power(Mask within_inner, real power, const real *p) {
    real excess = power - p[FSW_EDGE];
    return real_select(within_inner, power * power - p[FSW_OFFSET],
                       p[FSW_WEIGHT] * excess * excess);
}

PHYSICS PairTerm charmmfsw(Distance d, const real *p) {
    Mask within = real_below(d.squared, p[FSW_INNER_SQUARED]);
    real inverse_r3 = d.inverse * d.inverse_squared;
    real repulsion = force_switched_power(within, inverse_r3 * inverse_r3, p + FSW_REPULSION);
    real attraction = force_switched_power(within, inverse_r3, p + FSW_ATTRACTION);
    PairTerm term = {
        .energy = p[LJ_12_C12] * R(1.0 / 12) * repulsion - p[LJ_6_C6] * R(1.0 / 6) * attraction,
        .force_over_r = lj(d, p).force_over_r * switching(d, p + CHARMM_SWITCH).energy};
    return term;
}

#ifdef PAIR_SETUP
static void derive_switched_power(double inner, double outer, int n, double *p) {
    p[FSW_OFFSET] = pow(inner * outer, -n);
    p[FSW_EDGE] = pow(outer, -n);
    p[FSW_WEIGHT] = 1 / (1 - pow(inner / outer, n));
}

static void charmmfsw_derive(const double *c, const PairScales *scales, double *p) {
    charmm_derive(c, scales, p);
    p[FSW_INNER_SQUARED] = scales->inner_cutoff * scales->inner_cutoff;
    derive_switched_power(scales->inner_cutoff, scales->cutoff, 3, p + FSW_ATTRACTION);
    derive_switched_power(scales->inner_cutoff, scales->cutoff, 6, p + FSW_REPULSION);
}

static const Potential charmmfsw_potential = {CHARMM_SETTINGS, .derive = charmmfsw_derive,
                                              .has_charmm_constant = true};
#endif

/* E = -K R0^2 ln(1 - (r / R0)^2) / 2, plus a Lennard-Jones term that is cut at its minimum and
 * shifted to 0 there. Kremer and Grest, J. Chem. Phys. 92, 5057 (1990). */
#pragma once

#include "bonded/potential.h"

/* As in LAMMPS, 1 - (r / R0)^2 counts as at least the first, and a run stops at the second, which
 * is at r = 2 R0. */
#define FENE_LEAST_SLACK 0.1
#define FENE_BREAKING_SLACK (-3.0)
#define FENE_CORE_RADIUS 1.122462048309373 /* 2^(1/6), in sigma */

typedef struct {
    double k, r0, epsilon, sigma;
} BondFene;

PHYSICS BondSlopes bond_fene(const BondFene *c, const BondShape *bond) {
    double slack = 1 - bond->r * bond->r / (c->r0 * c->r0);
    BondState state = BOND_SOUND;
    if (slack < FENE_LEAST_SLACK) {
        state = slack <= FENE_BREAKING_SLACK ? BOND_BROKEN : BOND_STRAINED;
        slack = FENE_LEAST_SLACK;
    }
    BondSlopes slopes = {.energy = -0.5 * c->k * c->r0 * c->r0 * log(slack),
                         .r = c->k * bond->r / slack,
                         .state = state};
    if (bond->r < FENE_CORE_RADIUS * c->sigma) {
        double ratio = c->sigma / bond->r, cube = ratio * ratio * ratio, sixth = cube * cube;
        slopes.energy += c->epsilon * (4 * sixth * (sixth - 1) + 1);
        slopes.r -= 24 * c->epsilon * sixth * (2 * sixth - 1) * bond->inverse;
    }
    return slopes;
}

#ifdef BONDED_SETUP
static const BondedPotential bond_fene_potential = {
    .sets = {{.fields = {{"K", FIELD_NUMBER, AT(BondFene, k)},
                         {"R0", FIELD_POSITIVE, AT(BondFene, r0)},
                         {"epsilon", FIELD_NUMBER, AT(BondFene, epsilon)},
                         {"sigma", FIELD_NON_NEGATIVE, AT(BondFene, sigma)}}}},
    .can_break = true};
#endif

/* E = K (r - r0)^2 */
#pragma once

#include "bonded/potential.h"

typedef struct {
    double k, r0;
} BondHarmonic;

PHYSICS BondSlopes bond_harmonic(const BondHarmonic *c, const BondShape *bond) {
    Curve stretch = spring(c->k, bond->r - c->r0);
    BondSlopes slopes = {.energy = stretch.value, .r = stretch.slope};
    return slopes;
}

#ifdef BONDED_SETUP
static const BondedPotential bond_harmonic_potential = {
    .sets = {{.fields = {{"K", FIELD_NUMBER, AT(BondHarmonic, k)},
                         {"r0", FIELD_NUMBER, AT(BondHarmonic, r0)}}}},
    .equilibrium = "r0"};
#endif

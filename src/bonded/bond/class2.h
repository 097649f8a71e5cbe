/* E = K2 (r - r0)^2 + K3 (r - r0)^3 + K4 (r - r0)^4. Sun, J. Phys. Chem. B 102, 7338 (1998). */
#pragma once

#include "bonded/potential.h"

typedef struct {
    double r0, k[3];
} BondClass2;

PHYSICS BondSlopes bond_class2(const BondClass2 *c, const BondShape *bond) {
    Curve stretch = quartic(c->k, bond->r - c->r0);
    BondSlopes slopes = {.energy = stretch.value, .r = stretch.slope};
    return slopes;
}

#ifdef BONDED_SETUP
static const BondedPotential bond_class2_potential = {
    .sets = {{.fields = {{"r0", FIELD_NUMBER, AT(BondClass2, r0)},
                         {"K2, K3 or K4", FIELD_NUMBER, AT(BondClass2, k), .repeat = 3}}}},
    .equilibrium = "r0"};
#endif

/* E = D [1 - exp(-alpha (r - r0))]^2 */
#pragma once

#include "bonded/potential.h"

typedef struct {
    double depth, alpha, r0;
} BondMorse;

PHYSICS BondSlopes bond_morse(const BondMorse *c, const BondShape *bond) {
    double decay = exp(-c->alpha * (bond->r - c->r0));
    Curve well = spring(c->depth, 1 - decay);
    BondSlopes slopes = {.energy = well.value, .r = well.slope * c->alpha * decay};
    return slopes;
}

#ifdef BONDED_SETUP
static const BondedPotential bond_morse_potential = {
    .sets = {{.fields = {{"D", FIELD_NUMBER, AT(BondMorse, depth)},
                         {"alpha", FIELD_NUMBER, AT(BondMorse, alpha)},
                         {"r0", FIELD_NUMBER, AT(BondMorse, r0)}}}},
    .equilibrium = "r0"};
#endif

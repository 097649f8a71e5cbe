/* E = A1 + A2 cos phi + A3 cos^2 phi + A4 cos^3 phi + A5 cos^4 phi */
#pragma once

#include "bonded/potential.h"

typedef struct {
    double a[5];
} DihedralMultiHarmonic;

PHYSICS DihedralSlopes dihedral_multi_harmonic(const DihedralMultiHarmonic *c,
                                               const DihedralShape *dihedral) {
    Turn phi = dihedral->twist.phi;
    Curve higher = quartic(&c->a[2], phi.cosine);
    DihedralSlopes slopes = {.energy = c->a[0] + c->a[1] * phi.cosine + higher.value,
                             .phi = -(c->a[1] + higher.slope) * phi.sine};
    return slopes;
}

#ifdef BONDED_SETUP
static const BondedPotential dihedral_multi_harmonic_potential = {
    .sets = {{.fields = {
                  {"one of A1 to A5", FIELD_NUMBER, AT(DihedralMultiHarmonic, a), .repeat = 5}}}}};
#endif

/* 2 E = K1 (1 + cos phi) + K2 (1 - cos 2 phi) + K3 (1 + cos 3 phi) + K4 (1 - cos 4 phi) */
#pragma once

#include "bonded/potential.h"

typedef struct {
    double k[4];
} DihedralOpls;

PHYSICS DihedralSlopes dihedral_opls(const DihedralOpls *c, const DihedralShape *dihedral) {
    Turn phi = dihedral->twist.phi;
    Turn twice = {2 * phi.cosine * phi.cosine - 1, 2 * phi.sine * phi.cosine};
    Turn thrice = turn_add(twice, phi), fourfold = turn_add(twice, twice);
    DihedralSlopes slopes = {
        .energy = 0.5 * (c->k[0] * (1 + phi.cosine) + c->k[1] * (1 - twice.cosine) +
                         c->k[2] * (1 + thrice.cosine) + c->k[3] * (1 - fourfold.cosine)),
        .phi = 0.5 * (-c->k[0] * phi.sine + 2 * c->k[1] * twice.sine - 3 * c->k[2] * thrice.sine +
                      4 * c->k[3] * fourfold.sine)};
    return slopes;
}

#ifdef BONDED_SETUP
static const BondedPotential dihedral_opls_potential = {
    .sets = {{.fields = {{"K1, K2, K3 or K4", FIELD_NUMBER, AT(DihedralOpls, k), .repeat = 4}}}}};
#endif

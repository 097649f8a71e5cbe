/* E = K (1 + d cos n phi), where d is 1 or -1. */
#pragma once

#include "bonded/potential.h"

typedef Wave DihedralHarmonic;

PHYSICS DihedralSlopes dihedral_harmonic(const DihedralHarmonic *c, const DihedralShape *dihedral) {
    Curve twist = wave_at(c, dihedral->twist.phi);
    DihedralSlopes slopes = {.energy = twist.value, .phi = twist.slope};
    return slopes;
}

#ifdef BONDED_SETUP
static bool read_harmonic_sign(Words *words, void *phase) {
    int sign = 0;
    TRY(words_int(words, "d", -1, 1, &sign));
    *(Turn *)phase = (Turn){sign, 0};
    return sign != 0 || FAIL("d must be 1 or -1, not 0");
}

static const BondedPotential dihedral_harmonic_potential = {
    .sets = {{.fields = {{"K", FIELD_NUMBER, AT(Wave, k)},
                         {"d", FIELD_CUSTOM, AT(Wave, phase), .parse = read_harmonic_sign},
                         {"n", MULTIPLICITY(Wave, n)}}}}};
#endif

/* E = K (1 + d cos n phi), where d is 1 or -1. */
#pragma once

#include "bonded/potential.h"

typedef Wave ImproperCvff;

PHYSICS ImproperSlopes improper_cvff(const ImproperCvff *c, const ImproperShape *improper) {
    Curve twist = wave_at(c, improper->twist.phi);
    ImproperSlopes slopes = {.energy = twist.value, .phi = twist.slope};
    return slopes;
}

#ifdef BONDED_SETUP
/* Converters write d = 0 for a type that they leave unused. LAMMPS takes it as 1. */
static bool read_cvff_sign(Words *words, void *phase) {
    int sign = 0;
    TRY(words_int(words, "d", -1, 1, &sign));
    *(Turn *)phase = (Turn){sign < 0 ? -1 : 1, 0};
    return true;
}

static const BondedPotential improper_cvff_potential = {
    .sets = {{.fields = {{"K", FIELD_NUMBER, AT(Wave, k)},
                         {"d", FIELD_CUSTOM, AT(Wave, phase), .parse = read_cvff_sign},
                         {"n", MULTIPLICITY(Wave, n)}}}}};
#endif

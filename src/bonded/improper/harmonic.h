/* E = K (chi - chi0)^2, where chi = |phi| is the angle between the planes ijk and jkl. */
#pragma once

#include "bonded/potential.h"

typedef struct {
    double k, chi0;
} ImproperHarmonic;

PHYSICS ImproperSlopes improper_harmonic(const ImproperHarmonic *c, const ImproperShape *improper) {
    Turn phi = improper->twist.phi;
    Curve twist = spring(c->k, acos(clamp_to_unit(phi.cosine)) - c->chi0);
    ImproperSlopes slopes = {.energy = twist.value,
                             .phi = twist.slope * over_sine(phi.sine, fabs(phi.sine))};
    return slopes;
}

#ifdef BONDED_SETUP
static const BondedPotential improper_harmonic_potential = {
    .sets = {{.fields = {{"K", FIELD_NUMBER, AT(ImproperHarmonic, k)},
                         {"chi0", DEGREES(ImproperHarmonic, chi0)}}}}};
#endif

/* E = K (theta - theta0)^2 */
#pragma once

#include "bonded/potential.h"

typedef struct {
    double k, theta0;
} AngleHarmonic;

PHYSICS AngleSlopes angle_harmonic(const AngleHarmonic *c, const AngleShape *angle) {
    Curve bend = spring(c->k, bend_angle(&angle->bend) - c->theta0);
    AngleSlopes slopes = {.energy = bend.value, .theta = bend.slope};
    return slopes;
}

#ifdef BONDED_SETUP
static const BondedPotential angle_harmonic_potential = {
    .sets = {{.fields = {{"K", FIELD_NUMBER, AT(AngleHarmonic, k)},
                         {"theta0", DEGREES(AngleHarmonic, theta0)}}}},
    .equilibrium = "theta0"};
#endif

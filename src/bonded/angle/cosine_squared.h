/* E = K (cos theta - cos theta0)^2 */
#pragma once

#include "bonded/potential.h"

typedef struct {
    double k, theta0;
} AngleCosineSquared;

PHYSICS AngleSlopes angle_cosine_squared(const AngleCosineSquared *c, const AngleShape *angle) {
    Curve bend = spring(c->k, angle->bend.cosine - cos(c->theta0));
    AngleSlopes slopes = {.energy = bend.value, .cosine = bend.slope};
    return slopes;
}

#ifdef BONDED_SETUP
static const BondedPotential angle_cosine_squared_potential = {
    .sets = {{.fields = {{"K", FIELD_NUMBER, AT(AngleCosineSquared, k)},
                         {"theta0", DEGREES(AngleCosineSquared, theta0)}}}},
    .equilibrium = "theta0"};
#endif

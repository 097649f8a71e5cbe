/* E = K (cos theta - cos theta0)^2 */
#pragma once

#include "bonded/potential.h"

typedef struct {
    double k, theta0, cosine0;
} AngleCosineSquared;

PHYSICS AngleSlopes angle_cosine_squared(const AngleCosineSquared *c, const AngleShape *angle) {
    Curve bend = spring(c->k, angle->bend.cosine - c->cosine0);
    AngleSlopes slopes = {.energy = bend.value, .cosine = bend.slope};
    return slopes;
}

#ifdef BONDED_SETUP
static void angle_cosine_squared_derive(void *coefficients) {
    AngleCosineSquared *c = coefficients;
    c->cosine0 = cos(c->theta0);
}

static const BondedPotential angle_cosine_squared_potential = {
    .sets = {{.fields = {{"K", FIELD_NUMBER, AT(AngleCosineSquared, k)},
                         {"theta0", DEGREES(AngleCosineSquared, theta0)}}}},
    .derive = angle_cosine_squared_derive,
    .equilibrium = "theta0"};
#endif

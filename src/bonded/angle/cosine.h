/* E = K (1 + cos theta) */
#pragma once

#include "bonded/potential.h"

typedef struct {
    double k;
} AngleCosine;

PHYSICS AngleSlopes angle_cosine(const AngleCosine *c, const AngleShape *angle) {
    AngleSlopes slopes = {.energy = c->k * (1 + angle->bend.cosine), .cosine = c->k};
    return slopes;
}

#ifdef BONDED_SETUP
static const BondedPotential angle_cosine_potential = {
    .sets = {{.fields = {{"K", FIELD_NUMBER, AT(AngleCosine, k)}}}}};
#endif

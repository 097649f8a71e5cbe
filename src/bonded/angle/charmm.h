/* E = K (theta - theta0)^2 + K_ub (r - r_ub)^2, where the Urey-Bradley term joins the two ends.
 * MacKerell et al., J. Phys. Chem. B 102, 3586 (1998). */
#pragma once

#include "bonded/potential.h"

typedef struct {
    double k, theta0, k_ub, r_ub;
} AngleCharmm;

PHYSICS AngleSlopes angle_charmm(const AngleCharmm *c, const AngleShape *angle) {
    Curve bend = spring(c->k, bend_angle(&angle->bend) - c->theta0);
    Curve span = spring(c->k_ub, angle->span.r - c->r_ub);
    AngleSlopes slopes = {
        .energy = bend.value + span.value, .theta = bend.slope, .span = span.slope};
    return slopes;
}

#ifdef BONDED_SETUP
static const BondedPotential angle_charmm_potential = {
    .sets = {{.fields = {{"K", FIELD_NUMBER, AT(AngleCharmm, k)},
                         {"theta0", DEGREES(AngleCharmm, theta0)},
                         {"K_ub", FIELD_NUMBER, AT(AngleCharmm, k_ub)},
                         {"r_ub", FIELD_NUMBER, AT(AngleCharmm, r_ub)}}}},
    .equilibrium = "theta0"};
#endif

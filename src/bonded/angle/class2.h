/* With t = theta - theta0, E is the sum of
 *
 *          K2 t^2 + K3 t^3 + K4 t^4
 *     bb   M (r_ij - r1) (r_jk - r2)
 *     ba   [N1 (r_ij - r1) + N2 (r_jk - r2)] t
 *
 * Sun, J. Phys. Chem. B 102, 7338 (1998). */
#pragma once

#include "bonded/potential.h"

typedef struct {
    double theta0, k[3];
    struct {
        double m, r[2];
    } bb;
    struct {
        double n[2], r[2];
    } ba;
} AngleClass2;

PHYSICS AngleSlopes angle_class2(const AngleClass2 *c, const AngleShape *angle) {
    const Stretch *arm = angle->bend.arm;
    double t = bend_angle(&angle->bend) - c->theta0;
    double bb[2] = {arm[0].r - c->bb.r[0], arm[1].r - c->bb.r[1]};
    double ba = c->ba.n[0] * (arm[0].r - c->ba.r[0]) + c->ba.n[1] * (arm[1].r - c->ba.r[1]);
    Curve bend = quartic(c->k, t);
    AngleSlopes slopes = {
        .energy = bend.value + c->bb.m * bb[0] * bb[1] + ba * t,
        .theta = bend.slope + ba,
        .arm = {c->bb.m * bb[1] + c->ba.n[0] * t, c->bb.m * bb[0] + c->ba.n[1] * t}};
    return slopes;
}

#ifdef BONDED_SETUP
static const BondedPotential angle_class2_potential = {
    .sets = {{.fields = {{"theta0", DEGREES(AngleClass2, theta0)},
                         {"K2, K3 or K4", FIELD_NUMBER, AT(AngleClass2, k), .repeat = 3}}},
             {"bb",
              {{"M", FIELD_NUMBER, AT(AngleClass2, bb.m)},
               {"r1 or r2", FIELD_NUMBER, AT(AngleClass2, bb.r), .repeat = 2}}},
             {"ba",
              {{"N1 or N2", FIELD_NUMBER, AT(AngleClass2, ba.n), .repeat = 2},
               {"r1 or r2", FIELD_NUMBER, AT(AngleClass2, ba.r), .repeat = 2}}}},
    .equilibrium = "theta0"};
#endif

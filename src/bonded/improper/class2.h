/* With chi the mean angle by which a bond of atom j leaves the plane of the other two, and
 * a = theta_ijk - theta1, b = theta_ijl - theta2, c = theta_kjl - theta3, E is the sum of
 *
 *          K (chi - chi0)^2
 *     aa   M1 a c + M2 a b + M3 b c
 *
 * Sun, J. Phys. Chem. B 102, 7338 (1998). */
#pragma once

#include "bonded/potential.h"

typedef struct {
    double k, chi0, m[3], theta[3];
} ImproperClass2;

PHYSICS ImproperSlopes improper_class2(const ImproperClass2 *c, const ImproperShape *improper) {
    const Bend *bend = improper->bend;
    Curve umbrella = spring(c->k, umbrella_angle(bend) - c->chi0);
    double ijk = bend_angle(&bend[0]) - c->theta[0], ijl = bend_angle(&bend[2]) - c->theta[1],
           kjl = bend_angle(&bend[1]) - c->theta[2];
    ImproperSlopes slopes = {.energy = umbrella.value + c->m[0] * ijk * kjl + c->m[1] * ijk * ijl +
                                       c->m[2] * ijl * kjl,
                             .umbrella = umbrella.slope,
                             .theta = {c->m[0] * kjl + c->m[1] * ijl, c->m[0] * ijk + c->m[2] * ijl,
                                       c->m[1] * ijk + c->m[2] * kjl}};
    return slopes;
}

#ifdef BONDED_SETUP
static const BondedPotential improper_class2_potential = {
    .sets = {{.fields = {{"K", FIELD_NUMBER, AT(ImproperClass2, k)},
                         {"chi0", DEGREES(ImproperClass2, chi0)}}},
             {"aa",
              {{"M1, M2 or M3", FIELD_NUMBER, AT(ImproperClass2, m), .repeat = 3},
               {"theta1", DEGREES(ImproperClass2, theta[0])},
               {"theta2", DEGREES(ImproperClass2, theta[1])},
               {"theta3", DEGREES(ImproperClass2, theta[2])}}}}};
#endif

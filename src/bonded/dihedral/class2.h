/* With A(phi) = A1 cos phi + A2 cos 2 phi + A3 cos 3 phi, and B to E alike, the energy is the sum
 * of
 *
 *            K_n [1 - cos(n phi - phi_n)] for n = 1, 2, 3
 *     mbt    (r_jk - r2) A(phi)
 *     ebt    (r_ij - r1) B(phi) + (r_kl - r3) C(phi)
 *     at     (theta_ijk - theta1) D(phi) + (theta_jkl - theta2) E(phi)
 *     aat    M (theta_ijk - theta1) (theta_jkl - theta2) cos phi
 *     bb13   N (r_ij - r1) (r_kl - r3)
 *
 * Sun, J. Phys. Chem. B 102, 7338 (1998). */
#pragma once

#include "bonded/potential.h"

/* A coordinate's distance from `rest`, times a cosine series. */
typedef struct {
    double series[3], rest;
} TorsionCoupling;

/* k (x - rest[0]) (y - rest[1]) */
typedef struct {
    double k, rest[2];
} ProductCoupling;

typedef struct {
    double k[3];
    Turn phase[3];
    TorsionCoupling bond[3], bend[2];
    ProductCoupling aat, bb13;
} DihedralClass2;

/* Adds to the energy and its slope along phi, and returns the slope along the coordinate. */
PHYSICS double couple_to_torsion(const TorsionCoupling *c, double coordinate, const Turn *multiples,
                                 DihedralSlopes *slopes) {
    double series = 0, series_slope = 0;
    UNROLL(3)
    for (int n = 1; n <= 3; n++) {
        series += c->series[n - 1] * multiples[n - 1].cosine;
        series_slope -= n * c->series[n - 1] * multiples[n - 1].sine;
    }
    slopes->energy += (coordinate - c->rest) * series;
    slopes->phi += (coordinate - c->rest) * series_slope;
    return series;
}

PHYSICS DihedralSlopes dihedral_class2(const DihedralClass2 *c, const DihedralShape *dihedral) {
    Turn phi = dihedral->twist.phi, twice = turn_add(phi, phi);
    Turn multiples[3] = {phi, twice, turn_add(twice, phi)};
    double theta[2] = {bend_angle(&dihedral->bend[0]), bend_angle(&dihedral->bend[1])};
    DihedralSlopes slopes = {.energy = 0};
    UNROLL(3)
    for (int k = 0; k < 3; k++) {
        Turn turn = turn_multiple(1, multiples[k], c->phase[k]);
        slopes.energy += c->k[k] * (1 - turn.cosine);
        slopes.phi += (k + 1) * c->k[k] * turn.sine;
        slopes.bond[k] = couple_to_torsion(&c->bond[k], dihedral->bond[k].r, multiples, &slopes);
    }
    double aat[2] = {theta[0] - c->aat.rest[0], theta[1] - c->aat.rest[1]};
    double bb13[2] = {dihedral->bond[0].r - c->bb13.rest[0], dihedral->bond[2].r - c->bb13.rest[1]};
    slopes.energy += c->aat.k * aat[0] * aat[1] * phi.cosine + c->bb13.k * bb13[0] * bb13[1];
    slopes.phi -= c->aat.k * aat[0] * aat[1] * phi.sine;
    slopes.bond[0] += c->bb13.k * bb13[1];
    slopes.bond[2] += c->bb13.k * bb13[0];
    UNROLL(2)
    for (int k = 0; k < 2; k++)
        slopes.theta[k] = couple_to_torsion(&c->bend[k], theta[k], multiples, &slopes) +
                          c->aat.k * aat[1 - k] * phi.cosine;
    return slopes;
}

#ifdef BONDED_SETUP
static const BondedPotential dihedral_class2_potential = {
    .sets = {{.fields = {{"K1", FIELD_NUMBER, AT(DihedralClass2, k[0])},
                         {"phi1", PHASE(DihedralClass2, phase[0])},
                         {"K2", FIELD_NUMBER, AT(DihedralClass2, k[1])},
                         {"phi2", PHASE(DihedralClass2, phase[1])},
                         {"K3", FIELD_NUMBER, AT(DihedralClass2, k[2])},
                         {"phi3", PHASE(DihedralClass2, phase[2])}}},
             {"mbt",
              {{"A1, A2 or A3", FIELD_NUMBER, AT(DihedralClass2, bond[1].series), .repeat = 3},
               {"r2", FIELD_NUMBER, AT(DihedralClass2, bond[1].rest)}}},
             {"ebt",
              {{"B1, B2 or B3", FIELD_NUMBER, AT(DihedralClass2, bond[0].series), .repeat = 3},
               {"C1, C2 or C3", FIELD_NUMBER, AT(DihedralClass2, bond[2].series), .repeat = 3},
               {"r1", FIELD_NUMBER, AT(DihedralClass2, bond[0].rest)},
               {"r3", FIELD_NUMBER, AT(DihedralClass2, bond[2].rest)}}},
             {"at",
              {{"D1, D2 or D3", FIELD_NUMBER, AT(DihedralClass2, bend[0].series), .repeat = 3},
               {"E1, E2 or E3", FIELD_NUMBER, AT(DihedralClass2, bend[1].series), .repeat = 3},
               {"theta1", DEGREES(DihedralClass2, bend[0].rest)},
               {"theta2", DEGREES(DihedralClass2, bend[1].rest)}}},
             {"aat",
              {{"M", FIELD_NUMBER, AT(DihedralClass2, aat.k)},
               {"theta1", DEGREES(DihedralClass2, aat.rest[0])},
               {"theta2", DEGREES(DihedralClass2, aat.rest[1])}}},
             {"bb13",
              {{"N", FIELD_NUMBER, AT(DihedralClass2, bb13.k)},
               {"r1 or r3", FIELD_NUMBER, AT(DihedralClass2, bb13.rest), .repeat = 2}}}}};
#endif

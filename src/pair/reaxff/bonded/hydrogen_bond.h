/* The energy of a hydrogen bond X-H...Z, with B the order of X-H and r the distance from H to Z:
 *
 *     E = p_hb1 (1 - exp(-p_hb2 B)) exp(-p_hb3 (r0 / r + r / r0 - 2)) sin^4(theta / 2) */
#pragma once

#include "accel/quick_math.h"
#include "pair/reaxff/model.h"

#define LEAST_DONOR_ORDER 0.01

typedef struct {
    real energy, by_order, by_length, by_cosine;
} HydrogenBondEnergy;

PHYSICS HydrogenBondEnergy hydrogen_bond_energy(const ReaxHbond *p, double order, real r,
                                                real inverse_r, real cosine) {
    real unbound = quick_exp(real_of(-p->p_hb2 * order));
    real stretch = r * quick_inverse(real_of(p->r0)), shrink = p->r0 * inverse_r;
    real well = p->p_hb1 * quick_exp(-p->p_hb3 * (shrink + stretch - 2));
    real sine2 = (1 - cosine) / 2, energy = (1 - unbound) * well * sine2 * sine2;
    HydrogenBondEnergy e = {energy, p->p_hb2 * unbound * well * sine2 * sine2,
                            energy * p->p_hb3 * (shrink - stretch) * inverse_r,
                            -(1 - unbound) * well * sine2};
    return e;
}

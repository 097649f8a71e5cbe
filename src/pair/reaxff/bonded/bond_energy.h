/* The energies of one bond, of order B. An atom's S is the sum of its bonds' orders, and its excess
 * D is S less its valence. */
#pragma once

#include "pair/reaxff/bonded/bond_order.h"

typedef struct {
    double energy;
    Orders by_order;
    double by_total[2]; /* by each atom's S */
} BondEnergy;

/* E = -De_sigma Bs exp(p_be1 (1 - Bs^p_be2)) - De_pi Bpi - De_pipi Bpipi, where Bs is the clipped
 * sigma order. Where that is clipped to 0 the energy is level in it, but LAMMPS's forces have the
 * slope from just above 0. So do these, so that trajectories agree. */
PHYSICS BondEnergy bond_energy(const ReaxBond *p, Orders order, double unclipped_sigma) {
    double sigma = clipped_order(unclipped_sigma);
    double power = sigma == 0 ? 0 : quick_power(sigma, p->p_be2);
    double depth = p->de_sigma * quick_exp(p->p_be1 * (1 - power));
    double by_sigma = -depth * (1 - p->p_be1 * p->p_be2 * power);
    BondEnergy e = {-depth * sigma - p->de_pi * order.pi - p->de_pipi * order.pipi,
                    {by_sigma, -p->de_pi - by_sigma, -p->de_pipi - by_sigma},
                    {0, 0}};
    return e;
}

/* Stabilises the triple bond of carbon monoxide, for B >= 1:
 * E = p_trip1 exp(-p_trip2 (B - 2.5)^2) [exp(-p_trip4 (S_i - B)) + exp(-p_trip4 (S_j - B))]
 *     / (1 + 25 exp(p_trip3 (D_i + D_j))) */
PHYSICS BondEnergy triple_bond_energy(const ReaxGlobals *g, double order, const double total[2],
                                      double excess_sum) {
    double peak = g->p_trip1 * quick_exp(-g->p_trip2 * squared(order - 2.5));
    double alone[2] = {quick_exp(-g->p_trip4 * (total[0] - order)),
                       quick_exp(-g->p_trip4 * (total[1] - order))};
    Sloped damping = logistic(25, g->p_trip3, excess_sum);
    double energy = peak * (alone[0] + alone[1]) * damping.value;
    double by_excess = peak * (alone[0] + alone[1]) * damping.slope;
    double by_alone = -g->p_trip4 * peak * damping.value;
    BondEnergy e = {energy,
                    {energy * (g->p_trip4 - 2 * g->p_trip2 * (order - 2.5)), 0, 0},
                    {by_excess + by_alone * alone[0], by_excess + by_alone * alone[1]}};
    return e;
}

/* Weakens the bond of C2. For each of its atoms, E = k_c2 (B - D - 0.04 D^4 - 3)^2 where the
 * bracket is positive. */
PHYSICS BondEnergy c2_energy(const ReaxGlobals *g, double order, const double excess[2]) {
    BondEnergy e = {0, {0, 0, 0}, {0, 0}};
    for (int k = 0; k < 2; k++) {
        double cube = excess[k] * excess[k] * excess[k];
        double beyond = at_least(order - excess[k] - 0.04 * cube * excess[k] - 3, 0);
        e.energy += g->k_c2 * beyond * beyond;
        e.by_order.whole += 2 * g->k_c2 * beyond;
        e.by_total[k] = -2 * g->k_c2 * beyond * (1 + 0.16 * cube);
    }
    return e;
}

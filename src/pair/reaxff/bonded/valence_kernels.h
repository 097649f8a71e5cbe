/* An owned atom's own energies, and what its angles share. This kernel sets the atom's slopes,
 * which the other energies add to. */
#pragma once

#include "pair/reaxff/bonded/bond_energy.h"
#include "pair/reaxff/bonded/coordination.h"
#include "pair/reaxff/bonded/sums.h"
#include "pair/reaxff/bonded/valences.h"

/* Over an atom's bonds. */
typedef struct {
    double pi_excess, strength; /* P and W of coordination.h */
    double pi, eighth_powers;
    double by_total; /* of the atom's share of the energy */
} BondSums;

/* For an energy of a whole bond: notes the slopes of half of it, and returns that half. */
PHYSICS double take_half(BondEnergy e, EndSlopes *slopes, BondSums *bonds) {
    note_slope(&slopes->by_order, e.by_order.whole / 2);
    note_slope(&slopes->by_partner_total, e.by_total[1] / 2);
    bonds->by_total += e.by_total[0] / 2;
    return e.energy / 2;
}

/* The two energies of a bond that depend on its atoms' S. */
PHYSICS void add_rare_bond_energies(const Network *n, int i, BondEnd end, double order,
                                    BondSums *bonds, double *sums) {
    const ReaxGlobals *g = &n->model.globals;
    int j = end.partner;
    const ReaxBond *p = bond_type_of(n, i, j);
    const double total[2] = {n->valences[i].total, n->valences[j].total};
    const double excess[2] = {excess_of(n, i), excess_of(n, j)};
    EndSlopes *slopes = slopes_at(n, end.bond, place_in_bond(i, j));
    if (p->has_triple_bond_term && order >= 1) {
        BondEnergy e = triple_bond_energy(g, order, total, excess[0] + excess[1]);
        add_energy(n, i, take_half(e, slopes, bonds), &sums[REAX_BOND]);
    }
    if (p->has_c2_term)
        add_energy(n, i, take_half(c2_energy(g, order, excess), slopes, bonds),
                   &sums[REAX_LONE_PAIR]);
}

PHYSICS BondSums sum_over_bonds(const Network *n, int i, double *sums) {
    Span ends = ends_of(n, i);
    BondSums bonds = {0, 0, 0, 0, 0};
    for (int e = ends.first; e < ends.end; e++) {
        BondEnd end = n->ends[e];
        Orders order = n->orders[end.bond].order;
        bonds.pi_excess += partner_excess(n, i, end.partner).value * (order.pi + order.pipi);
        bonds.strength += bond_strength(bond_type_of(n, i, end.partner)) * order.whole;
        bonds.pi += order.pi + order.pipi;
        bonds.eighth_powers += seventh_power(order.whole) * order.whole;
        add_rare_bond_energies(n, i, end, order.whole, &bonds, sums);
    }
    return bonds;
}

PHYSICS void add_coordination_energies(const Network *n, int i, const BondSums *bonds,
                                       AtomSlopes *slopes, double *sums) {
    const ReaxType *type = type_of(n, i);
    Sloped lone_pair = lone_pair_energy(type, deficit_of(n, i));
    Sloped deficit = type->is_light ? deficit_of(n, i) : sloped(0, 0);
    CoordinationEnergy e = coordination_energy(&n->model.globals, type, excess_of(n, i),
                                               deficit.value, bonds->pi_excess, bonds->strength);
    add_energy(n, i, lone_pair.value, &sums[REAX_LONE_PAIR]);
    add_energy(n, i, e.energy, &sums[REAX_COORDINATION]);
    slopes->by_total += lone_pair.slope + e.by_excess + e.by_deficit * deficit.slope;
    slopes->by_strength = e.by_strength;
    slopes->by_pi_excess = e.by_pi_excess;
}

/* U = sum (Bpi + Bpipi) + (1 - exp(-sum B^8)) (valence_angle - S - p_val8 n), where the lone pairs
 * n count only while electrons are unpaired. */
PHYSICS void find_angle_centre(const Network *n, int i, const BondSums *bonds, AtomSlopes *slopes) {
    const ReaxType *type = type_of(n, i);
    Valence valence = n->valences[i];
    double p_val8 = unpaired_excess(type, valence.total) < 0 ? n->model.globals.p_val8 : 0;
    double room = type->valence_angle - valence.total - p_val8 * valence.lone_pairs.value;
    double weak = quick_exp(-bonds->eighth_powers), pi_count = bonds->pi + (1 - weak) * room;
    slopes->pi_count_by_total = (weak - 1) * (1 + p_val8 * valence.lone_pairs.slope);
    slopes->pi_count_by_eighth_powers = weak * room;
    n->centres[i] = angle_centre(&n->model.globals, type, valence.total, pi_count);
}

PHYSICS void add_valence_energies(const Network *n, int i, double *sums) {
    BondSums bonds = sum_over_bonds(n, i, sums);
    AtomSlopes slopes = {bonds.by_total, 0, 0, 0, 0, 0};
    if (n->raw_totals[i].total != 0 || n->model.control.lone_atoms_have_energy)
        add_coordination_energies(n, i, &bonds, &slopes, sums);
    if (ordered_arm_pairs(n, i) > 0)
        find_angle_centre(n, i, &bonds, &slopes);
    slopes.by_total = whole_slope(slopes.by_total);
    n->atom_slopes[i] = slopes;
}
SUM_KERNEL(add_valence_energies, Network, ATOM_SUMS)

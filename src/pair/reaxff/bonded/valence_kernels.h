/* An owned atom's own energies, and its half of its bonds'. This kernel sets the slopes that the
 * other energies add to. */
#pragma once

#include "pair/reaxff/bonded/bond_energy.h"
#include "pair/reaxff/bonded/coordination.h"
#include "pair/reaxff/bonded/lone_pair.h"
#include "pair/reaxff/bonded/network.h"

PHYSICS double excess_of(const Network *n, int atom) {
    return n->valences[atom].total - type_of(n, atom)->valence;
}

PHYSICS Sloped deficit_of(const Network *n, int atom) {
    return lone_pair_deficit(type_of(n, atom), n->valences[atom].lone_pairs);
}

PHYSICS double unclipped_sigma_order(const Bond *bond) {
    Orders order = apply_correction(&bond->correction, bond->raw.value);
    return order.whole - order.pi - order.pipi;
}

/* Notes the slopes of half of a bond's energy, and returns that half. */
PHYSICS double take_half(const Network *n, int i, int end, BondEnergy e) {
    EndSlopes *slopes = &n->end_slopes[end];
    slopes->by_order.whole += e.by_order.whole / 2;
    slopes->by_order.pi += e.by_order.pi / 2;
    slopes->by_order.pipi += e.by_order.pipi / 2;
    slopes->by_partner_total += e.by_total[1] / 2;
    n->by_total[i] += e.by_total[0] / 2;
    return e.energy / 2;
}

PHYSICS void add_bond_energies(const Network *n, int i, int end, double *sums) {
    const ReaxGlobals *g = &n->model.globals;
    const Bond *bond = bond_at(n, end);
    int j = n->ends[end].partner;
    const ReaxBond *p = bond_type_of(n, i, j);
    const double total[2] = {n->valences[i].total, n->valences[j].total};
    const double excess[2] = {excess_of(n, i), excess_of(n, j)};
    double order = bond->order.whole;
    double energy = take_half(n, i, end, bond_energy(p, bond->order, unclipped_sigma_order(bond)));
    if (p->has_triple_bond_term && order >= 1)
        energy += take_half(n, i, end, triple_bond_energy(g, order, total, excess[0] + excess[1]));
    add_energy(n, i, REAX_BOND, energy, sums);
    if (p->has_c2_term)
        add_energy(n, i, REAX_LONE_PAIR, take_half(n, i, end, c2_energy(g, order, excess)), sums);
}

/* D_j - L_j of coordination.h, and its slope by S_j. A heavy partner's L_j is not in the value, but
 * LAMMPS's forces have its slope. It is kept so that trajectories agree, though the force is then
 * not the gradient of the energy. */
PHYSICS Sloped partner_excess(const Network *n, int i, int j) {
    if (!type_of(n, i)->is_light)
        return sloped(excess_of(n, j), 1);
    Sloped deficit = deficit_of(n, j);
    return sloped(excess_of(n, j) - (type_of(n, j)->is_light ? deficit.value : 0),
                  1 - deficit.slope);
}

PHYSICS double bond_strength(const ReaxBond *p) {
    return p->p_ovun1 * p->de_sigma;
}

PHYSICS void add_coordination_energy(const Network *n, int i, double *sums) {
    Span ends = ends_of(n, i);
    double pi_excess = 0, strength = 0;
    for (int end = ends.first; end < ends.end; end++) {
        Orders order = bond_at(n, end)->order;
        pi_excess += partner_excess(n, i, n->ends[end].partner).value * (order.pi + order.pipi);
        strength += bond_strength(bond_type_of(n, i, n->ends[end].partner)) * order.whole;
    }
    Sloped deficit = type_of(n, i)->is_light ? deficit_of(n, i) : sloped(0, 0);
    CoordinationEnergy e = coordination_energy(&n->model.globals, type_of(n, i), excess_of(n, i),
                                               deficit.value, pi_excess, strength);
    add_energy(n, i, REAX_COORDINATION, e.energy, sums);
    n->by_total[i] += e.by_excess + e.by_deficit * deficit.slope;
    for (int end = ends.first; end < ends.end; end++) {
        int j = n->ends[end].partner;
        Orders order = bond_at(n, end)->order;
        Sloped excess = partner_excess(n, i, j);
        EndSlopes *slopes = &n->end_slopes[end];
        slopes->by_order.whole += e.by_strength * bond_strength(bond_type_of(n, i, j));
        slopes->by_order.pi += e.by_pi_excess * excess.value;
        slopes->by_order.pipi += e.by_pi_excess * excess.value;
        slopes->by_partner_total += e.by_pi_excess * excess.slope * (order.pi + order.pipi);
    }
}

PHYSICS void add_valence_energies(const Network *n, int i, double *sums) {
    const EndSlopes level = {{0, 0, 0}, 0, vec3_of(0, 0, 0)};
    Span ends = ends_of(n, i);
    n->by_total[i] = 0;
    for (int end = ends.first; end < ends.end; end++) {
        n->end_slopes[end] = level;
        add_bond_energies(n, i, end, sums);
    }
    if (n->raw_totals[i].total == 0 && !n->model.control.lone_atoms_have_energy)
        return;
    Sloped lone_pair = lone_pair_energy(type_of(n, i), deficit_of(n, i));
    add_energy(n, i, REAX_LONE_PAIR, lone_pair.value, sums);
    n->by_total[i] += lone_pair.slope;
    add_coordination_energy(n, i, sums);
}
SUM_KERNEL(add_valence_energies, Network, BONDED_SUM_COUNT)

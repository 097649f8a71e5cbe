/* The reverse sweep: from the slopes that the energies noted, back through S, the corrections and
 * S', to forces. Only owned atoms have noted any. */
#pragma once

#include "pair/reaxff/bonded/bond_energy.h"
#include "pair/reaxff/bonded/sums.h"
#include "pair/reaxff/bonded/valences.h"
#include "system/force_term.h"

PHYSICS void gather_total_slope(const Network *n, int item) {
    int i = n->first_atom + item;
    Span ends = ends_of(n, i);
    double slope = 0;
    if (i < n->owned) {
        const AtomSlopes *own = &n->atom_slopes[i];
        slope = own->by_total + own->by_pi_count * own->pi_count_by_total;
    }
    for (int e = ends.first; e < ends.end && n->ends[e].partner < n->owned; e++) {
        int j = n->ends[e].partner, b = n->ends[e].bond;
        Orders order = n->orders[b].order;
        slope += slopes_at(n, b, place_in_bond(j, i))->by_partner_total +
                 n->atom_slopes[j].by_pi_excess * partner_excess(n, j, i).slope *
                     (order.pi + order.pipi);
    }
    n->by_total[i] = slope;
}
KERNEL(gather_total_slope, Network)

/* Adds the slopes of an owned atom's share by the orders of its bond with j. */
PHYSICS void add_order_slopes(const Network *n, int i, int j, const EndSlopes *noted, double order,
                              Orders *by_order) {
    AtomSlopes own = n->atom_slopes[i];
    double by_pi_parts = own.by_pi_count + own.by_pi_excess * partner_excess(n, i, j).value;
    by_order->whole += noted->by_order + own.by_strength * bond_strength(bond_type_of(n, i, j)) +
                       own.by_pi_count * own.pi_count_by_eighth_powers * 8 * seventh_power(order);
    by_order->pi += noted->by_pi_order + by_pi_parts;
    by_order->pipi += by_pi_parts;
}

/* The bond's own energy depends on its orders alone, so it is found here. Each owned atom has half.
 */
PHYSICS void reverse_correction(const Network *n, int b, double *energy) {
    BondAtoms atoms = n->bond_atoms[b];
    int i = atoms.atom[0], j = atoms.atom[1];
    OrderCorrection correction = n->chains[b].correction;
    RawOrders raw = n->raw_orders[b];
    Orders unclipped = apply_correction(&correction, raw.value), order = clipped_orders(unclipped);
    Orders by_order = {n->by_total[i] + n->by_total[j], 0, 0};
    vec3 by_arm = vec3_of(0, 0, 0);
    if (i < n->owned) {
        BondEnergy e = bond_energy(bond_type_of(n, i, j), order,
                                   unclipped.whole - unclipped.pi - unclipped.pipi);
        UNROLL(2)
        for (int k = 0; k < 2; k++) {
            if (atoms.atom[k] >= n->owned)
                continue;
            EndSlopes noted = *slopes_at(n, b, k);
            add_order_slopes(n, atoms.atom[k], atoms.atom[1 - k], &noted, order.whole, &by_order);
            by_order.whole += e.by_order.whole / 2;
            by_order.pi += e.by_order.pi / 2;
            by_order.pipi += e.by_order.pipi / 2;
            by_arm = vec3_add_scaled(by_arm, k ? -1 : 1, noted.by_arm);
            add_energy(n, atoms.atom[k], e.energy / 2, energy);
        }
    }
    RawSlopes slopes = uncorrect_slopes(&correction, &raw, by_order);
    vec3 direction = n->shapes[b].direction;
    BondGradients gradients = {vec3_add_scaled(by_arm, slopes.by_length, direction),
                               vec3_scale(raw.by_length.whole, direction),
                               {slopes.by_total[0], slopes.by_total[1]}};
    n->chains[b].gradients = gradients;
}
SUM_KERNEL(reverse_correction, Network, 1)

PHYSICS void gather_raw_total_slope(const Network *n, int item) {
    int i = n->first_atom + item;
    Span ends = ends_of(n, i);
    double slope = 0;
    for (int e = ends.first; e < ends.end; e++) {
        BondEnd end = n->ends[e];
        slope += n->chains[end.bond].gradients.by_total[place_in_bond(i, end.partner)];
    }
    n->by_raw_total[i] = slope;
}
KERNEL(gather_raw_total_slope, Network)

/* The ghosts' have gone to their owners. */
PHYSICS double owned_raw_total_slope(const Network *n, int atom) {
    return atom < n->owned ? n->by_raw_total[atom] : 0;
}

PHYSICS void gather_bond_forces(const Network *n, int item, double *virial) {
    int i = n->first_atom + item;
    Span ends = ends_of(n, i);
    vec3 force = n->force[i];
    for (int e = ends.first; e < ends.end; e++) {
        BondEnd end = n->ends[e];
        const BondGradients *gradients = &n->chains[end.bond].gradients;
        double by_raw_order = owned_raw_total_slope(n, i) + owned_raw_total_slope(n, end.partner);
        vec3 gradient =
            vec3_add_scaled(gradients->of_energy, by_raw_order, gradients->of_raw_order);
        force = vec3_add_scaled(force, place_in_bond(i, end.partner) ? -1 : 1, gradient);
        if (n->wants_virial) {
            BondShape shape = n->shapes[end.bond];
            add_virial(virial, vec3_scale(shape.length / 2, shape.direction), gradient);
        }
    }
    n->force[i] = force;
}
SUM_KERNEL(gather_bond_forces, Network, TENSOR_SIZE)

typedef struct {
    const double *from;
    double *to;
} AddBondedArgs;

PHYSICS void add_bonded_component(const AddBondedArgs *a, int k) {
    a->to[k] += a->from[k];
}
KERNEL(add_bonded_component, AddBondedArgs)

typedef struct {
    const BondedSums *sums;
    double *tally;
} AddBondedTallyArgs;

PHYSICS void tally_terms(double *tally, int first_term, const double *energies, int count) {
    for (int k = 0; k < count; k++) {
        tally[PAIR_TERMS + first_term + k] += energies[k];
        tally[ENERGY_VDW] += energies[k];
    }
}

PHYSICS void add_reax_bonded_tally(const AddBondedTallyArgs *a, int only_item) {
    (void)only_item;
    const BondedSums *sums = a->sums;
    for (int k = 0; k < TENSOR_SIZE; k++)
        a->tally[VIRIAL + k] +=
            sums->virial[OWNED][k] + sums->virial[GHOSTS][k] + sums->hydrogen_bonds[k];
    tally_terms(a->tally, REAX_BOND, &sums->bond_energy, 1);
    tally_terms(a->tally, REAX_BOND, sums->atoms, ATOM_SUMS);
    tally_terms(a->tally, REAX_ANGLE, sums->angles, ANGLE_SUMS);
    tally_terms(a->tally, REAX_HBOND, &sums->hydrogen_bonds[TENSOR_SIZE], 1);
    tally_terms(a->tally, REAX_TORSION, sums->torsions, TORSION_SUMS);
}
KERNEL(add_reax_bonded_tally, AddBondedTallyArgs)

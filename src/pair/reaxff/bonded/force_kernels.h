/* The reverse sweep: from the slopes that the energies noted, back through S, the corrections and
 * S', to forces. Only owned atoms have noted any. */
#pragma once

#include "pair/reaxff/bonded/network.h"
#include "system/force_term.h"

PHYSICS void gather_total_slope(const Network *n, int item) {
    int i = n->first_atom + item;
    Span ends = ends_of(n, i);
    double slope = i < n->owned ? n->by_total[i] : 0;
    for (int end = ends.first; end < ends.end && n->ends[end].partner < n->owned; end++)
        slope += n->end_slopes[other_end(bond_at(n, end), end)].by_partner_total;
    n->by_total[i] = slope;
}
KERNEL(gather_total_slope, Network)

PHYSICS void reverse_correction(const Network *n, int b) {
    Bond *bond = &n->bonds[b];
    Orders by_order = {n->by_total[bond->atom[0]] + n->by_total[bond->atom[1]], 0, 0};
    for (int k = 0; k < 2 && bond->atom[k] < n->owned; k++) {
        Orders noted = n->end_slopes[bond->end[k]].by_order;
        by_order.whole += noted.whole;
        by_order.pi += noted.pi;
        by_order.pipi += noted.pipi;
    }
    RawSlopes slopes = uncorrect_slopes(&bond->correction, &bond->raw, by_order);
    bond->slopes = slopes;
}
KERNEL(reverse_correction, Network)

PHYSICS void gather_raw_total_slope(const Network *n, int item) {
    int i = n->first_atom + item;
    Span ends = ends_of(n, i);
    double slope = 0;
    for (int end = ends.first; end < ends.end; end++) {
        const Bond *bond = bond_at(n, end);
        slope += bond->slopes.by_total[place_in_bond(bond, end)];
    }
    n->by_raw_total[i] = slope;
}
KERNEL(gather_raw_total_slope, Network)

/* The slope of the energy by the vector from atom[0] to atom[1]. The slopes by the ghosts' S' have
 * gone to their owners. */
PHYSICS vec3 bond_gradient(const Network *n, const Bond *bond) {
    double by_length = bond->slopes.by_length;
    vec3 gradient = vec3_of(0, 0, 0);
    for (int k = 0; k < 2 && bond->atom[k] < n->owned; k++) {
        by_length += n->by_raw_total[bond->atom[k]] * bond->raw.by_length.whole;
        gradient = vec3_add_scaled(gradient, k ? -1 : 1, n->end_slopes[bond->end[k]].by_arm);
    }
    return vec3_add_scaled(gradient, by_length, bond->direction);
}

PHYSICS void gather_bond_forces(const Network *n, int item, double *sums) {
    int i = n->first_atom + item;
    Span ends = ends_of(n, i);
    for (int end = ends.first; end < ends.end; end++) {
        const Bond *bond = bond_at(n, end);
        vec3 gradient = bond_gradient(n, bond);
        n->force[i] = vec3_add_scaled(n->force[i], place_in_bond(bond, end) ? -1 : 1, gradient);
        add_virial(sums, vec3_scale(bond->length / 2, bond->direction), gradient);
    }
}
SUM_KERNEL(gather_bond_forces, Network, BONDED_SUM_COUNT)

typedef struct {
    const double *from;
    double *to;
    int rows; /* of sums, for the tally */
} AddBondedArgs;

PHYSICS void add_bonded_component(const AddBondedArgs *a, int k) {
    a->to[k] += a->from[k];
}
KERNEL(add_bonded_component, AddBondedArgs)

PHYSICS void add_reax_bonded_tally(const AddBondedArgs *a, int only_item) {
    (void)only_item;
    for (int row = 0; row < a->rows; row++) {
        const double *sums = a->from + (size_t)row * BONDED_SUM_COUNT;
        for (int k = 0; k < TENSOR_SIZE; k++)
            a->to[VIRIAL + k] += sums[k];
        for (int term = 0; term < REAX_VDW; term++) {
            a->to[PAIR_TERMS + term] += sums[BONDED_ENERGIES + term];
            a->to[ENERGY_VDW] += sums[BONDED_ENERGIES + term];
        }
    }
}
KERNEL(add_reax_bonded_tally, AddBondedArgs)

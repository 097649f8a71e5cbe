/* The per-atom virial of the forces that act through bond orders.
 *
 * A bond's corrected order moves its two atoms and, through S', their other partners. As in LAMMPS,
 * each such force counts for the atom that it acts on, with its lever from that bond's middle. */
#pragma once

#include "pair/reaxff/bonded/network.h"

/* The sum over an atom's bonds of the slope by its S' times the vector to the bond's middle. */
PHYSICS void gather_raw_total_moment(const Network *n, int item) {
    int i = n->first_atom + item;
    Span ends = ends_of(n, i);
    vec3 moment = vec3_of(0, 0, 0);
    for (int e = ends.first; e < ends.end; e++) {
        BondEnd end = n->ends[e];
        Spoke spoke = spoke_of(n, i, end);
        double slope = n->chains[end.bond].gradients.by_total[place_in_bond(i, end.partner)];
        moment = vec3_add_scaled(moment, slope * spoke.length / 2, spoke.direction);
    }
    n->raw_total_moment[i] = moment;
}
KERNEL(gather_raw_total_moment, Network)

PHYSICS void add_bond_order_virial(const Network *n, int item) {
    int i = n->first_atom + item;
    double virial[TENSOR_SIZE] = {0};
    Span ends = ends_of(n, i);
    for (int e = ends.first; e < ends.end; e++) {
        int j = n->ends[e].partner;
        Spoke spoke = spoke_of(n, i, n->ends[e]);
        const BondGradients *gradients = &n->chains[n->ends[e].bond].gradients;
        double sign = place_in_bond(i, j) ? -1 : 1;
        double by_length = sign * vec3_dot(gradients->of_energy, spoke.direction);
        vec3 arm = vec3_scale(spoke.length, spoke.direction);
        vec3 raw_by_arm = vec3_scale(sign, gradients->of_raw_order);
        add_virial(virial, arm, vec3_scale(by_length / 2, spoke.direction));
        if (i < n->owned)
            add_virial(virial, n->raw_total_moment[i], raw_by_arm);
        if (j < n->owned)
            add_virial(virial, vec3_add_scaled(n->raw_total_moment[j], n->by_raw_total[j], arm),
                       raw_by_arm);
    }
    share_pool_add_virial(&n->shares, i, 1, virial);
}
KERNEL(add_bond_order_virial, Network)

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
    for (int end = ends.first; end < ends.end; end++) {
        const Bond *bond = bond_at(n, end);
        double slope = bond->slopes.by_total[place_in_bond(bond, end)];
        moment = vec3_add_scaled(moment, slope * bond->length / 2, direction_from(bond, end));
    }
    n->raw_total_moment[i] = moment;
}
KERNEL(gather_raw_total_moment, Network)

PHYSICS void add_bond_order_virial(const Network *n, int item) {
    int i = n->first_atom + item;
    double virial[TENSOR_SIZE] = {0};
    Span ends = ends_of(n, i);
    for (int end = ends.first; end < ends.end; end++) {
        const Bond *bond = bond_at(n, end);
        int j = n->ends[end].partner;
        vec3 direction = direction_from(bond, end), arm = vec3_scale(bond->length, direction);
        vec3 raw_by_arm = vec3_scale(bond->raw.by_length.whole, direction);
        add_virial(virial, arm, vec3_scale(bond->slopes.by_length / 2, direction));
        if (i < n->owned)
            add_virial(virial, n->raw_total_moment[i], raw_by_arm);
        if (j < n->owned)
            add_virial(virial, vec3_add_scaled(n->raw_total_moment[j], n->by_raw_total[j], arm),
                       raw_by_arm);
    }
    share_pool_add_virial(&n->shares, i, 1, virial);
}
KERNEL(add_bond_order_virial, Network)

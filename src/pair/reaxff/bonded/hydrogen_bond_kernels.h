/* The hydrogen bonds X-H...Z of the owned hydrogens.
 *
 * H and Z each evaluate the bond for their own force along H...Z. H alone counts the energy and the
 * virial, and notes the slopes at its end of X-H. */
#pragma once

#include "pair/reaxff/bonded/hydrogen_bond.h"
#include "pair/reaxff/bonded/shares.h"

PHYSICS bool leads_to_donor(const Network *n, int end) {
    return bond_at(n, end)->order.whole >= LEAST_DONOR_ORDER &&
           type_of(n, n->ends[end].partner)->hbond_role == HBOND_DONOR_ACCEPTOR;
}

PHYSICS void find_donors(const Network *n, int i) {
    Span ends = ends_of(n, i);
    bool found = false;
    if (type_of(n, i)->hbond_role == HBOND_HYDROGEN)
        for (int end = ends.first; end < ends.end; end++)
            found |= leads_to_donor(n, end);
    n->has_donor[i] = found;
}
KERNEL(find_donors, Network)

/* X-H...Z, where X is at `end` of H. */
typedef struct {
    int h, z, end;
    vec3 to_acceptor;
    double length;
} Bridge;

PHYSICS void note_hydrogen_bond(const Network *n, const Bridge *b, HydrogenBondEnergy e,
                                vec3 by_arm, double *sums) {
    vec3 arm = vec3_scale(b->length, b->to_acceptor);
    vec3 by_direction = vec3_scale(e.by_cosine, b->to_acceptor);
    sums[BONDED_ENERGIES + (int)REAX_HBOND] += e.energy;
    add_virial(sums, arm, by_arm);
    n->end_slopes[b->end].by_order.whole += e.by_order;
    add_turning_slope(n, b->end, by_direction);

    Sharers atoms = {3, {n->ends[b->end].partner, b->h, b->z, 0}};
    if (n->shares.energy) {
        share_energy(n, atoms, e.energy);
        share_virial(n, atoms, arm, by_arm);
        share_turning_virial(n, atoms, b->end, by_direction);
    }
}

/* Returns the slope by the vector from H to Z, summed over the donors. No periodic image of the
 * donor is an acceptor. */
PHYSICS vec3 visit_bridges(const Network *n, int h, int z, vec3 arm, bool as_hydrogen,
                           double *sums) {
    Span ends = ends_of(n, h);
    double r = vec3_norm(arm);
    vec3 to_acceptor = vec3_scale(1 / r, arm), total = vec3_of(0, 0, 0);
    for (int end = ends.first; end < ends.end; end++) {
        int x = n->ends[end].partner;
        const ReaxHbond *p = &n->model.hbonds[reax_triple_index(
            n->model.type_count, type_index(n, x), type_index(n, h), type_index(n, z))];
        if (p->r0 <= 0 || !leads_to_donor(n, end) || n->id[x] == n->id[z])
            continue;
        vec3 to_donor = direction_from(bond_at(n, end), end);
        HydrogenBondEnergy e = hydrogen_bond_energy(p, bond_at(n, end)->order.whole, r,
                                                    vec3_dot(to_donor, to_acceptor));
        vec3 by_arm = vec3_add_scaled(vec3_scale(e.by_length, to_acceptor), e.by_cosine / r,
                                      across(to_donor, to_acceptor));
        total = vec3_add(total, by_arm);
        Bridge bridge = {h, z, end, to_acceptor, r};
        if (as_hydrogen)
            note_hydrogen_bond(n, &bridge, e, by_arm, sums);
    }
    return total;
}

PHYSICS bool is_active_hydrogen(const Network *n, int atom) {
    return atom < n->owned && n->has_donor[atom];
}

/* Sets the force of an atom or ghost. */
PHYSICS void add_hydrogen_bonds(const Network *n, int item, double *sums) {
    int i = n->first_atom + item;
    const TypedRows *rows = &n->hydrogen_candidates;
    bool is_hydrogen = type_of(n, i)->hbond_role == HBOND_HYDROGEN;
    int end = is_hydrogen && !is_active_hydrogen(n, i) ? 0 : rows->first[i + 1];
    vec3 force = vec3_of(0, 0, 0);
    for (int c = rows->first[i]; c < end; c++) {
        int h = is_hydrogen ? i : rows->neighbors[c], z = is_hydrogen ? rows->neighbors[c] : i;
        if (!is_active_hydrogen(n, h))
            continue;
        vec3 arm = vec3_sub(n->position[z], n->position[h]);
        if (vec3_dot(arm, arm) > squared(n->model.control.hbond_cutoff))
            continue;
        force = vec3_add_scaled(force, is_hydrogen ? 1 : -1,
                                visit_bridges(n, h, z, arm, is_hydrogen, sums));
    }
    n->force[i] = force;
}
SUM_KERNEL(add_hydrogen_bonds, Network, BONDED_SUM_COUNT)

/* The hydrogen bonds X-H...Z of an owned hydrogen. A part is a few of its possible acceptors. */
#pragma once

#include "pair/reaxff/bonded/hydrogen_bond.h"
#include "pair/reaxff/bonded/shares.h"
#include "pair/reaxff/bonded/sums.h"

enum { ACCEPTORS_PER_PART = 8 };

PHYSICS bool leads_to_donor(const Network *n, BondEnd end) {
    return n->orders[end.bond].order.whole >= LEAST_DONOR_ORDER &&
           type_of(n, end.partner)->hbond_role == HBOND_DONOR_ACCEPTOR;
}

/* X-H, and sums over its hydrogen bonds. */
typedef struct {
    int x, h;
    double order;
    Spoke spoke;
    double by_order;
    vec3 by_direction, force; /* of the spoke; on H, from the slopes along H...Z */
} Donor;

PHYSICS Donor donor_at(const Network *n, int h, BondEnd end) {
    const vec3 zero = vec3_of(0, 0, 0);
    Donor donor = {end.partner, h,   n->orders[end.bond].order.whole, spoke_of(n, h, end), 0,
                   zero,        zero};
    return donor;
}

PHYSICS void note_donor(const Network *n, const Donor *donor) {
    note_slope(&donor->spoke.slopes->by_order, donor->by_order);
    note_turning_slope(&donor->spoke, donor->by_direction);
    note_vector(&n->force[donor->h], donor->force);
}

PHYSICS const ReaxHbond *hydrogen_bond_type(const Network *n, const Donor *donor, int z_type) {
    return &n->model.hbonds[reax_triple_index(n->model.type_count, type_index(n, donor->x),
                                              type_index(n, donor->h), z_type)];
}

/* No periodic image of the donor is an acceptor. */
PHYSICS bool cannot_accept(const Network *n, const Donor *donor, const ReaxHbond *p, int z,
                           vec3 arm) {
    return (vec3_dot(arm, arm) > squared(n->model.control.hbond_cutoff)) | (p->r0 <= 0) |
           (n->id[donor->x] == n->id[z]);
}

/* `arm` is H...Z. The force on Z goes to `pending`, if the caller will add that up later. */
PHYSICS void note_hydrogen_bond(const Network *n, Donor *donor, int z, vec3 arm, double inverse_r,
                                HydrogenBondEnergy e, vec3 *pending, double *sums) {
    vec3 to_acceptor = vec3_scale(inverse_r, arm), to_donor = donor->spoke.direction;
    vec3 by_arm = vec3_add_scaled(vec3_scale(e.by_length, to_acceptor), e.by_cosine * inverse_r,
                                  across(to_donor, to_acceptor));
    vec3 by_direction = vec3_scale(e.by_cosine, to_acceptor);
    add_virial(sums, arm, by_arm);
    sums[TENSOR_SIZE] += e.energy;
    donor->by_order += e.by_order;
    donor->by_direction = vec3_add(donor->by_direction, by_direction);
    donor->force = vec3_add(donor->force, by_arm);
    UNROLL(3)
    for (int axis = 0; axis < 3; axis++) {
        if (pending)
            pending->at[axis] += whole_slope(-by_arm.at[axis]);
        else /* other hydrogens add to it too */
            atomic_add(&n->force[z].at[axis], whole_slope(-by_arm.at[axis]));
    }

    Sharers atoms = {3, {donor->x, donor->h, z, 0}};
    if (n->shares.energy) {
        share_energy(n, atoms, e.energy);
        share_virial(n, atoms, arm, by_arm);
        share_turning_virial(n, atoms, to_donor, by_direction);
    }
}

PHYSICS void add_hydrogen_bond(const Network *n, Donor *donor, int z, double *sums) {
    const ReaxHbond *p = hydrogen_bond_type(n, donor, type_index(n, z));
    vec3 arm = vec3_sub(n->position[z], n->position[donor->h]);
    double r_squared = vec3_dot(arm, arm);
    if (cannot_accept(n, donor, p, z, arm))
        return;
    double inverse_r = quick_inverse_sqrt(r_squared), r = r_squared * inverse_r;
    double cosine = vec3_dot(donor->spoke.direction, vec3_scale(inverse_r, arm));
    note_hydrogen_bond(n, donor, z, arm, inverse_r,
                       hydrogen_bond_energy(p, donor->order, r, inverse_r, cosine), NULL, sums);
}

PHYSICS int acceptor_parts(const Network *n, int h) {
    return divide_up(n->acceptors.first[h + 1] - n->acceptors.first[h], ACCEPTORS_PER_PART);
}

PHYSICS int add_hydrogen_bonds_parts(const Network *n, int h) {
    Span ends = ends_of(n, h);
    int parts = acceptor_parts(n, h);
    for (int end = ends.first; parts > 0 && end < ends.end; end++)
        if (leads_to_donor(n, n->ends[end]))
            return parts;
    return 0;
}

PHYSICS void add_hydrogen_bonds(const Network *n, int h, int part, double *sums) {
    Span ends = ends_of(n, h), row = {n->acceptors.first[h], n->acceptors.first[h + 1]};
    int stride = acceptor_parts(n, h);
    for (int e = ends.first;; e++) {
        while (e < ends.end && !leads_to_donor(n, n->ends[e])) /* so that lanes stay in step */
            e++;
        if (e == ends.end)
            return;
        Donor donor = donor_at(n, h, n->ends[e]);
        for (int c = row.first + part; c < row.end; c += stride)
            add_hydrogen_bond(n, &donor, n->acceptors.neighbors[c], sums);
        note_donor(n, &donor);
    }
}
NESTED_SUM_KERNEL(add_hydrogen_bonds, Network, HYDROGEN_BOND_SUMS)

/* The forward sweep: from positions to bonds, their orders, and each atom's valence. */
#pragma once

#include "pair/reaxff/bonded/lone_pair.h"
#include "pair/reaxff/bonded/network.h"

/* A distance that is not a number makes a bond, and so reaches the energy. */
PHYSICS bool is_within_bond_reach(const Network *n, int i, int j) {
    vec3 apart = vec3_sub(n->position[j], n->position[i]);
    return !(vec3_dot(apart, apart) > n->reach_squared[pair_index_of(n, i, j)]);
}

PHYSICS void find_reax_partners(const Network *n, int item, double *bond_count) {
    enum { BATCH = 4 }; /* candidates whose loads are in flight together */
    int i = n->first_atom + item, ends = 0, bonds = 0;
    Span row = {n->candidates.first[i], n->candidates.first[i + 1]};
    for (int first = row.first; first < row.end; first += BATCH) {
        int candidate[BATCH];
        bool is_bond[BATCH];
        UNROLL(4)
        for (int k = 0; k < BATCH; k++) {
            candidate[k] = n->candidates.neighbors[int_min(first + k, row.end - 1)];
            is_bond[k] = is_within_bond_reach(n, i, candidate[k]) & (first + k < row.end);
        }
        UNROLL(4)
        for (int k = 0; k < BATCH; k++) {
            if (is_bond[k])
                n->partners[row.first + ends++] = candidate[k];
            bonds += is_bond[k] & (i < candidate[k]);
        }
    }
    n->first_end[i] = ends;
    n->first_end[n->all + i] = bonds;
    *bond_count += bonds;
}
SUM_KERNEL(find_reax_partners, Network, 1)

PHYSICS int make_reax_bond_parts(const Network *n, int item) {
    return first_bond_of(n, n->first_atom + item + 1) - first_bond_of(n, n->first_atom + item);
}

/* Partners are in rising order, so an atom's own bonds have its last ends. */
PHYSICS void make_reax_bond(const Network *n, int item, int part) {
    int i = n->first_atom + item, b = first_bond_of(n, i) + part;
    Span ends = ends_of(n, i);
    int end = ends.end - (first_bond_of(n, i + 1) - b);
    int j = n->partners[n->candidates.first[i] + (end - ends.first)];
    int far_end = n->first_end[j];
    for (const int *partner = n->partners + n->candidates.first[j]; *partner != i; partner++)
        far_end++;

    vec3 apart = vec3_sub(n->position[j], n->position[i]);
    double inverse = quick_inverse_sqrt(vec3_dot(apart, apart));
    double length = vec3_dot(apart, apart) * inverse;
    BondAtoms atoms = {{i, j}};
    BondShape shape = {vec3_scale(inverse, apart), length};
    BondEnd near = {j, b}, far = {i, b};
    n->raw_orders[b] = raw_orders(&n->model.globals, bond_type_of(n, i, j), length);
    n->bond_atoms[b] = atoms;
    n->shapes[b] = shape;
    n->ends[end] = near;
    n->ends[far_end] = far;
}
NESTED_KERNEL(make_reax_bond, Network)

/* The greatest pair index of a bond that the force field has no entry for. */
PHYSICS void find_missing_bond(const Network *n, int b, double *pair) {
    int index = pair_index_of(n, n->bond_atoms[b].atom[0], n->bond_atoms[b].atom[1]);
    if (n->model.bonds[index].is_missing)
        raise_to(pair, index);
}
MAX_KERNEL(find_missing_bond, Network, 1)

PHYSICS void sum_raw_orders(const Network *n, int i) {
    Span ends = ends_of(n, i);
    double total = 0;
    for (int end = ends.first; end < ends.end; end++)
        total += n->raw_orders[n->ends[end].bond].value.whole;
    n->raw_totals[i] = raw_total_of(&n->model.globals, type_of(n, i), total);
}
KERNEL(sum_raw_orders, Network)

PHYSICS void correct_order(const Network *n, int b) {
    BondAtoms atoms = n->bond_atoms[b];
    int i = atoms.atom[0], j = atoms.atom[1];
    const ReaxType *const type[2] = {type_of(n, i), type_of(n, j)};
    const RawTotal total[2] = {n->raw_totals[i], n->raw_totals[j]};
    Orders raw = n->raw_orders[b].value;
    OrderCorrection correction =
        order_correction(&n->model.globals, bond_type_of(n, i, j), type, total, raw.whole);
    BondOrder corrected = {clipped_orders(apply_correction(&correction, raw))};
    n->chains[b].correction = correction;
    n->orders[b] = corrected;
    double above_least = angle_order(n, corrected.order.whole);
    if (above_least > 0) {
        n->weights[b] = torsion_weights(&n->model.globals, above_least);
        n->log_orders[b] = quick_log(above_least);
    }
    const EndSlopes level = {0, 0, 0, vec3_of(0, 0, 0)};
    if (i < n->owned)
        *slopes_at(n, b, 0) = level;
    if (j < n->owned)
        *slopes_at(n, b, 1) = level;
}
KERNEL(correct_order, Network)

/* Owned atoms come first in a row. */
PHYSICS bool is_owned_or_partner(const Network *n, int atom) {
    Span ends = ends_of(n, atom);
    return atom < n->owned || (ends.first < ends.end && n->ends[ends.first].partner < n->owned);
}

/* Keeps the arms in order, strongest first. */
PHYSICS void insert_arm(const Network *n, Span *arms, Arm arm) {
    int place = arms->end++;
    for (; place > arms->first && n->arms[place - 1].order < arm.order; place--)
        n->arms[place] = n->arms[place - 1];
    n->arms[place] = arm;
}

/* It also clears the force of each atom and ghost. */
PHYSICS void find_valence(const Network *n, int item) {
    int i = n->first_atom + item;
    n->force[i] = vec3_of(0, 0, 0);
    if (!is_owned_or_partner(n, i))
        return;
    Span ends = ends_of(n, i), arms = {ends.first, ends.first};
    double total = 0;
    for (int end = ends.first; end < ends.end; end++) {
        Arm arm = {n->ends[end], n->orders[n->ends[end].bond].order.whole};
        total += arm.order;
        if (angle_order(n, arm.order) > 0)
            insert_arm(n, &arms, arm);
    }
    Valence valence = {lone_pair_count(&n->model.globals, type_of(n, i), total), total, arms};
    n->valences[i] = valence;
}
KERNEL(find_valence, Network)

/* The forward sweep: from positions to bonds, their orders, and each atom's valence. */
#pragma once

#include "pair/reaxff/bonded/lone_pair.h"
#include "pair/reaxff/bonded/network.h"

/* A distance that is not a number makes a bond, and so reaches the energy. */
PHYSICS bool is_within_bond_reach(const Network *n, int i, int j) {
    vec3 apart = vec3_sub(n->position[j], n->position[i]);
    return !(vec3_dot(apart, apart) > n->reach_squared[pair_index_of(n, i, j)]);
}

PHYSICS void count_reax_bonds(const Network *n, int item) {
    int i = n->first_atom + item, ends = 0, bonds = 0;
    for (int c = n->candidates.first[i]; c < n->candidates.first[i + 1]; c++) {
        int j = n->candidates.neighbors[c];
        bool is_bond = is_within_bond_reach(n, i, j);
        ends += is_bond;
        bonds += is_bond & (i < j);
    }
    n->first_end[i] = ends;
    n->first_bond[i] = bonds;
}
KERNEL(count_reax_bonds, Network)

/* Each candidate is written to the next end, which moves on only if it was a bond. */
PHYSICS void list_reax_bonds(const Network *n, int item) {
    int i = n->first_atom + item;
    Span ends = ends_of(n, i);
    for (int c = n->candidates.first[i], end = ends.first; end < ends.end; c++) {
        n->ends[end].partner = n->candidates.neighbors[c];
        end += is_within_bond_reach(n, i, n->candidates.neighbors[c]);
    }
    for (int b = n->first_bond[i]; b < n->first_bond[i + 1]; b++) {
        n->bonds[b].atom[0] = i;
        n->bonds[b].end[0] = ends.end - (n->first_bond[i + 1] - b);
    }
}
KERNEL(list_reax_bonds, Network)

PHYSICS void link_bond(const Network *n, int b) {
    Bond *bond = &n->bonds[b];
    bond->atom[1] = n->ends[bond->end[0]].partner;
    int end = n->first_end[bond->atom[1]];
    while (n->ends[end].partner != bond->atom[0])
        end++;
    bond->end[1] = end;
    n->ends[bond->end[0]].bond = n->ends[end].bond = b;
}

PHYSICS void find_raw_order(const Network *n, int b) {
    link_bond(n, b);
    Bond *bond = &n->bonds[b];
    int i = bond->atom[0], j = bond->atom[1];
    vec3 apart = vec3_sub(n->position[j], n->position[i]);
    double length = vec3_norm(apart);
    bond->length = length;
    bond->direction = vec3_scale(1 / length, apart);
    bond->raw = raw_orders(&n->model.globals, bond_type_of(n, i, j), length);
}
KERNEL(find_raw_order, Network)

/* The greatest pair index of a bond that the force field has no entry for. */
PHYSICS void find_missing_bond(const Network *n, int b, double *pair) {
    int index = pair_index_of(n, n->bonds[b].atom[0], n->bonds[b].atom[1]);
    if (n->model.bonds[index].is_missing)
        raise_to(pair, index);
}
MAX_KERNEL(find_missing_bond, Network, 1)

PHYSICS void sum_raw_orders(const Network *n, int i) {
    Span ends = ends_of(n, i);
    double total = 0;
    for (int end = ends.first; end < ends.end; end++)
        total += bond_at(n, end)->raw.value.whole;
    n->raw_totals[i] = raw_total_of(&n->model.globals, type_of(n, i), total);
}
KERNEL(sum_raw_orders, Network)

PHYSICS void correct_order(const Network *n, int b) {
    Bond *bond = &n->bonds[b];
    int i = bond->atom[0], j = bond->atom[1];
    const ReaxType *const type[2] = {type_of(n, i), type_of(n, j)};
    const RawTotal total[2] = {n->raw_totals[i], n->raw_totals[j]};
    bond->correction = order_correction(&n->model.globals, bond_type_of(n, i, j), type, total,
                                        bond->raw.value.whole);
    Orders order = apply_correction(&bond->correction, bond->raw.value);
    bond->order.whole = clipped_order(order.whole);
    bond->order.pi = clipped_order(order.pi);
    bond->order.pipi = clipped_order(order.pipi);
    if (angle_order(n, bond) > 0)
        bond->weights = torsion_weights(&n->model.globals, angle_order(n, bond));
}
KERNEL(correct_order, Network)

/* Owned atoms come first in a row. */
PHYSICS bool is_owned_or_partner(const Network *n, int atom) {
    Span ends = ends_of(n, atom);
    return atom < n->owned || (ends.first < ends.end && n->ends[ends.first].partner < n->owned);
}

/* Keeps the arms in order, strongest first. */
PHYSICS void insert_arm(const Network *n, Span *arms, int end) {
    int place = arms->end++;
    for (; place > arms->first && order_of_arm(n, place - 1) < bond_at(n, end)->order.whole;
         place--)
        n->arms[place] = n->arms[place - 1];
    n->arms[place] = end;
}

PHYSICS void find_valence(const Network *n, int item) {
    int i = n->first_atom + item;
    if (!is_owned_or_partner(n, i))
        return;
    Span ends = ends_of(n, i), arms = {ends.first, ends.first};
    double total = 0;
    for (int end = ends.first; end < ends.end; end++) {
        total += bond_at(n, end)->order.whole;
        if (angle_order(n, bond_at(n, end)) > 0)
            insert_arm(n, &arms, end);
    }
    n->valences[i].arm_count = arms.end - arms.first;
    n->valences[i].total = total;
    n->valences[i].lone_pairs = lone_pair_count(&n->model.globals, type_of(n, i), total);
}
KERNEL(find_valence, Network)

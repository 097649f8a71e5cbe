/* Reverse non-equilibrium dynamics: an atom of the box's first layer and one of its middle layer
 * collide elastically from afar. That carries heat (Mueller-Plathe, J. Chem. Phys. 106, 6082
 * (1997)) or momentum (Phys. Rev. E 59, 4894 (1999)) from one layer to the other. In each layer the
 * partner is the atom with the best score, and among equals the one with the lowest id. */
#pragma once

#include "accel/kernel.h"
#include "md/group_measures.h"

enum { FIRST_LAYER, MIDDLE_LAYER, SWAP_LAYER_COUNT, NO_LAYER = SWAP_LAYER_COUNT };

typedef struct {
    int axis, layer_count;
    bool carries_heat;
    int component; /* of the momentum that is carried otherwise */
    double target; /* the speed along it that partners should have; 0 for the highest */
} SwapRule;

typedef struct {
    AtomView atoms;
    SwapRule rule;
    const int64_t *id;
    vec3 *velocity;
    /* For each layer, once they are known: */
    const double *best_score, *negated_id;
    const double *partners; /* PARTNER_SIZE each */
    double *carried;        /* so far, as mass times velocity or its square */
} SwapArgs;

/* The layer in which the atom may be a partner. */
PHYSICS int swap_layer(const SwapArgs *a, int i) {
    if (!atom_is_in_set(&a->atoms, i))
        return NO_LAYER;
    double place = box_to_fractional(a->atoms.box, atom_wrapped(&a->atoms, i)).at[a->rule.axis];
    double layer = floor(place * a->rule.layer_count);
    if (layer == 0 && (a->rule.carries_heat || a->velocity[i].at[a->rule.component] >= 0))
        return FIRST_LAYER;
    if (2 * layer == a->rule.layer_count &&
        (a->rule.carries_heat || a->velocity[i].at[a->rule.component] <= 0))
        return MIDDLE_LAYER;
    return NO_LAYER;
}

PHYSICS double swap_score(const SwapArgs *a, int i, int layer) {
    vec3 v = a->velocity[i];
    if (a->rule.carries_heat)
        return (layer == FIRST_LAYER ? 1 : -1) * atom_mass(&a->atoms, i) *
               fma(v.at[0], v.at[0], fma(v.at[1], v.at[1], v.at[2] * v.at[2]));
    double speed = fabs(v.at[a->rule.component]);
    return a->rule.target > 0 ? -fabs(speed - a->rule.target) : speed;
}

PHYSICS void find_best_swap_score(const SwapArgs *a, int i, double *best_score) {
    int layer = swap_layer(a, i);
    if (layer != NO_LAYER)
        raise_to(&best_score[layer], swap_score(a, i, layer));
}
MAX_KERNEL(find_best_swap_score, SwapArgs, SWAP_LAYER_COUNT)

/* The score must come out as in the kernel above, bit for bit: hence its explicit `fma`. */
PHYSICS void find_swap_partner(const SwapArgs *a, int i, double *negated_id) {
    int layer = swap_layer(a, i);
    if (layer != NO_LAYER && swap_score(a, i, layer) == a->best_score[layer])
        raise_to(&negated_id[layer], -(double)a->id[i]);
}
MAX_KERNEL(find_swap_partner, SwapArgs, SWAP_LAYER_COUNT)

enum { PARTNER_MASS, PARTNER_VELOCITY, PARTNER_SIZE = PARTNER_VELOCITY + 3 };

PHYSICS void describe_swap_partner(const SwapArgs *a, int i, double *partners) {
    for (int layer = 0; layer < SWAP_LAYER_COUNT; layer++)
        if (-(double)a->id[i] == a->negated_id[layer]) {
            partners[layer * PARTNER_SIZE + PARTNER_MASS] += atom_mass(&a->atoms, i);
            sums_add_vector(partners, layer * PARTNER_SIZE + PARTNER_VELOCITY, a->velocity[i]);
        }
}
SUM_KERNEL(describe_swap_partner, SwapArgs, SWAP_LAYER_COUNT *PARTNER_SIZE)

/* A partner's velocity is mirrored in that of the pair's centre of mass. */
PHYSICS void collide_swap_partners(const SwapArgs *a, int i) {
    bool is_first = -(double)a->id[i] == a->negated_id[FIRST_LAYER];
    if (!is_first && -(double)a->id[i] != a->negated_id[MIDDLE_LAYER])
        return;
    const double *other = a->partners + (is_first ? MIDDLE_LAYER : FIRST_LAYER) * PARTNER_SIZE;
    double mass = atom_mass(&a->atoms, i);
    double pull = 2 * other[PARTNER_MASS] / (mass + other[PARTNER_MASS]); /* 0 without a partner */
    vec3 before = a->velocity[i], after = before;
    for (int axis = 0; axis < 3; axis++)
        if (a->rule.carries_heat || axis == a->rule.component)
            after.at[axis] += pull * (other[PARTNER_VELOCITY + axis] - before.at[axis]);
    a->velocity[i] = after;
    if (is_first && a->rule.carries_heat)
        *a->carried += mass * (vec3_dot(before, before) - vec3_dot(after, after)) / 2;
    else if (is_first)
        *a->carried += mass * (after.at[a->rule.component] - before.at[a->rule.component]);
}
KERNEL(collide_swap_partners, SwapArgs)

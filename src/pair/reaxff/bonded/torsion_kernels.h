/* The torsions i-j-k-l about the bonds of an owned atom j.
 *
 * Atom k finds the same torsions as l-k-j-i, on whichever rank owns it. So j takes half of each
 * energy and of its slopes by the central bond's orders, and all of its slopes by the bond to i and
 * by S_j. The weights are ready in the bonds, which makes the second visit cheap. */
#pragma once

#include "pair/reaxff/bonded/shares.h"

/* Keeps the direction of a wing finite where it lies along the axis. */
#define LEAST_WING_SINE 1e-10

/* An outer bond, seen along the central one. */
typedef struct {
    vec3 normal;         /* the unit vector from the axis toward the outer atom */
    double sine, cosine; /* of the angle with the axis */
} Wing;

PHYSICS Wing wing_of(vec3 direction, vec3 axis) {
    vec3 out = across(direction, axis);
    double sine = vec3_norm(out);
    Wing wing = {vec3_scale(1 / at_least(sine, LEAST_WING_SINE), out), sine,
                 vec3_dot(direction, axis)};
    return wing;
}

/* The torsions that share i-j-k. */
typedef struct {
    int i, j, k;
    int near_end, central_end;
    const Bond *near, *central;
    vec3 axis;
    Wing wing;
    double gap;
} TorsionFan;

/* Sums over a fan. Each shape is times the weight of its far bond. */
typedef struct {
    TorsionWeights shapes;
    double by_gap; /* of the energy, as is the next */
    vec3 by_wing;  /* by the wing's sine times its normal */
} FanSums;

/* Returns this torsion's part of by_wing. */
PHYSICS vec3 add_torsion(const TorsionFan *fan, const ReaxTorsion *p, const Bond *far, Wing wing,
                         FanSums *sums) {
    double sines = fan->wing.sine * wing.sine;
    double cosine = clamped_cosine(vec3_dot(fan->wing.normal, wing.normal));
    TorsionShape torsion = torsion_shape(p, fan->gap, sines, cosine);
    TorsionShape conjugation = torsion_conjugation_shape(p, sines, cosine);
    sums->shapes.torsion += far->weights.torsion * torsion.value;
    sums->shapes.conjugation += far->weights.conjugation * conjugation.value;

    TorsionWeights near = fan->near->weights, central = fan->central->weights;
    double t = near.torsion * central.torsion * far->weights.torsion;
    double c = near.conjugation * central.conjugation * far->weights.conjugation;
    double by_sines = t * torsion.by_sines + c * conjugation.by_sines;
    double by_cosine = t * torsion.by_cosine_over_sines + c * conjugation.by_cosine_over_sines;
    sums->by_gap += t * torsion.by_gap;
    vec3 by_wing = vec3_add_scaled(vec3_scale(wing.sine * by_cosine, wing.normal),
                                   wing.sine * (by_sines - by_cosine * cosine), fan->wing.normal);
    sums->by_wing = vec3_add(sums->by_wing, by_wing);
    return by_wing;
}

/* Turning the axis moves the wing too. */
PHYSICS vec3 axis_slope(const TorsionFan *fan, vec3 by_wing) {
    return vec3_scale(-fan->wing.cosine, by_wing);
}

PHYSICS void share_torsion_virial(const Network *n, const TorsionFan *fan, int l, vec3 by_wing) {
    Sharers atoms = {4, {fan->i, fan->j, fan->k, l}};
    share_turning_virial(n, atoms, fan->near_end, by_wing);
    share_turning_virial(n, atoms, fan->central_end, axis_slope(fan, by_wing));
}

/* Rounding is the same from either direction, so j and k agree. */
PHYSICS bool makes_torsion(const Network *n, double near, double central, double far) {
    return central * (near * far) > n->model.control.angle_least_order;
}

PHYSICS FanSums sum_fan(const Network *n, const TorsionFan *fan) {
    const int *entry_by_far_type =
        &n->model.torsion_of[reax_quadruple_index(n->model.type_count, type_index(n, fan->i),
                                                  type_index(n, fan->j), type_index(n, fan->k), 0)];
    FanSums sums = {{0, 0}, 0, vec3_of(0, 0, 0)};
    Span arms = arms_of(n, fan->k);
    for (int arm = arms.first; arm < arms.end; arm++) {
        int end = n->arms[arm], l = n->ends[end].partner;
        const Bond *far = bond_at(n, end);
        if (!makes_torsion(n, fan->near->order.whole, fan->central->order.whole, far->order.whole))
            break;
        int entry = entry_by_far_type[type_index(n, l)];
        if (l == fan->j || l == fan->i || entry == NO_TORSION)
            continue;
        Wing wing = wing_of(direction_from(far, end), fan->axis);
        vec3 by_wing = add_torsion(fan, &n->model.torsions[entry], far, wing, &sums);
        if (n->shares.virial)
            share_torsion_virial(n, fan, l, by_wing);
    }
    return sums;
}

/* The slope of a fan's energy by the order of one of its two shared bonds. */
PHYSICS double fan_slope(const Network *n, const FanSums *sums, const Bond *bond,
                         const Bond *other) {
    TorsionWeights slopes =
        torsion_weight_slopes(&n->model.globals, bond->weights, angle_order(n, bond));
    return slopes.torsion * other->weights.torsion * sums->shapes.torsion +
           slopes.conjugation * other->weights.conjugation * sums->shapes.conjugation;
}

/* Returns the slope of the fan's energy by the gap. */
PHYSICS double add_fan(const Network *n, int j, int near_end, int central_end, double gap,
                       double *sums) {
    const Bond *near = bond_at(n, near_end), *central = bond_at(n, central_end);
    vec3 axis = direction_from(central, central_end);
    Wing wing = wing_of(direction_from(near, near_end), axis);
    int i = n->ends[near_end].partner, k = n->ends[central_end].partner;
    TorsionFan fan = {i, j, k, near_end, central_end, near, central, axis, wing, gap};
    FanSums all = sum_fan(n, &fan);
    TorsionWeights a = near->weights, b = central->weights;
    add_energy(n, j, REAX_TORSION, a.torsion * b.torsion * all.shapes.torsion / 2, sums);
    add_energy(n, j, REAX_TORSION_CONJUGATION,
               a.conjugation * b.conjugation * all.shapes.conjugation / 2, sums);
    n->end_slopes[near_end].by_order.whole += fan_slope(n, &all, near, central);
    n->end_slopes[central_end].by_order.whole += fan_slope(n, &all, central, near) / 2;
    add_turning_slope(n, near_end, all.by_wing);
    add_turning_slope(n, central_end, axis_slope(&fan, all.by_wing));
    return all.by_gap;
}

PHYSICS double angle_excess_of(const Network *n, int atom) {
    return n->valences[atom].total - type_of(n, atom)->valence_angle;
}

/* The order of an atom's strongest arm other than `end`; 0 if there is none. */
PHYSICS double strongest_wing(const Network *n, int atom, int end) {
    Span arms = arms_of(n, atom);
    int arm = arms.first + (n->arms[arms.first] == end);
    return arm < arms.end ? order_of_arm(n, arm) : 0;
}

PHYSICS void add_torsions_about(const Network *n, int j, int central_end, double *sums) {
    const Bond *central = bond_at(n, central_end);
    int k = n->ends[central_end].partner;
    double order = central->order.whole,
           far = strongest_wing(n, k, other_end(central, central_end));
    if (!makes_torsion(n, strongest_wing(n, j, central_end), order, far))
        return;
    Sloped gap = double_bond_gap(&n->model.globals, central->order.pi,
                                 angle_excess_of(n, j) + angle_excess_of(n, k));
    Span arms = arms_of(n, j);
    double by_gap = 0;
    for (int arm = arms.first; arm < arms.end && makes_torsion(n, order_of_arm(n, arm), order, far);
         arm++)
        if (n->arms[arm] != central_end)
            by_gap += add_fan(n, j, n->arms[arm], central_end, gap.value, sums);
    n->end_slopes[central_end].by_order.pi -= by_gap / 2;
    n->by_total[j] += by_gap * gap.slope;
}

PHYSICS void add_torsion_energies(const Network *n, int j, double *sums) {
    Span arms = arms_of(n, j);
    for (int arm = arms.first; arm < arms.end; arm++)
        add_torsions_about(n, j, n->arms[arm], sums);
}
SUM_KERNEL(add_torsion_energies, Network, BONDED_SUM_COUNT)

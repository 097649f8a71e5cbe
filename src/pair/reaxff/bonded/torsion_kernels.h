/* The torsions i-j-k-l about the bonds of an owned atom j. A part is a fan: the torsions that share
 * i-j-k.
 *
 * Atom k finds the same torsions as l-k-j-i, on whichever rank owns it. So j takes half of each
 * energy and of its slopes by the central bond's orders, and all of its slopes by the bond to i and
 * by S_j. The weights are ready in the bonds, which makes the second visit cheap. */
#pragma once

#include "pair/reaxff/bonded/shares.h"
#include "pair/reaxff/bonded/sums.h"

/* Keeps the direction of a wing finite where it lies along the axis. */
#define LEAST_WING_SINE 1e-10

/* An outer bond, seen along the central one. */
typedef struct {
    vec3 normal;         /* the unit vector from the axis toward the outer atom */
    double sine, cosine; /* of the angle with the axis */
} Wing;

PHYSICS Wing wing_of(vec3 direction, vec3 axis) {
    vec3 out = across(direction, axis);
    double sine_squared = vec3_dot(out, out);
    double inverse = quick_inverse_sqrt(at_least(sine_squared, squared(LEAST_WING_SINE)));
    Wing wing = {vec3_scale(inverse, out), sine_squared * inverse, vec3_dot(direction, axis)};
    return wing;
}

typedef struct {
    int j;
    Arm near, central;      /* to i and k */
    const int *entries;     /* of ReaxModel.torsion_of, by the type of l */
    TorsionWeights weights; /* the product of those two's */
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
PHYSICS vec3 add_torsion(const TorsionFan *fan, const ReaxTorsion *p, TorsionWeights far, Wing wing,
                         FanSums *sums) {
    double sines = fan->wing.sine * wing.sine;
    double cosine = clamped_cosine(vec3_dot(fan->wing.normal, wing.normal));
    TorsionShape torsion = torsion_shape(p, fan->gap, sines, cosine);
    TorsionShape conjugation = torsion_conjugation_shape(p, sines, cosine);
    sums->shapes.torsion += far.torsion * torsion.value;
    sums->shapes.conjugation += far.conjugation * conjugation.value;

    double t = fan->weights.torsion * far.torsion, c = fan->weights.conjugation * far.conjugation;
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
    Sharers atoms = {4, {fan->near.end.partner, fan->j, fan->central.end.partner, l}};
    share_turning_virial(n, atoms, spoke_of(n, fan->j, fan->near.end).direction, by_wing);
    share_turning_virial(n, atoms, fan->axis, axis_slope(fan, by_wing));
}

/* Rounding is the same from either direction, so j and k agree. */
PHYSICS bool makes_torsion(const Network *n, const TorsionFan *fan, Arm far) {
    return fan->central.order * (fan->near.order * far.order) > n->model.control.angle_least_order;
}

/* An arm of k that completes a torsion. */
typedef struct {
    BondEnd end;
    int entry;
} FarArm;

/* Takes k's arms from the start of `arms` until one completes a torsion. Since the strongest come
 * first, the first that is too weak ends the search. */
PHYSICS bool take_far_arm(const Network *n, const TorsionFan *fan, Span *arms, FarArm *far) {
    while (arms->first < arms->end) {
        Arm arm = n->arms[arms->first++];
        if (!makes_torsion(n, fan, arm))
            return false;
        if (arm.end.partner == fan->j || arm.end.partner == fan->near.end.partner)
            continue;
        far->end = arm.end;
        far->entry = fan->entries[type_index(n, arm.end.partner)];
        if (far->entry != NO_TORSION)
            return true;
    }
    return false;
}

/* `far` is the arm that was taken before `arms`. */
PHYSICS FanSums sum_fan(const Network *n, const TorsionFan *fan, Span arms, FarArm far) {
    FanSums sums = {{0, 0}, 0, vec3_of(0, 0, 0)};
    do {
        Wing wing = wing_of(spoke_of(n, fan->central.end.partner, far.end).direction, fan->axis);
        vec3 by_wing =
            add_torsion(fan, &n->model.torsions[far.entry], n->weights[far.end.bond], wing, &sums);
        if (n->shares.virial)
            share_torsion_virial(n, fan, far.end.partner, by_wing);
    } while (take_far_arm(n, fan, &arms, &far));
    return sums;
}

/* Notes the slopes of a fan's energy at one of its two arms, of which j has `share` of the order's.
 */
PHYSICS void note_fan_arm(const Network *n, int j, Arm arm, Arm other_arm, const FanSums *sums,
                          double share, vec3 by_direction) {
    TorsionWeights other = n->weights[other_arm.end.bond];
    TorsionWeights slopes = torsion_weight_slopes(&n->model.globals, n->weights[arm.end.bond],
                                                  angle_order(n, arm.order));
    Spoke spoke = spoke_of(n, j, arm.end);
    note_slope(&spoke.slopes->by_order,
               share * (slopes.torsion * other.torsion * sums->shapes.torsion +
                        slopes.conjugation * other.conjugation * sums->shapes.conjugation));
    note_turning_slope(&spoke, by_direction);
}

PHYSICS double angle_excess_of(const Network *n, int atom) {
    return n->valences[atom].total - type_of(n, atom)->valence_angle;
}

/* Completes a fan whose arms are set. Returns the slope of its gap by S_j. */
PHYSICS double open_fan(const Network *n, TorsionFan *fan) {
    BondEnd near = fan->near.end, central = fan->central.end;
    TorsionWeights a = n->weights[near.bond], b = n->weights[central.bond];
    fan->weights.torsion = a.torsion * b.torsion;
    fan->weights.conjugation = a.conjugation * b.conjugation;
    fan->axis = spoke_of(n, fan->j, central).direction;
    fan->wing = wing_of(spoke_of(n, fan->j, near).direction, fan->axis);
    Sloped gap = double_bond_gap(&n->model.globals, n->orders[central.bond].order.pi,
                                 angle_excess_of(n, fan->j) + angle_excess_of(n, central.partner));
    fan->gap = gap.value;
    return gap.slope;
}

PHYSICS int add_torsion_energies_parts(const Network *n, int j) {
    return type_of(n, j)->is_in_torsion_axis ? ordered_arm_pairs(n, j) : 0;
}

PHYSICS void add_torsion_energies(const Network *n, int j, int part, double *sums) {
    Arm arm[2];
    load_arm_pair(n, j, part, arm);
    TorsionFan fan;
    fan.j = j;
    fan.near = arm[0];
    fan.central = arm[1];
    int i = fan.near.end.partner, k = fan.central.end.partner;
    fan.entries = &n->model.torsion_of[reax_quadruple_index(n->model.type_count, type_index(n, i),
                                                            type_index(n, j), type_index(n, k), 0)];
    Span far_arms = n->valences[k].arms;
    FarArm far;
    if (!take_far_arm(n, &fan, &far_arms, &far))
        return;
    double gap_by_total = open_fan(n, &fan);
    FanSums all = sum_fan(n, &fan, far_arms, far);
    add_energy(n, j, fan.weights.torsion * all.shapes.torsion / 2, &sums[0]);
    add_energy(n, j, fan.weights.conjugation * all.shapes.conjugation / 2,
               &sums[REAX_TORSION_CONJUGATION - REAX_TORSION]);
    note_fan_arm(n, j, fan.near, fan.central, &all, 1, all.by_wing);
    note_fan_arm(n, j, fan.central, fan.near, &all, 0.5, axis_slope(&fan, all.by_wing));
    note_slope(&slopes_at(n, fan.central.end.bond, place_in_bond(j, k))->by_pi_order,
               -all.by_gap / 2);
    note_slope(&n->atom_slopes[j].by_total, all.by_gap * gap_by_total);
}
NESTED_SUM_KERNEL(add_torsion_energies, Network, TORSION_SUMS)

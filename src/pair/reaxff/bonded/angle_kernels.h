/* The angles at an owned atom. A part is a fan: the angles that one arm makes with the stronger
 * ones. */
#pragma once

#include "pair/reaxff/bonded/shares.h"
#include "pair/reaxff/bonded/sums.h"

/* Keeps the force of a straight angle finite. */
#define LEAST_ANGLE_SINE 1e-5

typedef struct {
    int j;
    Arm arm;
    Spoke spoke;
    /* The fan's angles mostly have the same entry, and then the same f7 of this arm and f8. */
    int entry;
    Sloped onset, crowding;
    /* Sums of the slopes by what the angles share. */
    double by_order, by_partner_total, by_total, by_pi_count;
    vec3 by_direction;
} AngleFan;

/* Adds one of an angle's energies to its sum, and its slopes to `all`. */
PHYSICS void take_angle_energy(const Network *n, int j, AngleEnergy e, int term, AngleEnergy *all,
                               double *sums) {
    for (int k = 0; k < 2; k++) {
        all->by_order[k] += e.by_order[k];
        all->by_outer_total[k] += e.by_outer_total[k];
    }
    all->by_total += e.by_total;
    all->by_pi_count += e.by_pi_count;
    all->by_theta += e.by_theta;
    add_energy(n, j, e.energy, &sums[term - REAX_ANGLE]);
}

/* Adds the energies of every entry for the angle with another arm, and returns their slopes. */
PHYSICS AngleEnergy add_angle_entries(const Network *n, AngleFan *fan, Arm other,
                                      ReaxAngleRange entries, double theta, double *sums) {
    const ReaxGlobals *g = &n->model.globals;
    const int j = fan->j;
    const AngleCentre *centre = &n->centres[j];
    const double order[2] = {angle_order(n, fan->arm.order), angle_order(n, other.order)};
    AngleEnergy all = no_angle_energy();
    for (int entry = entries.first; entry < entries.first + entries.count; entry++) {
        const ReaxAngle *p = &n->model.angles[entry];
        if (entry != fan->entry) {
            fan->entry = entry;
            fan->onset = angle_onset(type_of(n, j), p, order[0], n->log_orders[fan->arm.end.bond]);
            fan->crowding = angle_crowding(g, type_of(n, j), p, centre);
        }
        const Sloped onset[2] = {
            fan->onset, angle_onset(type_of(n, j), p, order[1], n->log_orders[other.end.bond])};
        take_angle_energy(n, j, bending_energy(p, centre, onset, fan->crowding, theta), REAX_ANGLE,
                          &all, sums);
        if (p->p_pen1 != 0)
            take_angle_energy(n, j, penalty_energy(g, p, centre, order), REAX_PENALTY, &all, sums);
        if (p->p_coa1 != 0) {
            const double outer_total[2] = {n->valences[fan->arm.end.partner].total,
                                           n->valences[other.end.partner].total};
            take_angle_energy(n, j, angle_conjugation_energy(g, p, centre, order, outer_total),
                              REAX_ANGLE_CONJUGATION, &all, sums);
        }
    }
    return all;
}

PHYSICS void note_arm_slopes(const Spoke *spoke, double by_order, double by_partner_total,
                             vec3 by_direction) {
    note_slope(&spoke->slopes->by_order, by_order);
    note_slope(&spoke->slopes->by_partner_total, by_partner_total);
    note_turning_slope(spoke, by_direction);
}

PHYSICS void add_angle(const Network *n, AngleFan *fan, Arm other, double *sums) {
    int i = fan->arm.end.partner, j = fan->j, k = other.end.partner;
    ReaxAngleRange entries = n->model.angle_ranges[reax_triple_index(
        n->model.type_count, type_index(n, i), type_index(n, j), type_index(n, k))];
    if (entries.count == 0)
        return;
    Spoke spoke = spoke_of(n, j, other.end);
    double cosine = clamped_cosine(vec3_dot(fan->spoke.direction, spoke.direction));
    AngleEnergy e = add_angle_entries(n, fan, other, entries, acos(cosine), sums);
    double by_cosine =
        -e.by_theta * quick_inverse_sqrt(at_least(1 - cosine * cosine, squared(LEAST_ANGLE_SINE)));
    vec3 by_direction[2] = {vec3_scale(by_cosine, spoke.direction),
                            vec3_scale(by_cosine, fan->spoke.direction)};
    fan->by_order += e.by_order[0];
    fan->by_partner_total += e.by_outer_total[0];
    fan->by_direction = vec3_add(fan->by_direction, by_direction[0]);
    fan->by_total += e.by_total;
    fan->by_pi_count += e.by_pi_count;
    note_arm_slopes(&spoke, e.by_order[1], e.by_outer_total[1], by_direction[1]);
    if (n->shares.virial) {
        Sharers atoms = {3, {i, j, k, 0}};
        share_turning_virial(n, atoms, fan->spoke.direction, by_direction[0]);
        share_turning_virial(n, atoms, spoke.direction, by_direction[1]);
    }
}

PHYSICS int add_angle_energies_parts(const Network *n, int j) {
    return int_max(span_length(n->valences[j].arms) - 1, 0);
}

/* An atom's bonds lie scattered among those of its partners. A GPU has other warps to hide that. */
PHYSICS void fetch_arms_ahead(const Network *n, int j) {
#ifndef __CUDA_ARCH__
    for (int k = n->valences[j].arms.first; k < n->valences[j].arms.end; k++) {
        BondEnd end = n->arms[k].end;
        const EndSlopes *slopes = slopes_at(n, end.bond, place_in_bond(j, end.partner));
        __builtin_prefetch(&n->shapes[end.bond]);
        __builtin_prefetch(&n->log_orders[end.bond]);
        __builtin_prefetch(&slopes->by_order);
        __builtin_prefetch(&slopes->by_arm.z);
    }
#endif
}

/* Since the strongest arms come first, the first that is too weak ends the fan. */
PHYSICS void add_angle_energies(const Network *n, int j, int part, double *sums) {
    if (part == 0 && j + 2 < n->owned)
        fetch_arms_ahead(n, j + 2);
    const Arm *arms = n->arms + n->valences[j].arms.first;
    const Arm arm = arms[part + 1];
    const Sloped unset = {0, 0};
    AngleFan fan = {j, arm, spoke_of(n, j, arm.end), -1, unset, unset, 0, 0,
                    0, 0,   vec3_of(0, 0, 0)};
    for (int k = 0; k <= part && arm.order * arms[k].order > n->model.control.angle_least_product;
         k++)
        add_angle(n, &fan, arms[k], sums);
    note_arm_slopes(&fan.spoke, fan.by_order, fan.by_partner_total, fan.by_direction);
    note_slope(&n->atom_slopes[j].by_total, fan.by_total);
    note_slope(&n->atom_slopes[j].by_pi_count, fan.by_pi_count);
}
NESTED_SUM_KERNEL(add_angle_energies, Network, ANGLE_SUMS)

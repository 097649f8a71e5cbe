/* The angles at an owned atom. A part is a pair of its arms. */
#pragma once

#include "pair/reaxff/bonded/shares.h"
#include "pair/reaxff/bonded/sums.h"

/* Keeps the force of a straight angle finite. */
#define LEAST_ANGLE_SINE 1e-5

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

/* Adds the energies of every entry for the angle between two arms, and returns their slopes. */
PHYSICS AngleEnergy add_angle_entries(const Network *n, int j, const Arm arm[2],
                                      ReaxAngleRange entries, double theta, double *sums) {
    const ReaxGlobals *g = &n->model.globals;
    const AngleCentre *centre = &n->centres[j];
    const double order[2] = {angle_order(n, arm[0].order), angle_order(n, arm[1].order)};
    AngleEnergy all = no_angle_energy();
    for (int entry = entries.first; entry < entries.first + entries.count; entry++) {
        const ReaxAngle *p = &n->model.angles[entry];
        take_angle_energy(n, j, bending_energy(g, type_of(n, j), p, centre, order, theta),
                          REAX_ANGLE, &all, sums);
        if (p->p_pen1 != 0)
            take_angle_energy(n, j, penalty_energy(g, p, centre, order), REAX_PENALTY, &all, sums);
        if (p->p_coa1 != 0) {
            const double outer_total[2] = {n->valences[arm[0].end.partner].total,
                                           n->valences[arm[1].end.partner].total};
            take_angle_energy(n, j, angle_conjugation_energy(g, p, centre, order, outer_total),
                              REAX_ANGLE_CONJUGATION, &all, sums);
        }
    }
    return all;
}

PHYSICS int add_angle_energies_parts(const Network *n, int j) {
    return ordered_arm_pairs(n, j) / 2;
}

PHYSICS void add_angle_energies(const Network *n, int j, int part, double *sums) {
    Arm arm[2];
    load_arm_pair(n, j, part, arm);
    if (!(arm[0].order * arm[1].order > n->model.control.angle_least_product))
        return;
    int i = arm[0].end.partner, k = arm[1].end.partner;
    ReaxAngleRange entries = n->model.angle_ranges[reax_triple_index(
        n->model.type_count, type_index(n, i), type_index(n, j), type_index(n, k))];
    if (entries.count == 0)
        return;
    const Spoke spoke[2] = {spoke_of(n, j, arm[0].end), spoke_of(n, j, arm[1].end)};
    double cosine = clamped_cosine(vec3_dot(spoke[0].direction, spoke[1].direction));
    AngleEnergy e = add_angle_entries(n, j, arm, entries, acos(cosine), sums);
    double by_cosine =
        -e.by_theta * quick_inverse_sqrt(at_least(1 - cosine * cosine, squared(LEAST_ANGLE_SINE)));
    Sharers atoms = {3, {i, j, k, 0}};
    UNROLL(2)
    for (int side = 0; side < 2; side++) {
        vec3 by_direction = vec3_scale(by_cosine, spoke[1 - side].direction);
        note_slope(&spoke[side].slopes->by_order, e.by_order[side]);
        note_slope(&spoke[side].slopes->by_partner_total, e.by_outer_total[side]);
        note_turning_slope(&spoke[side], by_direction);
        if (n->shares.virial)
            share_turning_virial(n, atoms, spoke[side].direction, by_direction);
    }
    note_slope(&n->atom_slopes[j].by_total, e.by_total);
    note_slope(&n->atom_slopes[j].by_pi_count, e.by_pi_count);
}
NESTED_SUM_KERNEL(add_angle_energies, Network, ANGLE_SUMS)

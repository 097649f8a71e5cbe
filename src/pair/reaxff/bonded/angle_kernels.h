/* The angles at an owned atom. */
#pragma once

#include "pair/reaxff/bonded/angle.h"
#include "pair/reaxff/bonded/lone_pair.h"
#include "pair/reaxff/bonded/shares.h"

/* Keeps the force of a straight angle finite. */
#define LEAST_ANGLE_SINE 1e-5

/* U = sum (Bpi + Bpipi) + (1 - exp(-sum B^8)) (valence_angle - S - p_val8 n), where the lone pairs
 * n count only while electrons are unpaired. */
typedef struct {
    double value, by_total, by_eighth_powers;
} PiCount;

PHYSICS double seventh_power(double x) {
    return squared(x * x * x) * x;
}

PHYSICS PiCount pi_count_of(const Network *n, int j) {
    Span ends = ends_of(n, j);
    double pi = 0, eighth_powers = 0;
    for (int end = ends.first; end < ends.end; end++) {
        Orders order = bond_at(n, end)->order;
        pi += order.pi + order.pipi;
        eighth_powers += seventh_power(order.whole) * order.whole;
    }
    const ReaxType *type = type_of(n, j);
    Valence valence = n->valences[j];
    double p_val8 = unpaired_excess(type, valence.total) < 0 ? n->model.globals.p_val8 : 0;
    double room = type->valence_angle - valence.total - p_val8 * valence.lone_pairs.value;
    double weak = exp(-eighth_powers);
    PiCount count = {pi + (1 - weak) * room, (weak - 1) * (1 + p_val8 * valence.lone_pairs.slope),
                     weak * room};
    return count;
}

PHYSICS void add_pi_count_slope(const Network *n, int j, const PiCount *count, double slope) {
    Span ends = ends_of(n, j);
    n->by_total[j] += slope * count->by_total;
    for (int end = ends.first; end < ends.end; end++) {
        Orders *by_order = &n->end_slopes[end].by_order;
        by_order->whole +=
            slope * count->by_eighth_powers * 8 * seventh_power(bond_at(n, end)->order.whole);
        by_order->pi += slope;
        by_order->pipi += slope;
    }
}

/* Adds the slopes of one of an angle's energies to `all`, and returns that energy. */
PHYSICS double take_angle_energy(AngleEnergy *all, AngleEnergy e) {
    for (int k = 0; k < 2; k++) {
        all->by_order[k] += e.by_order[k];
        all->by_outer_total[k] += e.by_outer_total[k];
    }
    all->by_total += e.by_total;
    all->by_pi_count += e.by_pi_count;
    all->by_theta += e.by_theta;
    return e.energy;
}

/* Adds the energies of every entry for the angle between two ends, and returns their slopes. */
PHYSICS AngleEnergy add_angle_entries(const Network *n, int j, const AngleCentre *centre,
                                      const int end[2], ReaxAngleRange entries, double theta,
                                      double *sums) {
    const ReaxGlobals *g = &n->model.globals;
    double order[2], outer_total[2];
    for (int k = 0; k < 2; k++) {
        order[k] = angle_order(n, bond_at(n, end[k]));
        outer_total[k] = n->valences[n->ends[end[k]].partner].total;
    }
    AngleEnergy all = no_angle_energy();
    for (int entry = entries.first; entry < entries.first + entries.count; entry++) {
        const ReaxAngle *p = &n->model.angles[entry];
        AngleEnergy e = bending_energy(g, type_of(n, j), p, centre, order, theta);
        add_energy(n, j, REAX_ANGLE, take_angle_energy(&all, e), sums);
        if (p->p_pen1 != 0) {
            e = penalty_energy(g, p, centre, order);
            add_energy(n, j, REAX_PENALTY, take_angle_energy(&all, e), sums);
        }
        if (p->p_coa1 != 0) {
            e = angle_conjugation_energy(g, p, centre, order, outer_total);
            add_energy(n, j, REAX_ANGLE_CONJUGATION, take_angle_energy(&all, e), sums);
        }
    }
    return all;
}

/* Returns the slope by U. */
PHYSICS double add_angle(const Network *n, int j, const AngleCentre *centre, const int end[2],
                         double *sums) {
    ReaxAngleRange entries = n->model.angle_ranges[reax_triple_index(
        n->model.type_count, type_index(n, n->ends[end[0]].partner), type_index(n, j),
        type_index(n, n->ends[end[1]].partner))];
    if (entries.count == 0)
        return 0;
    const vec3 direction[2] = {direction_from(bond_at(n, end[0]), end[0]),
                               direction_from(bond_at(n, end[1]), end[1])};
    double cosine = clamped_cosine(vec3_dot(direction[0], direction[1]));
    AngleEnergy e = add_angle_entries(n, j, centre, end, entries, acos(cosine), sums);
    double by_cosine = -e.by_theta / at_least(sqrt(1 - cosine * cosine), LEAST_ANGLE_SINE);
    Sharers atoms = {3, {n->ends[end[0]].partner, j, n->ends[end[1]].partner, 0}};
    for (int k = 0; k < 2; k++) {
        vec3 by_direction = vec3_scale(by_cosine, direction[1 - k]);
        n->end_slopes[end[k]].by_order.whole += e.by_order[k];
        n->end_slopes[end[k]].by_partner_total += e.by_outer_total[k];
        add_turning_slope(n, end[k], by_direction);
        if (n->shares.virial)
            share_turning_virial(n, atoms, end[k], by_direction);
    }
    n->by_total[j] += e.by_total;
    return e.by_pi_count;
}

PHYSICS void add_angle_energies(const Network *n, int j, double *sums) {
    Span arms = arms_of(n, j);
    if (arms.end - arms.first < 2)
        return;
    PiCount count = pi_count_of(n, j);
    AngleCentre centre =
        angle_centre(&n->model.globals, type_of(n, j), n->valences[j].total, count.value);
    double by_pi_count = 0, least = n->model.control.angle_least_product;
    for (int a = arms.first; a < arms.end; a++)
        for (int b = a + 1; b < arms.end && order_of_arm(n, a) * order_of_arm(n, b) > least; b++) {
            const int end[2] = {n->arms[a], n->arms[b]};
            by_pi_count += add_angle(n, j, &centre, end, sums);
        }
    add_pi_count_slope(n, j, &count, by_pi_count);
}
SUM_KERNEL(add_angle_energies, Network, BONDED_SUM_COUNT)

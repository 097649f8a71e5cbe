/* The three energies of an angle i-j-k. A bond's A is its order less the least that makes an angle,
 * and S is an atom's total bond order. */
#pragma once

#include "pair/reaxff/bonded/curves.h"
#include "pair/reaxff/model.h"

/* Force fields are fitted with pi rounded so. */
#define REAX_RADIANS_PER_DEGREE (3.14159265 / 180)

/* What all the angles at one atom share. The slopes are by its S, but for the first. */
typedef struct ALIGNED(16) {
    Sloped bend; /* theta0 = 180 degrees - bend theta_00; the slope is by U */
    Sloped penalty, conjugation;
    double excess; /* S - valence_angle */
} AngleCentre;

/* Takes U, which counts the centre's pi bonds, smoothly to between 0 and 2. */
PHYSICS Sloped bounded_pi_count(const ReaxGlobals *g, double u) {
    if (u <= 0 || u >= 2)
        return sloped(u <= 0 ? 0 : 2, 0);
    double from_bound = u <= 1 ? u : 2 - u, power = quick_power(from_bound, g->p_val9);
    return sloped(u <= 1 ? power : 2 - power, g->p_val9 * power * quick_inverse(from_bound));
}

PHYSICS AngleCentre angle_centre(const ReaxGlobals *g, const ReaxType *type, double total,
                                 double pi_count) {
    Sloped bounded = bounded_pi_count(g, pi_count);
    double straight = quick_exp(-g->p_val10 * (2 - bounded.value));
    AngleCentre centre = {sloped(1 - straight, -g->p_val10 * straight * bounded.slope),
                          plateau(-g->p_pen3, g->p_pen4, total - type->valence),
                          logistic(1, g->p_coa2, total - type->valence_boc),
                          total - type->valence_angle};
    return centre;
}

typedef struct {
    double energy;
    double by_order[2], by_outer_total[2]; /* for the two bonds, and the atoms at their far ends */
    double by_total, by_pi_count;          /* of the centre */
    double by_theta;
} AngleEnergy;

PHYSICS AngleEnergy no_angle_energy(void) {
    AngleEnergy e = {0, {0, 0}, {0, 0}, 0, 0, 0};
    return e;
}

/* f7 = 1 - exp(-p_val3 A^p_val4) */
PHYSICS Sloped angle_onset(const ReaxType *type, const ReaxAngle *p, double order,
                           double log_order) {
    double exponent = type->p_val3 * quick_exp(p->p_val4 * log_order), rest = quick_exp(-exponent);
    return sloped(1 - rest, rest * exponent * p->p_val4 * quick_inverse(order));
}

/* f8 = p_val5 - (p_val5 - 1) plateau(excess) */
PHYSICS Sloped angle_crowding(const ReaxGlobals *g, const ReaxType *type, const ReaxAngle *p,
                              const AngleCentre *centre) {
    Sloped crowding = plateau(g->p_val6, -p->p_val7, centre->excess);
    return sloped(type->p_val5 - (type->p_val5 - 1) * crowding.value,
                  (1 - type->p_val5) * crowding.slope);
}

/* E = f7(A_ij) f7(A_jk) f8 p_val1 (1 - exp(-p_val2 (theta0 - theta)^2)), without the 1 if p_val1 is
 * negative. */
PHYSICS AngleEnergy bending_energy(const ReaxAngle *p, const AngleCentre *centre,
                                   const Sloped f7[2], Sloped f8, double theta) {
    double offset = (180 - p->theta_00 * centre->bend.value) * REAX_RADIANS_PER_DEGREE - theta;
    double well = p->p_val1 * quick_exp(-p->p_val2 * offset * offset);
    double height = at_least(p->p_val1, 0) - well, onset = f7[0].value * f7[1].value;

    AngleEnergy e = no_angle_energy();
    e.energy = onset * f8.value * height;
    e.by_order[0] = f7[0].slope * f7[1].value * f8.value * height;
    e.by_order[1] = f7[0].value * f7[1].slope * f8.value * height;
    e.by_total = onset * f8.slope * height;
    e.by_theta = -2 * p->p_val2 * offset * well * onset * f8.value;
    e.by_pi_count = e.by_theta * p->theta_00 * REAX_RADIANS_PER_DEGREE * centre->bend.slope;
    return e;
}

/* For two double bonds at one atom, as in allene:
 * E = p_pen1 penalty(S_j) exp(-p_pen2 [(A_ij - 2)^2 + (A_jk - 2)^2]) */
PHYSICS AngleEnergy penalty_energy(const ReaxGlobals *g, const ReaxAngle *p,
                                   const AngleCentre *centre, const double order[2]) {
    double peak =
        p->p_pen1 * quick_exp(-g->p_pen2 * (squared(order[0] - 2) + squared(order[1] - 2)));
    AngleEnergy e = no_angle_energy();
    e.energy = peak * centre->penalty.value;
    e.by_total = peak * centre->penalty.slope;
    for (int k = 0; k < 2; k++)
        e.by_order[k] = -2 * g->p_pen2 * (order[k] - 2) * e.energy;
    return e;
}

/* For the nitro group: E = p_coa1 conjugation(S_j) times, for each bond and its outer atom,
 * exp(-p_coa3 (S - A)^2 - p_coa4 (A - 1.5)^2). */
PHYSICS AngleEnergy angle_conjugation_energy(const ReaxGlobals *g, const ReaxAngle *p,
                                             const AngleCentre *centre, const double order[2],
                                             const double outer_total[2]) {
    double exponent = 0;
    for (int k = 0; k < 2; k++)
        exponent -=
            g->p_coa3 * squared(outer_total[k] - order[k]) + g->p_coa4 * squared(order[k] - 1.5);
    double peak = p->p_coa1 * quick_exp(exponent);
    AngleEnergy e = no_angle_energy();
    e.energy = peak * centre->conjugation.value;
    e.by_total = peak * centre->conjugation.slope;
    for (int k = 0; k < 2; k++) {
        e.by_outer_total[k] = -2 * g->p_coa3 * (outer_total[k] - order[k]) * e.energy;
        e.by_order[k] = -2 * g->p_coa4 * (order[k] - 1.5) * e.energy - e.by_outer_total[k];
    }
    return e;
}

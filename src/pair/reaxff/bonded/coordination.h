/* The energy of an atom that has more bonds, or fewer, than its valence. With D its excess of bond
 * order and L its deficit of lone pairs, which counts only if the atom is light:
 *
 *     P = sum over bonds of (D_j - L_j) (Bpi + Bpipi)      L_j counts only if both atoms are light
 *     W = sum over bonds of p_ovun1 De_sigma B
 *     C = D - L / (1 + p_ovun3 exp(p_ovun4 P)) */
#pragma once

#include "pair/reaxff/bonded/curves.h"
#include "pair/reaxff/model.h"

typedef struct {
    double energy;
    double by_excess, by_deficit, by_pi_excess, by_strength; /* by D, L, P and W */
} CoordinationEnergy;

/* E / W = C / (C + valence) / (1 + exp(p_ovun2 C)), and its slope by C. The small term keeps a
 * lone atom finite. */
PHYSICS Sloped overcoordination(const ReaxType *type, double c) {
    double inverse = quick_inverse(c + type->valence + 1e-8), ratio = c * inverse;
    Sloped onset = logistic(1, type->p_ovun2, c);
    return sloped(ratio * onset.value, (1 - ratio) * inverse * onset.value + ratio * onset.slope);
}

/* E (1 + p_ovun7 exp(p_ovun8 P)) = -p_ovun5 (1 - exp(p_ovun6 C)) / (1 + exp(-p_ovun2 C)), and its
 * slope by C. */
PHYSICS Sloped undercoordination(const ReaxGlobals *g, const ReaxType *type, double c) {
    double growth = quick_exp(g->p_ovun6 * c);
    Sloped onset = logistic(1, -type->p_ovun2, c);
    return sloped(type->p_ovun5 * (growth - 1) * onset.value,
                  type->p_ovun5 * (g->p_ovun6 * growth * onset.value + (growth - 1) * onset.slope));
}

PHYSICS CoordinationEnergy coordination_energy(const ReaxGlobals *g, const ReaxType *type,
                                               double excess, double deficit, double pi_excess,
                                               double strength) {
    Sloped share = logistic(g->p_ovun3, g->p_ovun4, pi_excess);
    Sloped resonance = logistic(g->p_ovun7, g->p_ovun8, pi_excess);
    double c = excess - deficit * share.value;
    Sloped over = overcoordination(type, c), under = undercoordination(g, type, c);
    double by_c = strength * over.slope + resonance.value * under.slope;
    CoordinationEnergy e = {
        strength * over.value + resonance.value * under.value, by_c, -by_c * share.value,
        resonance.slope * under.value - by_c * deficit * share.slope, over.value};
    return e;
}

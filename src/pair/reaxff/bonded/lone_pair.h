/* An atom's lone pairs, and the energy of losing them. Slopes are by S, its total bond order. */
#pragma once

#include "pair/reaxff/bonded/curves.h"
#include "pair/reaxff/model.h"

/* With S - valence_electrons = 2 m + x, and m a whole number rounded toward 0, returns x. */
PHYSICS double unpaired_excess(const ReaxType *type, double total) {
    double excess = total - type->valence_electrons;
    return excess - 2 * trunc(excess / 2);
}

/* n = exp(-p_lp1 (2 + x)^2) - m */
PHYSICS Sloped lone_pair_count(const ReaxGlobals *g, const ReaxType *type, double total) {
    double x = unpaired_excess(type, total), m = trunc((total - type->valence_electrons) / 2);
    double forming = quick_exp(-g->p_lp1 * squared(2 + x));
    return sloped(forming - m, -2 * g->p_lp1 * (2 + x) * forming);
}

/* L, how many fewer lone pairs the atom has than its element's usual number. */
PHYSICS Sloped lone_pair_deficit(const ReaxType *type, Sloped count) {
    return sloped((type->valence_electrons - type->valence) / 2 - count.value, -count.slope);
}

/* E = p_lp2 L / (1 + exp(-75 L)) */
PHYSICS Sloped lone_pair_energy(const ReaxType *type, Sloped deficit) {
    Sloped onset = logistic(1, -75, deficit.value);
    return sloped(type->p_lp2 * deficit.value * onset.value,
                  type->p_lp2 * (onset.value + deficit.value * onset.slope) * deficit.slope);
}

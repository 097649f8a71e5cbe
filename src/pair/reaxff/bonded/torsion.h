/* The two energies of a torsion i-j-k-l. Each is a shape times one weight for each of the three
 * bonds. W = sin(theta_ijk) sin(theta_jkl), and omega is 0 for cis. */
#pragma once

#include "pair/reaxff/bonded/curves.h"
#include "pair/reaxff/model.h"

/* With A the bond's order less the least that makes an angle: 1 - exp(-p_tor2 A), and
 * exp(-p_cot2 (A - 1.5)^2). */
typedef struct ALIGNED(16) {
    double torsion, conjugation;
} TorsionWeights;

PHYSICS TorsionWeights torsion_weights(const ReaxGlobals *g, double order) {
    TorsionWeights w = {1 - quick_exp(-g->p_tor2 * order),
                        quick_exp(-g->p_cot2 * squared(order - 1.5))};
    return w;
}

PHYSICS TorsionWeights torsion_weight_slopes(const ReaxGlobals *g, TorsionWeights w, double order) {
    TorsionWeights slopes = {g->p_tor2 * (1 - w.torsion),
                             -2 * g->p_cot2 * (order - 1.5) * w.conjugation};
    return slopes;
}

/* X = 2 - Bpi - plateau(y), how far the central bond is from a double bond. y is the sum over j and
 * k of S - valence_angle, and the slope is by y. */
PHYSICS Sloped double_bond_gap(const ReaxGlobals *g, double pi_order, double excess_sum) {
    Sloped f11 = plateau(-g->p_tor3, g->p_tor4, excess_sum);
    return sloped(2 - pi_order - f11.value, -f11.slope);
}

/* The slope by the cosine is given over W, which leaves it finite where three atoms are in line. */
typedef struct {
    double value, by_sines, by_cosine_over_sines, by_gap;
} TorsionShape;

/* W / 2 [V1 (1 + cos omega) + V2 exp(p_tor1 X^2) (1 - cos 2 omega) + V3 (1 + cos 3 omega)] */
PHYSICS TorsionShape torsion_shape(const ReaxTorsion *p, double gap, double sines, double cosine) {
    double v2 = p->v2 * quick_exp(p->p_tor1 * gap * gap), cosine2 = cosine * cosine;
    double twofold = v2 * (1 - cosine2);
    double barrier =
        (p->v1 * (1 + cosine) + p->v3 * (1 + cosine * (4 * cosine2 - 3))) / 2 + twofold;
    TorsionShape shape = {sines * barrier, barrier,
                          (p->v1 + p->v3 * (12 * cosine2 - 3)) / 2 - 2 * v2 * cosine,
                          sines * twofold * 2 * p->p_tor1 * gap};
    return shape;
}

/* p_cot1 [1 + (cos^2 omega - 1) W] */
PHYSICS TorsionShape torsion_conjugation_shape(const ReaxTorsion *p, double sines, double cosine) {
    double twist = p->p_cot1 * (cosine * cosine - 1);
    TorsionShape shape = {p->p_cot1 + twist * sines, twist, 2 * p->p_cot1 * cosine, 0};
    return shape;
}

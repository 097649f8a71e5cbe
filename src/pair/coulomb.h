/* Coulomb's law, plain, smoothed, or as the real-space part of an Ewald sum. `charges` is the
 * product of the two charges and Coulomb's constant. */
#pragma once

#include "pair/switching.h"

typedef enum { COULOMB_NONE, COULOMB_CUT, COULOMB_LONG, COULOMB_SWITCHED, COULOMB_DSF } CoulombKind;

/* E = q q / r. */
PHYSICS PairTerm coulomb_cut(Distance d, real charges) {
    real energy = charges * d.inverse;
    PairTerm term = {.energy = energy, .force_over_r = energy * d.inverse_squared};
    return term;
}

/* Loops know the first three numbers of terms as constants. A float usually needs the third, and a
 * fit that need only match the kspace accuracy less. None has fewer, or a number between. A loop
 * may take more than a fit has, since the rest are 0. */
enum { EWALD_FEWEST_TERMS = 7, EWALD_FEW_TERMS = 9, EWALD_USUAL_TERMS = 13, EWALD_MOST_TERMS = 48 };

/* The part of 1 / r that kspace computes, erf(g r) / r, is smooth in r^2. It and its force over r
 * are polynomials in t = scale r^2 - 1, which runs from -1 to 1 at the cutoff. */
typedef struct {
    scalar scale;
    int terms;
    scalar energy[EWALD_MOST_TERMS], force_over_r[EWALD_MOST_TERMS];
} EwaldFit;

/* Horner's rule. In two chains, for the even and the odd powers, it costs a product more but has
 * half the latency, which a GPU hides anyway in floats. */
#if defined(__CUDA_ARCH__) && SCALAR_IS_FLOAT
enum { HORNER_CHAINS = 1 };
#else
enum { HORNER_CHAINS = 2 };
#endif

PHYSICS void horner_step(real *chains, real power, const scalar *coefficients) {
    UNROLL(2)
    for (int c = 0; c < HORNER_CHAINS; c++)
        chains[c] = chains[c] * power + coefficients[-c];
}

/* `terms` is odd. */
PHYSICS real ewald_polynomial(const scalar *coefficient, int terms, real t) {
    real power = HORNER_CHAINS == 2 ? t * t : t;
    real chains[] = {real_of(coefficient[terms - 1]), real_of(coefficient[terms - 2])};
    UNROLL(1)
    for (int k = terms - 1 - HORNER_CHAINS; k >= EWALD_USUAL_TERMS - 1; k -= HORNER_CHAINS)
        horner_step(chains, power, coefficient + k);
    UNROLL(12)
    for (int k = EWALD_USUAL_TERMS - 1 - HORNER_CHAINS; k > 0; k -= HORNER_CHAINS)
        if (k < EWALD_FEWEST_TERMS - 1 || k < terms - 1)
            horner_step(chains, power, coefficient + k);
    real sum = chains[0] * power + coefficient[0];
    return HORNER_CHAINS == 2 ? sum + chains[1] * t : sum;
}

/* E = q q erfc(g r) / r. `terms` is the fit's, which a loop may know as a constant. */
PHYSICS PairTerm coulomb_long(Distance d, real charges, const EwaldFit *fit, int terms) {
    real t = d.squared * fit->scale - R(1);
    PairTerm term = {.energy = charges * (d.inverse - ewald_polynomial(fit->energy, terms, t)),
                     .force_over_r = charges * (d.inverse * d.inverse_squared -
                                                ewald_polynomial(fit->force_over_r, terms, t))};
    return term;
}

/* E = S(r) q q / r. As in LAMMPS the force is switched as it stands, and is not the gradient. */
PHYSICS PairTerm coulomb_switched(Distance d, real charges, const real *p) {
    return coulomb_cut(d, charges * switching(d, p).energy);
}

/* The damped shifted force of Fennell and Gezelter, J. Chem. Phys. 124, 234104 (2006):
 * E = q q (erfc(g r) / r - offset + slope r), which vanishes at the cutoff with its force. */
enum { DSF_OFFSET, DSF_SLOPE };

PHYSICS PairTerm coulomb_dsf(Distance d, real charges, const real *p, const EwaldFit *fit,
                             int terms) {
    PairTerm term = coulomb_long(d, charges, fit, terms);
    term.energy += charges * (p[DSF_SLOPE] * d.r - p[DSF_OFFSET]);
    term.force_over_r -= charges * p[DSF_SLOPE] * d.inverse;
    return term;
}

enum { COULOMB_PARAMETERS = 2 }; /* the most that a kind has */

/* Whether the kind has an EwaldFit. A special pair then gets the whole term, less the part of the
 * bare q q / r that its factor takes away; with the other kinds the factor scales the term. */
PHYSICS bool coulomb_is_damped(CoulombKind kind) {
    return kind == COULOMB_LONG || kind == COULOMB_DSF;
}

/* For any kind but COULOMB_NONE. */
PHYSICS PairTerm coulomb_term(CoulombKind kind, Distance d, real charges, const real *parameters,
                              const EwaldFit *fit, int terms) {
    if (kind == COULOMB_LONG)
        return coulomb_long(d, charges, fit, terms);
    if (kind == COULOMB_DSF)
        return coulomb_dsf(d, charges, parameters, fit, terms);
    return kind == COULOMB_CUT ? coulomb_cut(d, charges) : coulomb_switched(d, charges, parameters);
}

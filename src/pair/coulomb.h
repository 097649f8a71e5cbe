/* Coulomb's law, plain or as the real-space part of an Ewald sum. `charges` is the product of the
 * two charges and Coulomb's constant. */
#pragma once

#include "pair/potential.h"

typedef enum { COULOMB_NONE, COULOMB_CUT, COULOMB_LONG } CoulombKind;

/* E = q q / r. */
PHYSICS PairTerm coulomb_cut(Distance d, real charges) {
    real energy = charges * d.inverse;
    PairTerm term = {.energy = energy, .force_over_r = energy * d.inverse_squared};
    return term;
}

/* Polynomials have at least the first number of terms, which is what a float usually needs. */
enum { EWALD_USUAL_TERMS = 13, EWALD_MOST_TERMS = 48 };

/* The part of 1 / r that kspace computes, erf(g r) / r, is smooth in r^2. It and its force over r
 * are polynomials in t = scale r^2 - 1, which runs from -1 to 1 at the cutoff. */
typedef struct {
    scalar scale;
    int terms;
    scalar energy[EWALD_MOST_TERMS], force_over_r[EWALD_MOST_TERMS];
} EwaldFit;

/* Horner's rule on the even and the odd powers, as two chains that overlap. `terms` is odd. */
PHYSICS real ewald_polynomial(const scalar *coefficient, int terms, real t) {
    real t2 = t * t, even = real_of(coefficient[EWALD_USUAL_TERMS - 1]),
         odd = real_of(coefficient[EWALD_USUAL_TERMS - 2]);
    if (terms > EWALD_USUAL_TERMS) {
        even = real_of(coefficient[terms - 1]);
        odd = real_of(coefficient[terms - 2]);
        UNROLL(1)
        for (int k = terms - 3; k >= EWALD_USUAL_TERMS - 1; k -= 2) {
            even = even * t2 + coefficient[k];
            odd = odd * t2 + coefficient[k - 1];
        }
    }
    UNROLL(8)
    for (int k = EWALD_USUAL_TERMS - 3; k > 0; k -= 2) {
        even = even * t2 + coefficient[k];
        odd = odd * t2 + coefficient[k - 1];
    }
    return (even * t2 + coefficient[0]) + odd * t;
}

/* E = q q erfc(g r) / r. `terms` is the fit's, which a loop may know as a constant. */
PHYSICS PairTerm coulomb_long(Distance d, real charges, const EwaldFit *fit, int terms) {
    real t = d.squared * fit->scale - R(1);
    PairTerm term = {.energy = charges * (d.inverse - ewald_polynomial(fit->energy, terms, t)),
                     .force_over_r = charges * (d.inverse * d.inverse_squared -
                                                ewald_polynomial(fit->force_over_r, terms, t))};
    return term;
}

/* The inside of a pairwise style, for the files of this folder that set a run up. */
#pragma once

#include "pair/family.h"
#include "pair/styles.h"

typedef struct {
    bool given;
    double values[MOST_COEFFICIENTS];
    double vdw_cutoff, coulomb_cutoff; /* 0 for a term that the style lacks */
} Coefficients;

typedef struct {
    Pair base;
    double vdw_cutoff;                         /* as `pair_style` gives it */
    double inner_cutoff, inner_coulomb_cutoff; /* where a switch begins */
    double damping;                            /* of COULOMB_DSF, in 1 / length */
    int type_count;
    Coefficients *coefficients; /* for each pair of types i <= j; NULL until the first is given */
} Pairwise;

const Potential *pair_potential(const Pair *pair);
/* The coefficients of two types, from 1, as given or mixed. Fails, naming them, if there are none.
 */
bool pair_coefficients(const Pair *pair, int type_i, int type_j, Coefficients *coefficients);

bool pairwise_check(const Pair *pair, const PairRun *run, PairNeeds *needs);
void pairwise_make_model(const Pair *pair, const PairRun *run, PairModel *model);

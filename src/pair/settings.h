/* The inside of a Pair, for the files of this folder that set a run up. */
#pragma once

#define PAIR_SETUP
#include "pair/pair.h"
#include "pair/styles.h"

typedef struct {
    bool given;
    double values[MOST_COEFFICIENTS];
    double vdw_cutoff, coulomb_cutoff; /* 0 for a term that the style lacks */
} Coefficients;

struct Pair {
    PairStyle style;
    double vdw_cutoff, coulomb_cutoff; /* as `pair_style` gives them */
    MixRule mix;
    bool shift, tail;
    int type_count;
    Coefficients *coefficients; /* for each pair of types i <= j; NULL until the first is given */
};

const Potential *pair_potential(const Pair *pair);
/* The coefficients of two types, from 1, as given or mixed. Fails, naming them, if there are none.
 */
bool pair_coefficients(const Pair *pair, int type_i, int type_j, Coefficients *coefficients);

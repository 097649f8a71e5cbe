/* The loops that give each atom half of its pairs' energy and virial. Few steps ask for that, so
 * one loop for each kind of list serves all styles, and looks the style up as it goes. */
#pragma once

#include "pair/atom_sum.h"
#include "pair/loop.h"

typedef struct {
    PairStyle style;
    PairLoopArgs loop;
    ScalarSum *sums[SUM_KINDS]; /* with a GPU's lists: all but the forces */
} PairShareArgs;

typedef struct {
    real energy;
    RealVector apart, force;
} PairOutcome;

PHYSICS PairOutcome pair_outcome(const PairShareArgs *a, Mask listed, RealVector apart,
                                 real charges, const real *row) {
    real tally[PAIR_TALLY_SIZE];
    UNROLL(16)
    for (int k = 0; k < PAIR_TALLY_SIZE; k++)
        tally[k] = real_of(0);
    RealVector force = interact(a->style, TALLY_ENERGY, &a->loop, a->loop.ewald.terms, listed,
                                apart, charges, row, real_of(1), tally);
    PairOutcome outcome = {tally[ENERGY_VDW] + tally[ENERGY_COULOMB], apart, force};
    return outcome;
}

PHYSICS RealVector outcome_share(AtomSum sum, const PairOutcome *outcome) {
    return half_share(sum, outcome->energy, outcome->apart, outcome->force);
}

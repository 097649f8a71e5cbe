/* The energies of a donor's hydrogen bonds that have the same parameters, found as vectors. */
#pragma once

#include "pair/reaxff/model.h"

enum { HYDROGEN_BOND_BATCH = 64 };

typedef struct ALIGNED(64) {
    /* Given: of H...Z, its square and its component along the direction from H to X. */
    double r_squared[HYDROGEN_BOND_BATCH], along[HYDROGEN_BOND_BATCH];
    /* Found: 1 / r, and the members of a HydrogenBondEnergy. */
    double inverse_r[HYDROGEN_BOND_BATCH], energy[HYDROGEN_BOND_BATCH],
        by_order[HYDROGEN_BOND_BATCH], by_length[HYDROGEN_BOND_BATCH],
        by_cosine[HYDROGEN_BOND_BATCH];
} HydrogenBondBatch;

/* It works on whole vectors, so slots past the count are read and overwritten too. */
typedef void HydrogenBondBatchWork(const ReaxHbond *p, double order, int count,
                                   HydrogenBondBatch *batch);

/* ReaxFF's pairs within the taper, on one side and in the including file's precision: sums over
 * them for each owned atom, and the QEq matrix. */
#pragma once

#include "pair/reaxff/nonbonded_loop.h"
#include "pair/reaxff/run.h"
#include "pair/site_list.h"

typedef struct {
    SiteList sites;
    /* The rest is private. */
    Side side;
    Halo *halo;
    NonbondedLoopArgs loop; /* the parts that are fixed for the run */
    Array parameters, charge_scales, charges, parts;
    Array near_tiles, near_lengths, matrix;
    bool matrix_is_stale;
} NonbondedPairs;

/* If the run has a Qeq, its types must be loaded. */
void WITH_PRECISION(nonbonded_pairs_init)(NonbondedPairs *pairs, const ReaxRun *run);
void WITH_PRECISION(nonbonded_pairs_release)(NonbondedPairs *pairs);
/* After each rebuild, and on each step. */
void WITH_PRECISION(nonbonded_pairs_refresh)(NonbondedPairs *pairs, Side atom_side);
void WITH_PRECISION(nonbonded_pairs_pack)(NonbondedPairs *pairs, Side atom_side);

/* A QeqMatrix's `multiply`, whose context is the NonbondedPairs. */
void WITH_PRECISION(nonbonded_pairs_multiply)(void *context, Array *vector, Array *product);

/* Takes the atoms' charges, for the sums that follow. Collective. */
void WITH_PRECISION(nonbonded_pairs_charge)(NonbondedPairs *pairs);
/* Sets three scalars for each owned atom, and above TALLY_FORCES also PAIR_TALLY_SIZE doubles, in
 * which the virial is over QUANTUM^2. */
void WITH_PRECISION(nonbonded_pairs_sum)(NonbondedPairs *pairs, AtomSum sum, Array *sums,
                                         TallyLevel level, Array *tally);

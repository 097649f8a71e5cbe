/* A method of solving the reduced problem (kspace/reduced.h), and the force term around it. */
#pragma once

#include "accel/variant.h"
#include "kspace/pppm_choice.h"
#include "kspace/reduced.h"

/* What crosses between the atoms' side and the solver's. */
typedef struct {
    Array frame;   /* in: one Frame */
    Array charges; /* in: a Charge for each owned atom */
    Array slopes;  /* out: a Triple for each; already of that size */
    Array sums;    /* out, if tallying: SUM_COUNT doubles, this rank's share of energy and virial */
    Array shares[SHARE_KINDS]; /* out of `share`: a Triple for each; already of that size */
} SolverData;

typedef struct Solver Solver;

struct Solver {
    /* After each rebuild; may be NULL. */
    bool (*refresh)(Solver *solver);
    /* On the run's side. Collective. */
    void (*solve)(Solver *solver, SolverData *data, bool tallying);
    /* After `solve`: each atom's share of the energy and the virial. Collective. */
    void (*share)(Solver *solver, SolverData *data);
    void (*destroy)(Solver *solver);
};

/* Sums over the atoms of all ranks. */
typedef struct {
    double net, squares;
} ChargeTotals;

/* Collective. */
ChargeTotals kspace_charge_totals(const KspaceRun *run);

/* Makes the term, which owns `solver`. Their precisions must be the same. */
typedef ForceTerm *LongRangeNew(const KspaceRun *run, const Reducer *reducer, Slab slab,
                                Solver *solver);
DECLARE_PER_PRECISION(LongRangeNew, long_range_new);

typedef Solver *PppmNew(const KspaceRun *run, const PppmChoice *choice, double stretch);
DECLARE_PER_PRECISION(PppmNew, pppm_new);

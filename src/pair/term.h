/* The pair style as a force term. */
#pragma once

#include "neigh/list.h"
#include "pair/pair.h"
#include "system/force_term.h"

/* Checks that the style can run on the system, and gives its longest cutoff. */
bool pair_check(const Pair *pair, System *system, double *cutoff);

/* What is fixed for one run. The pointers outlive the term. */
typedef struct {
    System *system;
    const Comm *comm;
    Grid *grid;
    ListKind list_kind;
    Side side;
    Precision precision;
    double list_cutoff; /* the longest cutoff and the skin */
    double g_ewald;
} PairRun;

/* For a pair that passed the check. The caller destroys the term. Collective. */
ForceTerm *pair_term_new(const Pair *pair, const PairRun *run);

/* The two force terms of a ReaxFF run, and what they are made from.
 *
 * Atoms and ghosts have `position`, `type`, `charge`, `id`, `groups` and `force`. The bonded
 * term is first in each of the loop's rounds, so that a GPU has its work while the host waits for
 * the charges. */
#pragma once

#include "base/log.h"
#include "neigh/list.h"
#include "pair/reaxff/model.h"
#include "system/force_term.h"

/* What is fixed for one run. The pointers outlive the terms, but the struct itself does not. */
typedef struct {
    const ReaxModel *model;
    System *system;
    const Comm *comm;
    Log *log;
    Grid *grid;
    Halo *halo; /* a full shell */
    ListKind list_kind;
    Side side;
    Precision precision;
    double skin, list_cutoff; /* list_cutoff is the longest reach of any part, and the skin */
    struct Qeq *qeq;          /* NULL without the fix */
} ReaxRun;

/* Bond orders and all that depends on them, hydrogen bonds too. The caller destroys the term. */
ForceTerm *reax_bonded_term_new(const ReaxRun *run);
/* Charge equilibration, then van der Waals, Coulomb and self energy. Collective. */
bool reax_nonbonded_term_new(const ReaxRun *run, ForceTerm **term);

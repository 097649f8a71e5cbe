/* The pair style as force terms. */
#pragma once

#include "comm/loans.h"
#include "comm/locator.h"
#include "neigh/list.h"
#include "pair/pair.h"
#include "system/band.h"
#include "system/force_term.h"

/* What is fixed for one run. The pointers outlive the terms. */
typedef struct {
    System *system;
    const Comm *comm;
    Log *log;
    Side side;
    Precision precision;
    double skin;
    struct Qeq *qeq;          /* the script's charge equilibration; NULL if it has none */
    const Pair *equilibrated; /* the style, or sub-style, whose charges that changes */
    /* The rest follows from the style's needs, so the check goes without it. */
    Grid *grid;
    Halo *halo;
    Locator *locator; /* NULL unless the system has bonds or other terms */
    Loans *loans;     /* NULL unless the ranks take over work from each other */
    ListKind list_kind;
    bool has_full_shell;         /* whether a many-body sub-style gave a hybrid all its ghosts */
    double list_cutoff;          /* the longest cutoff and the skin */
    bool knows_drift;            /* whether the grid has it on every step */
    double site_reach;           /* how much nearer two sites of a term can be than their atoms */
    const SpecialBonds *special; /* a sub-style's own factors; NULL for the system's */
    /* The split with kspace. The cutoff may be longer than the script's. */
    double g_ewald, ewald_cutoff;
    Band band;
} PairRun;

/* Water whose oxygen has its charge on a site of its own; see md/charge_sites.h. */
typedef struct {
    int oxygen_type, hydrogen_type; /* 0 if there is no such water */
    int bond_type, angle_type;
    double site_distance; /* from the oxygen */
} WaterModel;

typedef struct {
    double cutoff; /* how far from an owned atom the style looks */
    /* A many-body style gets a full shell of ghosts, with their ids and groups, and its forces on
     * them are returned. */
    bool is_many_body;
    WaterModel water;
} PairNeeds;

/* Checks that the style can run on the system, and says what it needs. */
bool pair_check(const Pair *pair, const PairRun *run, PairNeeds *needs);
/* For a pair that passed the check. The caller destroys the terms, even if this fails. Collective.
 */
bool pair_add_terms(const Pair *pair, const PairRun *run, ForceTerms *terms);

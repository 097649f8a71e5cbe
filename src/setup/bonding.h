/* Giving a system its bonds and other terms, and listing those that it has. A term may be listed on
 * any rank, and may join any atoms: ranks tell each other what their atoms' patterns depend on. */
#pragma once

#include "comm/roster.h"
#include "system/patterns.h"
#include "system/system.h"

/* Each term is listed on one rank, and names its atoms by their indices in that rank's roster. */
typedef struct {
    Roster roster;
    TermLists terms;
} Bonding;

/* For all of this rank's atoms, with no terms yet. */
Bonding bonding_of(Atoms *atoms, const Comm *comm);
void bonding_add(Bonding *bonding, int kind, int type, const int64_t *id);
void bonding_release(Bonding *bonding);

/* The rest are collective. */

/* Lists the system's terms, and finds their guests. Those that have lost an atom are left out, and
 * counted over all ranks. */
Bonding bonding_list(System *system, const Comm *comm, int64_t broken[TERM_KINDS]);
/* The same, but fails if a term has lost an atom. There is then nothing to release. */
bool bonding_list_whole(Bonding *bonding, System *system, const Comm *comm);

/* Replaces the system's terms by those listed, all of whose atoms exist. Afterwards `bonding` is
 * good only for release. */
bool bonding_connect(Bonding *bonding, System *system);
/* The same, but adds terms among new atoms. The roster owns those alone, and they come last. */
bool bonding_extend(Bonding *bonding, System *system);

void bonding_share_atoms(System *system, const Comm *comm, const int *counts);

/* Giving a system its bonds. Bonds may join any two atoms, so rank 0 works them out with all atoms
 * at hand, and then deals the atoms out. Every function is collective. */
#pragma once

#include "comm/comm.h"
#include "system/patterns.h"
#include "system/system.h"

/* Moves all atoms to rank 0, in the order of their ranks. */
bool bonding_collect_atoms(System *system, const Comm *comm);
/* Shares evenly the atoms that rank 0 holds, which are all, and keeps their order. */
void bonding_deal_atoms(System *system, const Comm *comm);
/* Gives each rank r counts[r] of the atoms, wherever they are, and keeps their order. */
void bonding_share_atoms(System *system, const Comm *comm, const int *counts);
/* Replaces the system's terms by those in rank 0's `lists`, and deals out its atoms. */
bool bonding_connect(System *system, const Comm *comm, const TermLists *lists);
/* The same, but adds terms among the atoms from index `first` on, from which `lists` count. */
bool bonding_extend(System *system, const Comm *comm, const TermLists *lists, int first);

/* Lists the terms of this rank's atoms, which are all or none, and counts by kind those that are
 * left out since they have lost an atom. The caller releases the lists. Not collective. */
void bonding_list_terms(System *system, TermLists *lists, int64_t broken[TERM_KINDS]);
/* The same, but fails if a term has lost an atom. */
bool bonding_list_whole_terms(System *system, const Comm *comm, TermLists *lists);

/* Giving a system its bonds. Bonds may join any two atoms, so rank 0 works them out with all atoms
 * at hand, and then deals the atoms out. Every function is collective. */
#pragma once

#include "comm/comm.h"
#include "system/patterns.h"
#include "system/system.h"

/* Moves all atoms to rank 0. */
bool bonding_collect_atoms(System *system, const Comm *comm);
/* Shares evenly the atoms that rank 0 holds, which are all. */
void bonding_deal_atoms(System *system, const Comm *comm);
/* Replaces the system's terms by those in rank 0's `lists`, and deals out its atoms. */
bool bonding_connect(System *system, const Comm *comm, const TermLists *lists);

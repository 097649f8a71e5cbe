/* Dealing atoms out among the ranks between runs, when any rank may hold any atom. All ranks' atoms
 * form one line, in the order of the ranks. Every function is collective, and discards the forces.
 */
#pragma once

#include "comm/comm.h"
#include "system/atoms.h"

enum { NO_PLACE = -1 };

/* Moves atom i to places[i] in the line, or deletes it if that is NO_PLACE. The places run from 0
 * without gaps. Ranks get equal shares. */
void deal_to_places(Atoms *atoms, const Comm *comm, const int64_t *places);
/* These two keep the line as it is. The second gives counts[r] atoms to rank r. */
void deal_evenly(Atoms *atoms, const Comm *comm);
void deal_by_counts(Atoms *atoms, const Comm *comm, const int *counts);

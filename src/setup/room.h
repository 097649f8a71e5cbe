/* What the commands that add atoms share: the limits on their number, and the next free ID. */
#pragma once

#include "comm/comm.h"
#include "system/system.h"

/* All of these are collective. */

/* Fails if `total` atoms, shared evenly, would pass the limit for a rank or its share of memory. */
bool room_check(const Comm *comm, double total);
/* Appends `count` atoms on this rank as atoms_append does, if every rank has room for its own, and
 * keeps atoms.total true. */
bool room_append(System *system, const Comm *comm, int64_t count);
/* 0 without atoms. */
int64_t room_largest_id(System *system, const Comm *comm);
int64_t room_largest_molecule(System *system, const Comm *comm);

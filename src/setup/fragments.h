/* Which atoms are connected by bonds, however many ranks they are spread over. */
#pragma once

#include "setup/bonding.h"

typedef struct {
    int first, second;
} AtomPair;

/* For each atom of a roster: the lowest ID of the atoms that any rank's pairs connect it to, its
 * own included. Pairs are of indices into the roster. The caller frees the result. Collective. */
int64_t *fragments_join(const Roster *roster, const AtomPair *pairs, int count);

/* For each owned atom: the lowest ID of the atoms that bonds within the group connect it to, its
 * own included; 0 outside the group. `bonding` is as bonding_list gives it. The caller frees the
 * result. Collective. */
int64_t *fragments_find_leaders(const Bonding *bonding, Atoms *atoms, GroupMask group);

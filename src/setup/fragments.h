/* Which atoms are connected by bonds, however many ranks they are spread over. */
#pragma once

#include "setup/bonding.h"

/* For each owned atom: the lowest ID of the atoms that bonds within the group connect it to, its
 * own included; 0 outside the group. `bonding` is as bonding_list gives it. The caller frees the
 * result. Collective. */
int64_t *fragments_find_leaders(const Bonding *bonding, Atoms *atoms, GroupMask group);

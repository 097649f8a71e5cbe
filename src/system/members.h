/* A group's atoms and their types, as a kernel sees them. Kernels over atoms are bound by memory,
 * so they do not read the masks for the group `all`, nor the types when there is only one. */
#pragma once

#include "system/atoms.h"

typedef struct {
    const GroupMask *groups; /* NULL: every atom is a member */
    const int *type;         /* NULL: every atom has type 1 */
    GroupMask group;
} Members;

C_LINKAGE Members members_of(Atoms *atoms, GroupMask group, Side side);

PHYSICS bool members_include(const Members *members, int i) {
    return !members->groups || (members->groups[i] & members->group);
}

PHYSICS int members_type(const Members *members, int i) {
    return members->type ? members->type[i] : 1;
}

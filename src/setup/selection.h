/* Picking atoms by type, ID, molecule, group or region, to group them or to set properties. */
#pragma once

#include "comm/comm.h"
#include "system/region.h"
#include "system/system.h"

/* first, first + stride, ..., up to last. */
typedef struct {
    int64_t first, last, stride;
} Sequence;

typedef struct {
    enum { BY_TYPE, BY_ID, BY_MOLECULE, BY_GROUP, BY_REGION } by;
    const Sequence *sequences; /* of types, IDs or molecules */
    int sequence_count;
    GroupMask group;
    const Region *region;
} Selection;

/* The indices of some of this rank's atoms. */
typedef struct {
    int *index; /* the caller frees it */
    int count;
} Picked;

Picked selection_pick(System *system, const Selection *selection);
/* Returns the number of atoms that are then in the group, on all ranks. Collective. */
int64_t selection_add_to_group(System *system, const Comm *comm, const Selection *selection,
                               GroupMask group);

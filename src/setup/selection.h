/* Picking atoms by type, ID, molecule, group or region, to group them or to set properties. */
#pragma once

#include "comm/comm.h"
#include "system/region.h"
#include "system/system.h"

/* first, first + stride, ..., up to last. */
typedef struct {
    int64_t first, last, stride;
} Sequence;

/* BY_ESCAPE picks the atoms that are beyond a fixed face. */
typedef struct {
    enum { BY_TYPE, BY_ID, BY_MOLECULE, BY_GROUP, BY_REGION, BY_VALUE, BY_ESCAPE } by;
    const Sequence *sequences; /* of types, IDs or molecules */
    int sequence_count;
    /* By group: in any of `group`, in all of `required`, and in none of `barred`. */
    GroupMask group, required, barred;
    const Region *region; /* if set, it narrows any selection */
    const double *values; /* by value: one for each atom, which is picked unless it is 0 */
} Selection;

/* The indices of some of this rank's atoms. */
typedef struct {
    int *index; /* the caller frees it */
    int count;
} Picked;

/* A number for each of this rank's atoms. */
typedef struct {
    double common; /* unless `each` is set */
    double *each;  /* the caller frees it */
} AtomValues;

static inline double atom_value(AtomValues values, int i) {
    return values.each ? values.each[i] : values.common;
}

Picked selection_pick(System *system, const Selection *selection);
/* Those whose mark is not 0. */
Picked picked_from_marks(const int *marks, const Atoms *atoms);

/* The rest are collective. */

/* Returns the number of atoms that are then in the group, on all ranks. */
int64_t picked_join_group(Picked picked, Atoms *atoms, const Comm *comm, GroupMask group);
/* Adds the other atoms of the picked atoms' molecules, except for molecule 0. */
void picked_add_molecules(Picked *picked, Atoms *atoms, const Comm *comm);
/* Keeps `count` atoms on all ranks together, or all if there are fewer. They are chosen at random,
 * by seed and ID alone. */
void picked_draw(Picked *picked, Atoms *atoms, const Comm *comm, int64_t count, int seed);
/* Calls the roll (setup/roll.h), and makes `marks` an int for each atom in it: whether it is
 * picked.
 */
bool picked_line_up(Picked picked, System *system, const Comm *comm, Array *marks);
/* Gives the terms of a kind whose atoms are all picked a new type, and sets *count to their number
 * on this rank. */
bool picked_retype_terms(Picked picked, System *system, const Comm *comm, int kind, int type,
                         int64_t *count);

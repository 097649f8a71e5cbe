/* Chosen properties of a group's atoms at one step, gathered on rank 0. A snapshot owns all that it
 * holds, so whatever writes it needs neither the simulation nor the other ranks. */
#pragma once

#include "md/simulation.h"
#include "measure/atom_properties.h"

/* All zero but for the group, it selects no properties and orders atoms by id. */
typedef struct {
    GroupMask group;
    AtomProperty *properties; /* owned */
    int count;
    /* The property, from 1, by which atoms are ordered; downwards if negative. Ties go by id. */
    int sort;
} Selection;

/* `names` are those of properties that exist, and end with NULL. */
Selection selection_of(GroupMask group, const char *const *names);
void selection_add(Selection *selection, AtomProperty property);
void selection_release(Selection *selection);

typedef struct {
    int64_t step;
    double time;
    Box box;
    int atom_count; /* 0 on every rank but the first */
    /* The rest is private. */
    int row_size;
    double *rows; /* as they arrived; each is an id and then the properties */
    int *order;
} Snapshot;

/* Collective. After a failure there is nothing to release. */
bool snapshot_take(Snapshot *snapshot, Simulation *simulation, const Selection *selection);
void snapshot_release(Snapshot *snapshot);

/* Frees `items`, and returns all ranks' on rank 0 and none elsewhere. *count follows. Collective.
 */
void *gather_items(const Comm *comm, void *items, size_t item_size, int *count);

/* The properties of the atom that comes at `place` in the selection's order. */
static inline const double *snapshot_atom(const Snapshot *snapshot, int place) {
    return snapshot->rows + (size_t)snapshot->order[place] * snapshot->row_size + 1;
}

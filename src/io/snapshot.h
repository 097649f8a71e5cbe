/* Chosen properties of a group's atoms at one step, gathered on rank 0. A snapshot owns all that it
 * holds, so whatever writes it needs neither the simulation nor the other ranks. */
#pragma once

#include "io/packer.h"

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
    int row_size, first_property;
    double *rows; /* as they arrived; each begins with the id, which may be the first property */
    int *order;   /* NULL if they arrived in order */
} Snapshot;

/* Collective. After a failure there is nothing to release. */
bool snapshot_take(Snapshot *snapshot, Simulation *simulation, const Selection *selection);
void snapshot_release(Snapshot *snapshot);
size_t snapshot_bytes(const Snapshot *snapshot);

/* In a snapshot that is in order of id: the place of an atom, or -1. */
int snapshot_find(const Snapshot *snapshot, int64_t id);

/* The two halves of snapshot_take. The first is collective, takes the atoms that the packer has
 * chosen, and reuses the memory of an earlier snapshot. The second may run on any thread. */
bool snapshot_gather(Snapshot *snapshot, Simulation *simulation, const Selection *selection,
                     Packer *packer);
void snapshot_sort(Snapshot *snapshot, int sort);

static inline const double *snapshot_row(const Snapshot *snapshot, int place) {
    return snapshot->rows +
           (size_t)(snapshot->order ? snapshot->order[place] : place) * snapshot->row_size;
}

/* The properties of the atom that comes at `place` in the selection's order. */
static inline const double *snapshot_atom(const Snapshot *snapshot, int place) {
    return snapshot_row(snapshot, place) + snapshot->first_property;
}

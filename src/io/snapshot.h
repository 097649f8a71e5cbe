/* Chosen properties of a group's atoms at one step, brought to rank 0: whole, or in parts so that
 * no rank holds all atoms. A snapshot owns all that it holds, so whatever writes it needs neither
 * the simulation nor the other ranks. */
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
    int64_t atom_total;           /* in all parts */
    int64_t first_atom, end_atom; /* this part's places in the selection's order */
    int atom_count;               /* that it holds: those of the part on rank 0, and else none */
    /* The rest is private. */
    int row_size, first_property;
    double *rows; /* as they arrived; each begins with the id, which may be the first property */
    int *order;   /* NULL until they are sorted */
} Snapshot;

/* All atoms in one part. Collective. After a failure there is nothing to release. */
bool snapshot_take(Snapshot *snapshot, Simulation *simulation, const Selection *selection);
void snapshot_release(Snapshot *snapshot);
size_t snapshot_bytes(const Snapshot *snapshot);

/* In a snapshot that is in order of id: the place of an atom, or -1. */
int snapshot_find(const Snapshot *snapshot, int64_t id);

typedef void SnapshotVisitor(const Snapshot *part, void *context);
/* Shows rank 0 the atoms part by part, in order. Collective. */
void snapshot_visit(Simulation *simulation, const Selection *selection, SnapshotVisitor *visit,
                    void *context);

/* The source of the parts of one snapshot. All of it is private. */
typedef struct {
    const Selection *selection;
    Packer *packer;
    int64_t atom_total, part_atoms, next_atom;
    /* If there are several parts: this rank's rows, sorted, and the place of each among all. */
    Snapshot own;
    int64_t *places;
    int rows_sent;
} SnapshotFeed;

/* These two are collective, and take the atoms that the packer has chosen. Opening fails only if
 * they are too many for `one_part`. There is a part even if there are no atoms. A part reuses the
 * memory of an earlier one, and the feed closes itself with the last. */
bool snapshot_feed_open(SnapshotFeed *feed, const Selection *selection, Packer *packer,
                        bool one_part);
void snapshot_feed_next(SnapshotFeed *feed, Snapshot *part);
/* To follow snapshot_feed_next, on any thread. */
void snapshot_sort(Snapshot *snapshot, int sort);

static inline bool snapshot_is_last_part(const Snapshot *snapshot) {
    return snapshot->end_atom == snapshot->atom_total;
}

static inline const double *snapshot_row(const Snapshot *snapshot, int place) {
    return snapshot->rows +
           (size_t)(snapshot->order ? snapshot->order[place] : place) * snapshot->row_size;
}

/* The properties of the atom that comes at `place` in the selection's order. */
static inline const double *snapshot_atom(const Snapshot *snapshot, int place) {
    return snapshot_row(snapshot, place) + snapshot->first_property;
}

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
    int atom_count;               /* that it holds; of a part, only rank 0 holds any */
    /* The rest is private. */
    int row_size, first_property;
    double *rows; /* as they arrived; each begins with the id, which may be the first property */
    int *order;   /* NULL until they are sorted */
} Snapshot;

/* All atoms in one part. Collective. After a failure there is nothing to release. */
bool snapshot_take(Snapshot *snapshot, Simulation *simulation, const Selection *selection);
void snapshot_release(Snapshot *snapshot);
size_t snapshot_bytes(const Snapshot *snapshot);

typedef void SnapshotVisitor(const Snapshot *part, void *context);
/* Shows rank 0 the atoms part by part, in order. Collective. */
void snapshot_visit(Simulation *simulation, const Selection *selection, SnapshotVisitor *visit,
                    void *context);

/* Makes it this rank's share of a snapshot, with the atoms that the packer has chosen. It reuses
 * the memory of an earlier one. Not collective. */
void snapshot_pack(Snapshot *own, const Selection *selection, Packer *packer);
/* Gives a share other rows, which it then owns. Each begins with an id. Rows with the same id must
 * be on one rank; they keep their order, and each counts as an atom. */
void snapshot_replace_rows(Snapshot *own, double *rows, int count, int row_size);

/* The source of the parts of one snapshot. All of it is private. */
typedef struct {
    const Comm *comm;
    Snapshot own;    /* sorted; its end_atom is that of the latest part */
    int64_t *places; /* of each of those rows among all */
    int rows_sent;
} SnapshotFeed;

/* These two are collective. Opening turns the ranks' shares into the first part, which exists even
 * if there are no atoms. The feed closes itself with the last part. */
SnapshotFeed snapshot_feed_open(const Comm *comm, Snapshot *snapshot, int sort);
void snapshot_feed_next(SnapshotFeed *feed, Snapshot *part);
/* Puts a part in order, on any thread. */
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

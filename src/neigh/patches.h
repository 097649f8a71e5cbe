/* Per-atom rows for a CUDA device, whose entries point into shared memory.
 *
 * A patch is a small box of the grid's cells, and the work of one block. The block stages every
 * atom within reach of the patch in its shared memory, in groups of eight, one to each bank. An
 * atom's neighbours come in rounds of eight. A round has one from each bank, as far as their counts
 * allow, and neighbouring lanes begin at different banks, so that they seldom meet. A pair is
 * listed for both its atoms. */
#pragma once

#include "neigh/exclusions.h"
#include "neigh/search.h"

enum { GROUP_ATOMS = 8, MOST_STAGED_GROUPS = 1024, PATCH_ROW_ATOMS = 4 };

typedef struct ALIGNED(16) {
    int first_group, groups; /* within PatchView.staged */
    int first_row, rows;
    int full_rows; /* the rows after these have only atoms of light types */
    int middle;    /* an atom near the patch's centre */
    int has_ghosts;
} Patch;

/* A place is an index among the patch's staged atoms. The first group's stand for no atom. */
typedef struct ALIGNED(16) {
    uint16_t place[PATCH_ROW_ATOMS];
    int length;      /* in rounds for each atom; 0 only if the room fell short */
    int first_group; /* the patch's */
} PatchRow;

typedef struct ALIGNED(16) {
    uint16_t place[GROUP_ATOMS];
} Round;

/* Where a patch's rows and groups lie in these arrays differs from run to run. */
typedef struct {
    Patch *patches;
    PatchRow *rows;
    int *staged;                      /* an atom or NO_ATOM, for each place */
    Round *rounds;                    /* by row, then `room` rounds, then the row's atom */
    int patch_count, row_count, room; /* the rows are those of the last build that was awaited */
    int most_groups;                  /* that any one patch can have */
} PatchView;

PHYSICS Round *patch_round(const PatchView *view, int row, int row_atom, int round) {
    return view->rounds + ((size_t)row * view->room + round) * PATCH_ROW_ATOMS + row_atom;
}

PHYSICS int patch_staged_atom(const PatchView *view, const PatchRow *row, int place) {
    return view->staged[(size_t)row->first_group * GROUP_ATOMS + place];
}

/* For loops that need not be fast: each of a row's atoms has this many slots, */
PHYSICS int patch_row_slots(const PatchRow *row) {
    return row->length * GROUP_ATOMS;
}

/* and a slot has a neighbour or NO_ATOM. */
PHYSICS int patch_neighbor(const PatchView *view, int row, int row_atom, int slot) {
    const Round *round = patch_round(view, row, row_atom, slot / GROUP_ATOMS);
    return patch_staged_atom(view, &view->rows[row], round->place[slot % GROUP_ATOMS]);
}

#ifndef __CUDACC__
typedef struct Patches Patches;

/* The most neighbours that an atom can have on average, if patches are to fit on this device. */
double patches_most_neighbors(void);

/* `staged_bytes` is the shared memory that a loop needs for each staged atom. On most steps it
 * takes only `usual_bytes`. */
Patches *patches_new(int staged_bytes, int usual_bytes);
void patches_free(Patches *patches);
/* `light_types` is NULL, or has an int for each type from 0: whether its atoms go in the last rows.
 * Returns false, with no message, if atoms are too sparse for patches to pay or too dense to fit.
 * If it `may_presume` that the room of the last build will do, it does not wait to find out. */
bool patches_build(Patches *patches, Grid *grid, Array *light_types, bool may_presume);
/* Whether it presumed wrongly. Loops can run over such patches, but miss pairs. */
bool patches_fell_short(Patches *patches);
PatchView patches_view(Patches *patches, Side side);
#endif

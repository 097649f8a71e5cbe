/* Per-atom rows for a CUDA device, whose entries point into shared memory.
 *
 * A patch is a small box of the grid's cells, and the work of one block. The block stages every
 * atom within reach of the patch in its shared memory, in groups of eight. A warp then takes a row
 * of four of the patch's atoms, with eight lanes to each. Lane m of those has the neighbours that
 * are member m of their group. So an entry needs only the group's number, and the eight lanes never
 * meet in a bank. A pair is listed for both its atoms. */
#pragma once

#include "neigh/exclusions.h"
#include "neigh/search.h"

enum { GROUP_ATOMS = 8, PATCH_ROW_ATOMS = 4, PATCH_ROW_LANES = GROUP_ATOMS * PATCH_ROW_ATOMS };
/* A lane's entries are packed in words. Group 0 holds no atoms, and fills up what is left. */
enum { ENTRY_BITS = 10, WORD_ENTRIES = 3, MOST_STAGED_GROUPS = 1 << ENTRY_BITS };

typedef struct ALIGNED(16) {
    int first_group, groups; /* within PatchView.staged */
    int first_row, rows;
    int full_rows; /* the rows after these have only atoms of light types */
    int middle;    /* an atom near the patch's centre */
    int has_ghosts;
} Patch;

typedef struct ALIGNED(16) {
    uint16_t place[PATCH_ROW_ATOMS]; /* among the patch's staged atoms; 0 where there is no atom */
    int length;                      /* in words for each lane; at least 1 */
    int first_group;                 /* the patch's */
} PatchRow;

/* Where a patch's rows and groups lie in these arrays differs from run to run. */
typedef struct {
    Patch *patches;
    PatchRow *rows;
    int *staged;     /* an atom or NO_ATOM, for each member of each group */
    uint32_t *words; /* by row, then `room` words, then lane */
    int patch_count, row_count, room;
    int most_groups; /* in any one patch */
} PatchView;

PHYSICS uint32_t *patch_row_words(const PatchView *view, int row) {
    return view->words + (size_t)row * view->room * PATCH_ROW_LANES;
}

PHYSICS int patch_staged_atom(const PatchView *view, const PatchRow *row, int place) {
    return view->staged[(size_t)row->first_group * GROUP_ATOMS + place];
}

/* For loops that need not be fast: each of a row's atoms has this many slots, */
PHYSICS int patch_row_slots(const PatchRow *row) {
    return row->length * WORD_ENTRIES * GROUP_ATOMS;
}

/* and a slot has a neighbour or NO_ATOM. */
PHYSICS int patch_neighbor(const PatchView *view, int row, int row_atom, int slot) {
    int member = slot % GROUP_ATOMS, entry = slot / GROUP_ATOMS;
    uint32_t word = patch_row_words(
        view, row)[entry / WORD_ENTRIES * PATCH_ROW_LANES + row_atom * GROUP_ATOMS + member];
    int group = (int)((word >> entry % WORD_ENTRIES * ENTRY_BITS) % MOST_STAGED_GROUPS);
    return patch_staged_atom(view, &view->rows[row], group * GROUP_ATOMS + member);
}

#ifndef __CUDACC__
typedef struct Patches Patches;

/* The most neighbours that an atom can have on average, if patches are to fit on this device. */
double patches_most_neighbors(void);

/* `staged_bytes` is the shared memory that a loop needs for each staged atom. */
Patches *patches_new(int staged_bytes);
void patches_free(Patches *patches);
/* `light_types` is NULL, or has an int for each type from 0: whether its atoms go in the last rows.
 * Returns false, with no message, if atoms are too sparse for patches to pay or too dense to fit.
 */
bool patches_build(Patches *patches, Grid *grid, Array *light_types);
PatchView patches_view(Patches *patches, Side side);
#endif

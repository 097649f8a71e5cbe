/* The rows of a list in two parts: the interior, which holds no ghost and so can run while the
 * ghosts' positions travel, and the boundary. */
#pragma once

#include "neigh/search.h"

typedef enum { INTERIOR_ROWS, BOUNDARY_ROWS, ALL_ROWS } ListPart;
enum { LIST_PARTS = ALL_ROWS };

/* A GPU's lists are split in bands of atoms: a row of wide tiles, or a warp's per-atom rows. */
enum { BAND_ATOMS = 32 };

/* The rows that a loop is to run. */
typedef struct {
    const int *order; /* of bands, or of the rows of LIST_TILES; NULL for the list's own */
    int atom_count;   /* in those bands */
} Selection;

PHYSICS int selected(const Selection *selection, int index) {
    return selection->order ? selection->order[index] : index;
}

PHYSICS int selected_atom(const Selection *selection, int index) {
    return selected(selection, (int)((unsigned)index / BAND_ATOMS)) * BAND_ATOMS +
           (int)((unsigned)index % BAND_ATOMS);
}

/* It follows from the grid alone, so it holds for any list on that grid. */
typedef struct {
    Array order; /* int: the interior's bands and then the boundary's, each in rising order */
    int interior_bands;
    Array keys, scratch;
} BandSplit;

void band_split_init(BandSplit *split);
void band_split_release(BandSplit *split);
/* For a grid whose spots have been recorded. */
void band_split_find(BandSplit *split, Grid *grid, Side side);
/* `atom_count` is that of the owned atoms. ALL_ROWS needs no band_split_find(). */
Selection band_split_select(BandSplit *split, ListPart part, int atom_count, Side side);

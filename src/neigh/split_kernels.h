/* Telling the interior's bands from the boundary's. */
#pragma once

#include "accel/kernel.h"
#include "neigh/split.h"

typedef struct {
    GridView grid;
    uint32_t *keys; /* a ListPart for each band */
} SplitArgs;

PHYSICS Search search_around_band(const GridView *grid, int band) {
    Search search;
    load_spot(grid, band * BAND_ATOMS, search.low);
    load_spot(grid, band * BAND_ATOMS, search.high);
    for (int member = 1; member < BAND_ATOMS; member++) {
        float spot[3];
        load_spot(grid, band * BAND_ATOMS + member, spot);
        for (int axis = 0; axis < 3; axis++) {
            search.low[axis] = float_min(search.low[axis], spot[axis]);
            search.high[axis] = float_max(search.high[axis], spot[axis]);
        }
    }
    search_begin(grid, &search);
    return search;
}

PHYSICS bool band_may_reach_ghosts(const GridView *grid, int band) {
    Search search = search_around_band(grid, band);
    for (int x = search.x.first; x < search.x.end; x++) {
        Span columns = search_columns(grid, &search, x);
        for (int column = columns.first; column < columns.end; column++) {
            Span ghosts = search_atoms(grid, search_cells(grid, &search, x, column), GHOSTS);
            if (ghosts.first < ghosts.end)
                return true;
        }
    }
    return false;
}

/* A band that is not full counts as boundary, and so comes last in the order. */
PHYSICS void classify_band(const SplitArgs *a, int band, double *interior_bands) {
    bool is_full = (band + 1) * BAND_ATOMS <= a->grid.owned;
    bool is_interior = is_full && !band_may_reach_ghosts(&a->grid, band);
    a->keys[band] = is_interior ? INTERIOR_ROWS : BOUNDARY_ROWS;
    *interior_bands += is_interior;
}
SUM_KERNEL(classify_band, SplitArgs, 1)

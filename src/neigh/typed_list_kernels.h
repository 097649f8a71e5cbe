/* The build of a typed list. */
#pragma once

#include "accel/kernel.h"
#include "neigh/search.h"

typedef struct {
    GridView grid;
    int first_atom; /* of the launch */
    const int *type;
    int type_count;
    const float *reach; /* for each type: by the other type, and then the longest of those */
    float per_unit, margin;
    float depth;                /* no row this far outside the owned atoms' bounds has entries */
    const int *owned_neighbors; /* by ghost; a ghost that has any gets a whole row. May be NULL */
    int *lengths;               /* for the count */
    const int *first;           /* for the fill */
    int *neighbors;
} TypedListArgs;

typedef struct {
    int atom, found;
    bool is_whole;
    const float *reach;
    int *entries; /* NULL while they are only counted */
    Search search;
} TypedRow;

PHYSICS bool has_whole_row(const TypedListArgs *a, int atom) {
    return atom < a->grid.owned || (a->owned_neighbors && a->owned_neighbors[atom] > 0);
}

PHYSICS float reach_in_grid(const TypedListArgs *a, float reach) {
    return reach > 0 ? reach * a->per_unit + a->margin : 0;
}

PHYSICS bool is_too_deep(const TypedListArgs *a, const float spot[3]) {
    const GridShape *shape = &a->grid.shape;
    bool outside = false;
    for (int axis = 0; axis < 3; axis++) {
        int inner_cells = shape->cells.at[axis] - 2 * shape->padding.at[axis];
        float extent = (float)inner_cells * shape->cell_size[axis];
        outside |= spot[axis] < -a->depth || spot[axis] > extent + a->depth;
    }
    return outside;
}

PHYSICS void add_typed_neighbors(const TypedListArgs *a, TypedRow *row, Span atoms) {
    for (int j = atoms.first; j < atoms.end; j++) {
        float distance_squared = spot_distance_squared(&a->grid.spots[(unsigned)j / CLUSTER_SIZE],
                                                       (unsigned)j % CLUSTER_SIZE, row->search.low);
        float reach = reach_in_grid(a, row->reach[a->type[j] - 1]);
        bool listed = (distance_squared < reach * reach) & (j != row->atom) &
                      (row->is_whole || has_whole_row(a, j));
        if (row->entries && listed)
            row->entries[row->found] = j;
        row->found += listed;
    }
}

PHYSICS void search_typed_row(const TypedListArgs *a, TypedRow *row, int kind) {
    const GridView *grid = &a->grid;
    for (int x = row->search.x.first; x < row->search.x.end; x++) {
        Span columns = search_columns(grid, &row->search, x);
        for (int column = columns.first; column < columns.end; column++) {
            Span cells = search_cells(grid, &row->search, x, column);
            add_typed_neighbors(a, row, search_atoms(grid, cells, kind));
        }
    }
}

/* Returns the row's length. The search goes a margin further than any pair that is listed, so that
 * its rounding cannot hide a pair from just one of the two atoms. */
PHYSICS int walk_typed_row(const TypedListArgs *a, int atom, int *entries) {
    TypedRow row;
    row.atom = atom;
    row.found = 0;
    row.is_whole = has_whole_row(a, atom);
    row.reach = a->reach + (size_t)(a->type[atom] - 1) * (a->type_count + 1);
    row.entries = entries;
    load_spot(&a->grid, atom, row.search.low);
    load_spot(&a->grid, atom, row.search.high);
    float longest = reach_in_grid(a, row.reach[a->type_count]);
    if (longest == 0 || is_too_deep(a, row.search.low))
        return 0;
    search_begin_within(&a->grid, &row.search, longest + a->margin);
    search_typed_row(a, &row, OWNED);
    if (row.is_whole || a->owned_neighbors)
        search_typed_row(a, &row, GHOSTS);
    return row.found;
}

PHYSICS void count_typed_row(const TypedListArgs *a, int item, double *total) {
    int atom = a->first_atom + item;
    a->lengths[atom] = walk_typed_row(a, atom, NULL);
    *total += a->lengths[atom];
}
SUM_KERNEL(count_typed_row, TypedListArgs, 1)

PHYSICS void fill_typed_row(const TypedListArgs *a, int item) {
    int atom = a->first_atom + item;
    if (a->first[atom] < a->first[atom + 1])
        walk_typed_row(a, atom, a->neighbors + a->first[atom]);
}
KERNEL(fill_typed_row, TypedListArgs)

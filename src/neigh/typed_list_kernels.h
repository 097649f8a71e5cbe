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
    float per_unit; /* takes a reach to the grid's unit, and lengthens it by the rounding margin */
    float margin;
    float depth;                /* no row this far outside the owned atoms' bounds has entries */
    const int *owned_neighbors; /* by ghost; a ghost that has any gets a whole row. May be NULL */
    int *lengths;               /* for the count */
    const int *first;           /* for the fill */
    int *neighbors;
} TypedListArgs;

typedef struct {
    int atom, found, room;
    const float *reach;
    int *entries;
    Search search;
} TypedRow;

PHYSICS bool has_whole_row(const TypedListArgs *a, int atom) {
    return atom < a->grid.owned || (a->owned_neighbors && a->owned_neighbors[atom] > 0);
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

PHYSICS void add_typed_neighbors(const TypedListArgs *a, TypedRow *row, Span atoms,
                                 bool takes_all) {
    for (int j = atoms.first; j < atoms.end; j++) {
        float distance_squared = spot_distance_squared(&a->grid.spots[(unsigned)j / CLUSTER_SIZE],
                                                       (unsigned)j % CLUSTER_SIZE, row->search.low);
        float reach = row->reach[a->type[j] - 1] * a->per_unit;
        bool listed = (distance_squared < reach * reach) & (j != row->atom) &
                      (takes_all || has_whole_row(a, j));
        /* Every atom is written to the next entry, which moves on only if it is listed. */
        if (row->found < row->room)
            row->entries[row->found] = j;
        row->found += listed;
    }
}

PHYSICS bool columns_are_empty(const GridView *grid, Span columns, int kind) {
    Span cells = {columns.first * grid->shape.cells.z, columns.end * grid->shape.cells.z};
    Span atoms = search_atoms(grid, cells, kind);
    return atoms.first == atoms.end;
}

/* Searches a box, since finding where a sphere cuts each column costs more than it saves. */
PHYSICS void search_typed_row(const TypedListArgs *a, TypedRow *row, int kind, bool takes_all) {
    const GridView *grid = &a->grid;
    Span y = cells_within(grid, &row->search, 1, row->search.reach_squared);
    Span z = cells_within(grid, &row->search, 2, row->search.reach_squared);
    for (int x = row->search.x.first; x < row->search.x.end; x++) {
        Span columns = along_path(x, y, grid->shape.cells.y);
        if (columns_are_empty(grid, columns, kind))
            continue;
        for (int column = columns.first; column < columns.end; column++) {
            Span cells = along_path(column, z, grid->shape.cells.z);
            add_typed_neighbors(a, row, search_atoms(grid, cells, kind), takes_all);
        }
    }
}

/* Returns the row's length, and stores as many entries as there is room for. The search goes a
 * margin further than any pair that is listed, so that its rounding cannot hide a pair from just
 * one of the two atoms. */
PHYSICS int walk_typed_row(const TypedListArgs *a, int atom, int *entries, int room) {
    TypedRow row;
    row.atom = atom;
    row.found = 0;
    row.room = room;
    row.reach = a->reach + (size_t)(a->type[atom] - 1) * (a->type_count + 1);
    row.entries = entries;
    load_spot(&a->grid, atom, row.search.low);
    load_spot(&a->grid, atom, row.search.high);
    float longest = row.reach[a->type_count] * a->per_unit;
    if (longest == 0 || is_too_deep(a, row.search.low))
        return 0;
    search_begin_within(&a->grid, &row.search, longest + a->margin);
    search_typed_row(a, &row, OWNED, true);
    if (has_whole_row(a, atom))
        search_typed_row(a, &row, GHOSTS, true);
    else if (a->owned_neighbors)
        search_typed_row(a, &row, GHOSTS, false);
    return row.found;
}

PHYSICS void count_typed_row(const TypedListArgs *a, int item, double *total) {
    int atom = a->first_atom + item;
    a->lengths[atom] = walk_typed_row(a, atom, NULL, 0);
    *total += a->lengths[atom];
}
SUM_KERNEL(count_typed_row, TypedListArgs, 1)

PHYSICS void fill_typed_row(const TypedListArgs *a, int item) {
    int atom = a->first_atom + item;
    if (a->first[atom] < a->first[atom + 1])
        walk_typed_row(a, atom, a->neighbors + a->first[atom], a->first[atom + 1] - a->first[atom]);
}
KERNEL(fill_typed_row, TypedListArgs)

/* The build of the per-atom list, and the length of any list's longest row. */
#pragma once

#include "accel/kernel.h"
#include "neigh/list_build.h"

typedef struct {
    NeighborQuad *quads, latest;
    int found, room;
} AtomRow;

/* Neighbours shift through `latest`, which is stored whenever it is full. */
PHYSICS void append_neighbor(AtomRow *row, int atom) {
    NeighborQuad shifted = {{row->latest.atom[1], row->latest.atom[2], row->latest.atom[3], atom}};
    row->latest = shifted;
    int quad = row->found++ >> 2;
    if ((row->found & 3) == 0 && quad < row->room)
        row->quads[(size_t)quad * QUAD_STRIDE] = shifted;
}

PHYSICS void append_neighbors(AtomRow *row, const GridView *grid, Span atoms, int self,
                              const float spot[3]) {
    if (atoms.first == atoms.end)
        return;
    for (int first = atoms.first & -CLUSTER_SIZE; first < atoms.end; first += CLUSTER_SIZE) {
        SpotCluster cluster = grid->spots[(unsigned)first / CLUSTER_SIZE];
        for (int member = 0; member < CLUSTER_SIZE; member++) {
            int j = first + member;
            bool near = spot_distance_squared(&cluster, member, spot) < 1;
            if (near & (j >= atoms.first) & (j < atoms.end) & (j != self))
                append_neighbor(row, j);
        }
    }
}

PHYSICS void build_atom_row(const ListBuildArgs *a, int i) {
    const GridView *grid = &a->grid;
    Search search;
    load_spot(grid, i, search.low);
    load_spot(grid, i, search.high);
    search_begin(grid, &search);
    AtomRow row = {list_first_quad(&a->list, i), {{i, i, i, i}}, 0, a->list.room};
    for (int x = search.x.first; x < search.x.end; x++) {
        Span columns = search_columns(grid, &search, x);
        for (int column = columns.first; column < columns.end; column++) {
            Span cells = search_cells(grid, &search, x, column);
            Span owned = search_atoms(grid, cells, OWNED),
                 ghosts = search_atoms(grid, cells, GHOSTS);
            append_neighbors(&row, grid, owned, i, search.low);
            append_neighbors(&row, grid, ghosts, i, search.low);
        }
    }
    while (row.found % 4 != 0)
        append_neighbor(&row, i);
    a->list.lengths[i] = row.found / 4;
}
KERNEL(build_atom_row, ListBuildArgs)

PHYSICS void longest_row(const ListView *list, int row, double *longest) {
    raise_to(longest, list->lengths[row]);
}
MAX_KERNEL(longest_row, ListView, 1)

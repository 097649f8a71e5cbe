/* Walking the cells that are within reach of a few atoms. Every list build is a loop of this form:
 *
 *     for (int x = search.x.first; x < search.x.end; x++) {
 *         Span columns = search_columns(grid, &search, x);
 *         for (int column = columns.first; column < columns.end; column++) {
 *             Span cells = search_cells(grid, &search, x, column);
 *             ... search_atoms(grid, cells, OWNED), search_atoms(grid, cells, GHOSTS) ...
 *
 * Atoms of each kind come in rising order. Lengths are in the grid's unit, which is its reach. */
#pragma once

#include "neigh/grid.h"

/* A grid as a list build sees it, on the side where the list is built. */
typedef struct {
    GridShape shape;
    const SpotCluster *spots;
    const int *starts[ATOM_KINDS];
    int owned, all; /* atoms, without and with the ghosts that are not spare */
} GridView;

GridView grid_view(Grid *grid, Side side);

typedef struct {
    float low[3], high[3]; /* the bounds of the spots that neighbours are sought for */
    float reach_squared;
    Span x;
} Search;

PHYSICS float float_min(float a, float b) {
    return a < b ? a : b;
}

PHYSICS float float_max(float a, float b) {
    return a > b ? a : b;
}

/* The cells along an axis that come within sqrt(room) of the bounds. */
PHYSICS Span cells_within(const GridView *grid, const Search *search, int axis, float room) {
    float reach = sqrtf(float_max(room, 0));
    Span cells = {(int)grid_place(&grid->shape, axis, search->low[axis] - reach),
                  (int)grid_place(&grid->shape, axis, search->high[axis] + reach) + 1};
    return cells;
}

/* The squared gap, along an axis, between the bounds and a cell. */
PHYSICS float gap_squared(const GridView *grid, const Search *search, int axis, int cell) {
    float size = grid->shape.cell_size[axis];
    float low = (float)(cell - grid->shape.padding.at[axis]) * size;
    float gap = float_max(0, float_max(low - search->high[axis], search->low[axis] - (low + size)));
    return gap * gap;
}

/* A span of the `count` items on a line of the path, as indices along the whole path. */
PHYSICS Span along_path(int line, Span span, int count) {
    Span path = {line * count + (line & 1 ? count - span.end : span.first),
                 line * count + (line & 1 ? count - span.first : span.end)};
    return path;
}

/* Completes a search whose bounds are set. */
PHYSICS void search_begin_within(const GridView *grid, Search *search, float reach) {
    search->reach_squared = reach * reach;
    search->x = cells_within(grid, search, 0, search->reach_squared);
}

PHYSICS void search_begin(const GridView *grid, Search *search) {
    search_begin_within(grid, search, 1);
}

PHYSICS Span search_columns(const GridView *grid, const Search *search, int x) {
    float room = search->reach_squared - gap_squared(grid, search, 0, x);
    return along_path(x, cells_within(grid, search, 1, room), grid->shape.cells.y);
}

PHYSICS Span search_cells(const GridView *grid, const Search *search, int x, int column) {
    int y = snake(x, column - x * grid->shape.cells.y, grid->shape.cells.y);
    float room =
        search->reach_squared - gap_squared(grid, search, 0, x) - gap_squared(grid, search, 1, y);
    return along_path(column, cells_within(grid, search, 2, room), grid->shape.cells.z);
}

PHYSICS Span search_atoms(const GridView *grid, Span cells, int kind) {
    Span atoms = {grid->starts[kind][cells.first], grid->starts[kind][cells.end]};
    return atoms;
}

/* The clusters that hold those atoms, less any before *next, which is moved past them. */
PHYSICS Span search_new_clusters(const GridView *grid, Span cells, int kind, int *next) {
    Span atoms = search_atoms(grid, cells, kind);
    Span clusters = {int_max(atoms.first / CLUSTER_SIZE, *next),
                     atoms.first < atoms.end ? divide_up(atoms.end, CLUSTER_SIZE) : 0};
    *next = int_max(*next, clusters.end);
    return clusters;
}

PHYSICS float spot_distance_squared(const SpotCluster *cluster, int member, const float spot[3]) {
    float x = cluster->x[member] - spot[0], y = cluster->y[member] - spot[1],
          z = cluster->z[member] - spot[2];
    return x * x + y * y + z * z;
}

PHYSICS void load_spot(const GridView *grid, int atom, float spot[3]) {
    const SpotCluster *cluster = &grid->spots[atom / CLUSTER_SIZE];
    spot[0] = cluster->x[atom % CLUSTER_SIZE];
    spot[1] = cluster->y[atom % CLUSTER_SIZE];
    spot[2] = cluster->z[atom % CLUSTER_SIZE];
}

/* The search for the neighbours of some atoms in a row. */
PHYSICS Search search_around(const GridView *grid, int first, int count) {
    Search search;
    load_spot(grid, first, search.low);
    load_spot(grid, first, search.high);
    for (int member = 1; member < count; member++) {
        float spot[3];
        load_spot(grid, first + member, spot);
        for (int axis = 0; axis < 3; axis++) {
            search.low[axis] = float_min(search.low[axis], spot[axis]);
            search.high[axis] = float_max(search.high[axis], spot[axis]);
        }
    }
    search_begin(grid, &search);
    return search;
}

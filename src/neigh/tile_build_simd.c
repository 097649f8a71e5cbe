/* The build of LIST_TILES: one vector test gives a tile's mask. */
#include "accel/real.h"
#include "neigh/list_build.h"

enum { TILE_VECTORS = CLUSTER_SIZE / QUADS, ROWS_PER_CHUNK = 64 };

typedef struct {
    int index;
    real x[TILE_VECTORS], y[TILE_VECTORS], z[TILE_VECTORS];
    unsigned owned_bits; /* of a tile's mask: the row's atoms that are owned */
    Tile *tiles;
    int length, room;
} Row;

/* The bits of a mask in which the cluster's atom is among its first `count`. */
static unsigned first_columns(int count) {
    return ((1U << int_clamp(count, 0, CLUSTER_SIZE)) - 1) * 0x1111U;
}

/* The pairs of a row and a cluster that may be listed in the search for one kind of atom. */
static unsigned allowed_pairs(const GridView *grid, int row, int cluster, int kind) {
    enum { ABOVE_DIAGONAL = 0x08ce };
    unsigned owned = first_columns(grid->owned - cluster * CLUSTER_SIZE);
    unsigned present = first_columns(grid->all - cluster * CLUSTER_SIZE);
    return (kind == OWNED ? owned : present & ~owned) & (cluster == row ? ABOVE_DIAGONAL : ~0U);
}

PHYSICS unsigned near_pairs(const Row *row, const SpotCluster *cluster) {
    real x = real_repeat_quad(cluster->x), y = real_repeat_quad(cluster->y),
         z = real_repeat_quad(cluster->z);
    unsigned bits = 0;
    UNROLL(4)
    for (int v = 0; v < TILE_VECTORS; v++) {
        real dx = x - row->x[v], dy = y - row->y[v], dz = z - row->z[v];
        Mask near = mask_below(mask_from_bits(~0U), dx * dx + dy * dy + dz * dz, real_of(1));
        bits |= mask_to_bits(near) << (v * LANES);
    }
    return bits;
}

PHYSICS void append_tiles(Row *row, const GridView *grid, Span clusters, int kind) {
    int border = grid->owned / CLUSTER_SIZE, last = grid->all / CLUSTER_SIZE;
    for (int cluster = clusters.first; cluster < clusters.end; cluster++) {
        unsigned mask = near_pairs(row, &grid->spots[cluster]) & row->owned_bits;
        if (__builtin_expect((cluster == row->index) | (cluster == border) | (cluster == last), 0))
            mask &= allowed_pairs(grid, row->index, cluster, kind);
        if (row->length < row->room)
            row->tiles[row->length] = (Tile){cluster, mask};
        row->length += mask != 0;
    }
}

static void build_row(const GridView *grid, const ListView *list, int index) {
    int atom_count = int_min(grid->owned - index * CLUSTER_SIZE, CLUSTER_SIZE);
    Row row = {.index = index,
               .owned_bits = (1U << (CLUSTER_SIZE * atom_count)) - 1,
               .tiles = (Tile *)list->entries + (size_t)index * list->room,
               .room = list->room};
    for (int v = 0; v < TILE_VECTORS; v++) {
        row.x[v] = real_spread_quad(grid->spots[index].x, v * QUADS);
        row.y[v] = real_spread_quad(grid->spots[index].y, v * QUADS);
        row.z[v] = real_spread_quad(grid->spots[index].z, v * QUADS);
    }
    Search search = search_around(grid, index * CLUSTER_SIZE, atom_count);
    int next_owned = index, next_ghost = 0;
    for (int x = search.x.first; x < search.x.end; x++) {
        Span columns = search_columns(grid, &search, x);
        for (int column = columns.first; column < columns.end; column++) {
            Span cells = search_cells(grid, &search, x, column);
            append_tiles(&row, grid, search_new_clusters(grid, cells, OWNED, &next_owned), OWNED);
            append_tiles(&row, grid, search_new_clusters(grid, cells, GHOSTS, &next_ghost), GHOSTS);
        }
    }
    list->lengths[index] = row.length;
}

TileBuild VARIANT(build_tiles);
void VARIANT(build_tiles)(const ListBuildArgs *arguments) {
#pragma omp parallel if (arguments->list.rows > ROWS_PER_CHUNK)
    {
        const ListBuildArgs a = *arguments;
#pragma omp for schedule(dynamic, ROWS_PER_CHUNK)
        for (int row = 0; row < a.list.rows; row++)
            build_row(&a.grid, &a.list, row);
    }
}

/* The build of LIST_WIDE_TILES. A warp builds a row with one atom in each lane, so that one ballot
 * gives a whole mask. */
#include "accel/cuda.cuh"
#include "neigh/list_build.h"

enum { WARPS_PER_BLOCK = 4 };
static_assert((int)WIDE_TILE_ATOMS == (int)WARP_SIZE);

struct WideRow {
    int atom; /* this lane's */
    float spot[3];
    WideTile *tiles;
    int length, room;
};

static __device__ Search begin_row_search(const GridView *grid, const float spot[3]) {
    Search search;
    for (int axis = 0; axis < 3; axis++) {
        float low = spot[axis], high = spot[axis];
        for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
            low = fminf(low, __shfl_xor_sync(WHOLE_WARP, low, distance));
            high = fmaxf(high, __shfl_xor_sync(WHOLE_WARP, high, distance));
        }
        search.low[axis] = low;
        search.high[axis] = high;
    }
    search_begin(grid, &search);
    return search;
}

/* Lists the pairs of the row with those atoms of the clusters that are among `partners`. */
static __device__ void append_tiles(WideRow *row, const GridView *grid, Span clusters,
                                    Span partners) {
    for (int cluster = clusters.first; cluster < clusters.end; cluster++) {
        SpotCluster spots = grid->spots[cluster];
        WideTile tile = {cluster, {}};
        for (int member = 0; member < CLUSTER_SIZE; member++) {
            int j = cluster * CLUSTER_SIZE + member;
            bool near = spot_distance_squared(&spots, member, row->spot) < 1;
            tile.mask[member] =
                __ballot_sync(WHOLE_WARP, near & (j >= partners.first) & (j < partners.end));
        }
        if ((tile.mask[0] | tile.mask[1] | tile.mask[2] | tile.mask[3]) == 0)
            continue;
        if (threadIdx.x == 0 && row->length < row->room)
            row->tiles[row->length] = tile;
        row->length++;
    }
}

static __global__ void build_wide_rows(const __grid_constant__ ListBuildArgs a) {
    const GridView *grid = &a.grid;
    int index = (int)(blockIdx.x * WARPS_PER_BLOCK + threadIdx.y);
    if (index >= a.list.rows)
        return;
    WideRow row = {.atom = index * WIDE_TILE_ATOMS + (int)threadIdx.x,
                   .tiles = static_cast<WideTile *>(a.list.entries) + (size_t)index * a.list.room,
                   .room = a.list.room};
    load_spot(grid, min(row.atom, grid->owned - 1), row.spot);
    Search search = begin_row_search(grid, row.spot);
    Span later_owned = {row.atom + 1, grid->owned};
    Span ghosts = {grid->owned, row.atom < grid->owned ? grid->all : 0};
    int next_owned = index * (WIDE_TILE_ATOMS / CLUSTER_SIZE), next_ghost = 0;
    for (int x = search.x.first; x < search.x.end; x++) {
        Span columns = search_columns(grid, &search, x);
        for (int column = columns.first; column < columns.end; column++) {
            Span cells = search_cells(grid, &search, x, column);
            append_tiles(&row, grid, search_new_clusters(grid, cells, OWNED, &next_owned),
                         later_owned);
            append_tiles(&row, grid, search_new_clusters(grid, cells, GHOSTS, &next_ghost), ghosts);
        }
    }
    if (threadIdx.x == 0)
        a.list.lengths[index] = row.length;
}

void build_wide_tiles(const ListBuildArgs *arguments) {
    cuda_launch("build_wide_rows", build_wide_rows,
                divide_up(arguments->list.rows, WARPS_PER_BLOCK), dim3(WARP_SIZE, WARPS_PER_BLOCK),
                0, *arguments);
}

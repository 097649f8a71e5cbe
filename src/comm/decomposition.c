#include "comm/decomposition.h"

#include "base/error.h"
#include "base/memory.h"

static bool is_allowed(ivec3 grid, ivec3 wanted, int dimension) {
    for (int axis = 0; axis < 3; axis++)
        if (wanted.at[axis] > 0 && grid.at[axis] != wanted.at[axis])
            return false;
    return dimension == 3 || grid.z == 1;
}

ivec3 *decomposition_list_grids(ivec3 wanted, int dimension, int rank_count, int *count) {
    ivec3 *grids = NULL;
    *count = 0;
    for (int x = rank_count; x >= 1; x--)
        for (int y = rank_count / x; y >= 1; y--) {
            ivec3 grid = ivec3_of(x, y, rank_count / (x * y));
            if (x * y * grid.z != rank_count || !is_allowed(grid, wanted, dimension))
                continue;
            grids = memory_resize(grids, (size_t)*count + 1, sizeof *grids);
            grids[(*count)++] = grid;
        }
    return grids;
}

double decomposition_surface(ivec3 grid, vec3 extent) {
    return grid.x / extent.x + grid.y / extent.y + grid.z / extent.z;
}

Decomposition decomposition_even(ivec3 grid, int rank) {
    Decomposition decomposition = {.grid = grid};
    decomposition.place = decomposition_place(&decomposition, rank);
    return decomposition;
}

/* The host's pair loop sweeps along x, and is quicker in a brick that is long that way. But one
 * cut across x is welcome, since it keeps much of a mesh on the ranks that transform it. */
static bool is_better(ivec3 grid, ivec3 other, vec3 extent) {
    double ratio = decomposition_surface(grid, extent) / decomposition_surface(other, extent);
    return fabs(ratio - 1) > 1e-9 ? ratio < 1 : grid.x >= 2 && grid.x < other.x;
}

bool decomposition_choose(Decomposition *decomposition, const Box *box, ivec3 wanted, int rank,
                          int rank_count) {
    int count = 0;
    ivec3 *grids = decomposition_list_grids(wanted, box->dimension, rank_count, &count);
    if (!grids)
        return FAIL("the 'processors' grid does not fit %d rank%s", rank_count,
                    rank_count == 1 ? "" : "s");
    vec3 height = box_heights(box);
    ivec3 best = grids[0];
    for (int k = 1; k < count; k++)
        if (is_better(grids[k], best, height))
            best = grids[k];
    free(grids);
    *decomposition = decomposition_even(best, rank);
    return true;
}

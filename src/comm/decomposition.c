#include "comm/decomposition.h"

#include "base/error.h"

static bool is_allowed(ivec3 grid, ivec3 wanted, int dimension) {
    for (int axis = 0; axis < 3; axis++)
        if (wanted.at[axis] > 0 && grid.at[axis] != wanted.at[axis])
            return false;
    return dimension == 3 || grid.z == 1;
}

bool decomposition_choose(Decomposition *decomposition, const Box *box, ivec3 wanted, int rank,
                          int rank_count) {
    vec3 height = box_heights(box);
    double least = INFINITY;
    for (int x = rank_count; x >= 1; x--)
        for (int y = rank_count / x; y >= 1; y--) {
            ivec3 grid = ivec3_of(x, y, rank_count / (x * y));
            /* A brick's surface over its volume. */
            double surface = grid.x / height.x + grid.y / height.y + grid.z / height.z;
            if (x * y * grid.z == rank_count && is_allowed(grid, wanted, box->dimension) &&
                surface < least * (1 - 1e-9)) {
                least = surface;
                decomposition->grid = grid;
            }
        }
    if (least == INFINITY)
        return FAIL("the 'processors' grid does not fit %d rank%s", rank_count,
                    rank_count == 1 ? "" : "s");
    decomposition->place = decomposition_place(decomposition, rank);
    return true;
}

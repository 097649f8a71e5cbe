#include "neigh/search.h"

GridView grid_view(Grid *grid, Side side) {
    const int *starts = array_read(&grid->starts, side);
    const Atoms *atoms = &grid->system->atoms;
    return (GridView){.shape = grid->shape,
                      .spots = array_read(&grid->spots, side),
                      .starts = {starts, starts + grid_cell_count(&grid->shape) + 1},
                      .owned = atoms->count,
                      .all = atoms->count + atoms->ghost_count - grid->spare_ghosts};
}

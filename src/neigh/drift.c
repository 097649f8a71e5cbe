#include "neigh/drift.h"

#include "neigh/drift_kernels.h"

static float *open_moves(Grid *grid, int count) {
    array_reset(&grid->squared_moves, (size_t)padded_count(count));
    float *moves = array_overwrite(&grid->squared_moves, HOST);
    for (int i = count; i < padded_count(count); i++)
        moves[i] = 0;
    return moves;
}

void drift_measure(Grid *grid, const Box *built_in) {
    Atoms *atoms = &grid->system->atoms;
    Side side = grid->side;
    double unit = grid->shape.unit;
    DriftArgs arguments = {.box = system_box(grid->system, side),
                           .origin = box_to_fractional(built_in, grid->shape.origin),
                           .unit = {box_unspan(built_in, vec3_of(unit, 0, 0)),
                                    box_unspan(built_in, vec3_of(0, unit, 0)),
                                    box_unspan(built_in, vec3_of(0, 0, unit))},
                           .unit_length = unit,
                           .spots = array_read(&grid->spots, side),
                           .position = array_read(&atoms->position, side),
                           .squared_moves = side == HOST ? open_moves(grid, atoms->count) : NULL};
    measure_drift_launch(side, atoms->count, &arguments, reply_open(&grid->drift_reply, side));
}

double drift_collect(Grid *grid, double distance) {
    double drift[DRIFT_SIZE];
    reply_read(&grid->drift_reply, drift, DRIFT_SIZE);
    grid->longest_move = sqrt(fmax(drift[DRIFT_SQUARED], 0));
    return 2 * grid->longest_move + distance * fmax(drift[DRIFT_COMPRESSION], 0);
}

#include "neigh/drift.h"

#include "neigh/drift_kernels.h"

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
                           .position = array_read(&atoms->position, side)};
    measure_drift_launch(side, atoms->count, &arguments, kernel_second_mailbox(side));
    kernel_post(side);
}

double drift_collect(const Grid *grid, double distance) {
    double drift[DRIFT_SIZE];
    kernel_collect_posted(grid->side, drift, DRIFT_SIZE);
    return 2 * sqrt(fmax(drift[DRIFT_SQUARED], 0)) + distance * fmax(drift[DRIFT_COMPRESSION], 0);
}

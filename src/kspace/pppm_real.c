#include "kspace/pppm.h"

#include "kspace/pppm_real_kernels.h"

/* Vector loops may read this far past the last mode. */
enum { TABLE_MARGIN = 16 };

static int table_pitch(ivec3 points) {
    return int_max(points.x, int_max(points.y, points.z)) + TABLE_MARGIN;
}

static Pppm pppm_of(const KspaceRun *run, const PppmChoice *choice, double stretch) {
    ivec3 points = choice->points;
    Pppm pppm = {.run = *run,
                 .choice = *choice,
                 .is_split = run->comm->size > 1,
                 .fields = choice->diff == DIFF_AD ? 1 : 3,
                 .stencil = {.order = choice->order, .points = points, .brick.size = points},
                 .axis_tables = ARRAY_OF(scalar, "influence tables"),
                 .modes = pppm_describe_modes(choice, table_pitch(points)),
                 .stretch = stretch};
    mesh_init(&pppm.mesh, run->comm, points, SCALAR_PRECISION);
    pppm_fill_spline(&pppm.stencil, &choice->window);
    size_t axis_size = (size_t)AXIS_TABLES * table_pitch(points);
    array_reset(&pppm.axis_tables, 3 * axis_size);
    scalar *tables = array_zero(&pppm.axis_tables, HOST);
    for (int axis = 0; axis < 3; axis++)
        pppm_fill_axis_tables(tables + axis * axis_size, table_pitch(points), choice, axis);
    return pppm;
}

Solver *VARIANT(pppm_new)(const KspaceRun *run, const PppmChoice *choice, double stretch) {
    Pppm pppm = pppm_of(run, choice, stretch);
    return (run->side == HOST ? FOR_THIS_ISA(pppm_host_new) : VARIANT(pppm_device_new))(&pppm);
}

void pppm_share(Solver *solver, SolverData *data) {
    Pppm *pppm = (Pppm *)solver;
    if (!pppm->sharer) {
        PppmChoice choice = pppm->choice;
        choice.diff = DIFF_IK;
        Pppm second = pppm_of(&pppm->run, &choice, pppm->stretch);
        pppm->sharer = VARIANT(pppm_device_new)(&second);
    }
    pppm->sharer->share(pppm->sharer, data);
}

void pppm_release(Pppm *pppm) {
    if (pppm->sharer)
        pppm->sharer->destroy(pppm->sharer);
    mesh_release(&pppm->mesh);
    array_release(&pppm->axis_tables);
}

Modes pppm_modes(Pppm *pppm) {
    Modes modes = pppm->modes;
    modes.tables = array_read(&pppm->axis_tables, pppm->run.side);
    return modes;
}

/* The cell around which this rank's atoms are expected. */
static ivec3 middle_cell(const Pppm *pppm) {
    ivec3 cell;
    for (int axis = 0; axis < 3; axis++) {
        double middle =
            decomposition_middle(pppm->run.decomposition, axis) / (axis == 2 ? pppm->stretch : 1);
        cell.at[axis] = (int)(middle * pppm->choice.points.at[axis]);
    }
    return cell;
}

void pppm_fit_brick(Pppm *pppm, SolverData *data) {
    if (!pppm->is_split)
        return;
    Side side = pppm->run.side;
    ivec3 points = pppm->choice.points, middle = middle_cell(pppm);
    cell_extent_launch(side, (int)data->charges.count,
                       &(CellExtentArgs){array_read(&data->charges, side), points, middle},
                       kernel_mailbox(side));
    double extent[6];
    kernel_collect(side, extent, 6);
    Brick brick = {0};
    for (int axis = 0; axis < 3 && data->charges.count > 0; axis++) {
        int above = (int)extent[axis], below = (int)extent[3 + axis];
        brick.origin.at[axis] = (middle.at[axis] - below + points.at[axis]) % points.at[axis];
        brick.size.at[axis] = below + above + pppm->choice.order;
    }
    pppm->stencil.brick = brick;
    mesh_set_brick(&pppm->mesh, brick);
}

StencilArgs pppm_gather_arguments(Pppm *pppm, SolverData *data, const scalar *fields,
                                  Array *results) {
    Side side = pppm->run.side;
    StencilArgs arguments = {.stencil = pppm->stencil,
                             .charges = array_read(&data->charges, side),
                             .mesh = (scalar *)fields,
                             .slopes = array_overwrite(results, side)};
    if (pppm->choice.diff == DIFF_IK)
        return arguments;
    if (pppm->is_split)
        comm_sum(pppm->run.comm, (double *)array_modify(&data->sums, HOST) + SUM_SELF_ENERGY,
                 SUM_COUNT - SUM_SELF_ENERGY);
    arguments.self_energy = (const double *)array_read(&data->sums, side) + SUM_SELF_ENERGY;
    return arguments;
}

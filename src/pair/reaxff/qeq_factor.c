#include "pair/reaxff/qeq_factor.h"

#include "pair/reaxff/qeq_factor_kernels.h"

void qeq_factor_init(QeqFactor *factor) {
    *factor = (QeqFactor){.rows = ARRAY_OF(FactorRow, "QEq preconditioner"),
                          .origins = ARRAY_OF(Origin, "origins of images"),
                          .nearest = ARRAY_OF(Nearest, "nearest atoms")};
}

void qeq_factor_release(QeqFactor *factor) {
    array_release(&factor->rows);
    array_release(&factor->origins);
    array_release(&factor->nearest);
}

void qeq_factor_build(QeqFactor *factor, const ReaxRun *run) {
    Qeq *qeq = run->qeq;
    Side side = run->side;
    int count = qeq->atoms->count;
    array_reset(&factor->rows, (size_t)count);
    array_reset(&factor->nearest, (size_t)count);
    array_reset(&factor->origins, (size_t)count + (size_t)qeq->atoms->ghost_count);
    FactorArgs arguments = {.grid = grid_view(run->grid, side),
                            .members = members_of(qeq->atoms, *qeq->group, side),
                            .types = array_read(&qeq->types, side),
                            .taper = taper_between(qeq->taper_start, qeq->taper_end),
                            .rank = run->comm->rank,
                            .origins = array_overwrite(&factor->origins, side),
                            .nearest = array_overwrite(&factor->nearest, side),
                            .rows = array_overwrite(&factor->rows, side)};
    mark_origin_launch(side, count, &arguments);
    halo_forward(run->halo, side, &factor->origins);
    find_nearest_launch(side, count, &arguments);
    fill_factor_row_launch(side, count, &arguments);
    fill_factor_column_launch(side, count, &arguments);
}

/* PPPM on a device. On one rank a step only queues work. On several, the mesh is mailed each time
 * that it is cut anew. It is made of per-item kernels, so it also runs on the host, for the atoms'
 * shares. */
#include "accel/fft.h"
#include "base/memory.h"
#include "comm/mesh_mail.h"
#include "kspace/pppm.h"
#include "kspace/pppm_real_kernels.h"

/* The forms that the mesh takes in a step, in order. On one rank, those that differ only in how
 * they are cut are one array. */
typedef enum {
    DENSITY_BRICK,
    DENSITY_PLANES,
    DENSITY_PLANE_MODES,
    DENSITY_ROW_MODES,
    FIELD_ROW_MODES,
    FIELD_PLANE_MODES,
    FIELD_PLANES,
    FIELD_BRICK,
    STAGE_COUNT
} Stage;

typedef struct {
    Pppm pppm;
    Side side;
    MeshMail mail;
    int line; /* modes along z */
    Array density_sums, stages[STAGE_COUNT];
    Fft planes_forward, columns_forward, columns_backward, planes_backward;
} DevicePppm;

static Array *stage(DevicePppm *self, Stage which) {
    /* Stages 2k and 2k + 1 are the two ends of an exchange. */
    return &self->stages[self->pppm.is_split ? which : which - which % 2];
}

static void transform(DevicePppm *self, const Fft *fft, Stage from, Stage to) {
    void *in = array_modify(stage(self, from), self->side);
    fft_run(fft, in, array_overwrite(stage(self, to), self->side));
}

static void spread(DevicePppm *self, SolverData *data) {
    Pppm *pppm = &self->pppm;
    size_t points = brick_points(&pppm->stencil.brick);
    array_reset(stage(self, DENSITY_BRICK), points);
    StencilArgs arguments = {
        .stencil = pppm->stencil,
        .charges = array_read(&data->charges, self->side),
        .density = WITH_PRECISION(scalar_sums_open)(&self->density_sums, points, self->side)};
    if (pppm->run.spreading == SPREAD_TILES && side_runs_cuda(self->side))
        WITH_PRECISION(pppm_spread_in_tiles)(&arguments, (int)data->charges.count);
    else
        pppm_spread_launch(self->side, (int)data->charges.count * pppm->choice.order, &arguments);
    WITH_PRECISION(scalar_sums_take)
    (&self->density_sums, self->side, array_overwrite(stage(self, DENSITY_BRICK), self->side));
}

static void transform_density(DevicePppm *self) {
    if (self->pppm.is_split)
        mesh_mail_sum_bricks(&self->mail, stage(self, DENSITY_BRICK), stage(self, DENSITY_PLANES));
    transform(self, &self->planes_forward, DENSITY_PLANES, DENSITY_PLANE_MODES);
    if (self->pppm.is_split)
        mesh_mail_planes_to_rows(&self->mail, self->line, stage(self, DENSITY_PLANE_MODES),
                                 stage(self, DENSITY_ROW_MODES));
    transform(self, &self->columns_forward, DENSITY_ROW_MODES, DENSITY_ROW_MODES);
}

static int mode_count(const DevicePppm *self) {
    return self->pppm.mesh.points.x * span_length(self->pppm.mesh.rows) * self->line;
}

static ConvolveArgs convolve_arguments(DevicePppm *self, SolverData *data) {
    Pppm *pppm = &self->pppm;
    return (ConvolveArgs){.modes = pppm_modes(pppm),
                          .frame = array_read(&data->frame, self->side),
                          .density = array_read(stage(self, DENSITY_ROW_MODES), self->side),
                          .fields = array_overwrite(stage(self, FIELD_ROW_MODES), self->side),
                          .first_row = pppm->mesh.rows.first,
                          .rows = span_length(pppm->mesh.rows),
                          .line = self->line,
                          .analytic = pppm->choice.diff == DIFF_AD};
}

static void convolve(DevicePppm *self, SolverData *data, bool tallying) {
    ConvolveArgs arguments = convolve_arguments(self, data);
    int count = mode_count(self);
    if (tallying || arguments.analytic)
        convolve_mode_launch(self->side, count, &arguments,
                             array_overwrite(&data->sums, self->side));
    else
        convolve_untallied_launch(self->side, count, &arguments);
}

static void transform_fields(DevicePppm *self) {
    Pppm *pppm = &self->pppm;
    transform(self, &self->columns_backward, FIELD_ROW_MODES, FIELD_ROW_MODES);
    if (pppm->is_split)
        mesh_mail_rows_to_planes(&self->mail, pppm->fields, self->line,
                                 stage(self, FIELD_ROW_MODES), stage(self, FIELD_PLANE_MODES));
    transform(self, &self->planes_backward, FIELD_PLANE_MODES, FIELD_PLANES);
    if (pppm->is_split) {
        array_reset(stage(self, FIELD_BRICK), pppm->fields * brick_points(&pppm->stencil.brick));
        mesh_mail_fill_bricks(&self->mail, pppm->fields, stage(self, FIELD_PLANES),
                              stage(self, FIELD_BRICK));
    }
}

static void gather(DevicePppm *self, SolverData *data, Array *results) {
    StencilArgs arguments = pppm_gather_arguments(
        &self->pppm, data, array_read(stage(self, FIELD_BRICK), self->side), results);
    if (side_runs_cuda(self->side))
        WITH_PRECISION(pppm_gather_in_warps)(&arguments, (int)data->charges.count);
    else
        pppm_gather_launch(self->side, (int)data->charges.count, &arguments);
}

static void solve(Solver *solver, SolverData *data, bool tallying) {
    DevicePppm *self = (DevicePppm *)solver;
    pppm_fit_brick(&self->pppm, data);
    spread(self, data);
    transform_density(self);
    convolve(self, data, tallying);
    transform_fields(self);
    gather(self, data, &data->slopes);
}

static void share(Solver *solver, SolverData *data) {
    DevicePppm *self = (DevicePppm *)solver;
    pppm_fit_brick(&self->pppm, data);
    spread(self, data);
    transform_density(self);
    for (int kind = 0; kind < SHARE_KINDS; kind++) {
        ConvolveArgs arguments = convolve_arguments(self, data);
        arguments.share = kind;
        convolve_for_share_launch(self->side, mode_count(self), &arguments);
        transform_fields(self);
        gather(self, data, &data->shares[kind]);
    }
}

static void destroy(Solver *solver) {
    DevicePppm *self = (DevicePppm *)solver;
    fft_release(&self->planes_forward);
    fft_release(&self->columns_forward);
    fft_release(&self->columns_backward);
    fft_release(&self->planes_backward);
    for (int i = 0; i < STAGE_COUNT; i++)
        array_release(&self->stages[i]);
    array_release(&self->density_sums);
    mesh_mail_release(&self->mail);
    pppm_release(&self->pppm);
    free(self);
}

static Fft plan_planes(const DevicePppm *self, FftKind kind, int fields) {
    const Mesh *mesh = &self->pppm.mesh;
    FftLayout real = {1, mesh->points.y * mesh->points.z}, modes = {1, mesh->points.y * self->line};
    return fft_plan(self->side, (FftShape){.kind = kind,
                                           .precision = SCALAR_PRECISION,
                                           .count = fields * span_length(mesh->planes),
                                           .length = mesh->points.z,
                                           .rows = mesh->points.y,
                                           .in = kind == FFT_FROM_REAL ? real : modes,
                                           .out = kind == FFT_FROM_REAL ? modes : real});
}

static Fft plan_columns(const DevicePppm *self, FftKind kind, int fields) {
    int columns = fields * span_length(self->pppm.mesh.rows) * self->line;
    return fft_plan(self->side, (FftShape){.kind = kind,
                                           .precision = SCALAR_PRECISION,
                                           .count = columns,
                                           .length = self->pppm.mesh.points.x,
                                           .in = {columns, 1},
                                           .out = {columns, 1},
                                           .in_place = true});
}

static void size_stages(DevicePppm *self) {
    const Mesh *mesh = &self->pppm.mesh;
    size_t fields = self->pppm.fields, lines = (size_t)span_length(mesh->planes) * mesh->points.y;
    size_t planes = lines * mesh->points.z, plane_modes = lines * 2 * self->line;
    size_t row_modes = (size_t)mesh->points.x * span_length(mesh->rows) * 2 * self->line;
    self->density_sums = ARRAY_OF(ScalarSum, "PPPM density");
    for (int i = 0; i < STAGE_COUNT; i++)
        self->stages[i] = ARRAY_OF(scalar, "PPPM mesh");
    array_reset(stage(self, DENSITY_PLANES), planes);
    array_reset(stage(self, DENSITY_PLANE_MODES), plane_modes);
    array_reset(stage(self, DENSITY_ROW_MODES), row_modes);
    array_reset(stage(self, FIELD_ROW_MODES), fields * row_modes);
    array_reset(stage(self, FIELD_PLANE_MODES), fields * plane_modes);
    array_reset(stage(self, FIELD_PLANES), fields * planes);
}

Solver *VARIANT(pppm_device_new)(const Pppm *pppm) {
    DevicePppm *self = NEW(DevicePppm);
    self->pppm = *pppm;
    self->pppm.solver = (Solver){.solve = solve,
                                 .share = pppm->choice.diff == DIFF_IK ? share : pppm_share,
                                 .destroy = destroy};
    self->side = pppm->run.side;
    self->line = pppm->mesh.points.z / 2 + 1;
    mesh_mail_init(&self->mail, &self->pppm.mesh, self->side, pppm->run.transport);
    size_stages(self);
    self->planes_forward = plan_planes(self, FFT_FROM_REAL, 1);
    self->columns_forward = plan_columns(self, FFT_FORWARD, 1);
    self->columns_backward = plan_columns(self, FFT_BACKWARD, pppm->fields);
    self->planes_backward = plan_planes(self, FFT_TO_REAL, pppm->fields);
    return &self->pppm.solver;
}

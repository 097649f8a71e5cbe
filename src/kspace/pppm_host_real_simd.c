/* PPPM on the host's threads: five parallel loops, with exchanges between them on several ranks.
 * For a given number of threads, every sum has a fixed order. */
#include "accel/profile.h"
#include "base/memory.h"
#include "kspace/convolution.h"
#include "kspace/pppm.h"
#include "kspace/stencil_lines.h"

#include <omp.h>
#include <string.h>

enum { BUFFER_COUNT = 6 };

typedef struct {
    Pppm pppm;
    Convolution convolution;
    int threads;
    Tile *tiles;
    scalar *scratch; /* for each thread: a plane, then what the convolution needs */
    double (*row_sums)[SUM_COUNT];
    int potentials; /* fields between the second pass and the third */
    /* The mesh, as comm/mesh.h cuts it. On one rank the rows and the brick are the planes. */
    scalar *real_planes; /* the density (on several ranks), and later the fields */
    Complex *density_planes, *density_rows, *potential_rows, *potential_planes;
    Array brick;
    Array buffers[BUFFER_COUNT]; /* own what the pointers above point to */
    int buffer_count;
} HostPppm;

static size_t plane_size(const HostPppm *self) {
    return (size_t)self->pppm.mesh.points.y * self->convolution.pitch;
}

static size_t mode_plane_size(const HostPppm *self) {
    return (size_t)self->pppm.mesh.points.y * self->convolution.mode_pitch;
}

static size_t row_layer_size(const HostPppm *self) {
    return (size_t)span_length(self->pppm.mesh.rows) * self->convolution.mode_pitch;
}

static size_t scratch_size(const HostPppm *self) {
    return plane_size(self) + 2 * convolution_scratch_size(&self->convolution);
}

static scalar *thread_plane(const HostPppm *self) {
    return self->scratch + omp_get_thread_num() * scratch_size(self);
}

static Complex *thread_scratch(const HostPppm *self) {
    return (Complex *)(thread_plane(self) + plane_size(self));
}

static void spread(HostPppm *self, SolverData *data) {
    const Charge *charges = array_read(&data->charges, HOST);
    profile_begin(ACTIVITY_KERNEL, HOST, "pppm_spread");
#pragma omp parallel for schedule(static, 1)
    for (int t = 0; t < self->threads; t++)
        tile_spread(&self->tiles[t], &self->pppm.stencil, charges,
                    span_of_part((int)data->charges.count, t, self->threads));
    profile_end();
}

static scalar *resize_brick(HostPppm *self, int fields) {
    size_t size = fields * brick_points(&self->pppm.stencil.brick);
    array_reset(&self->brick, size + BRICK_MARGIN);
    scalar *brick = array_overwrite(&self->brick, HOST);
    memset(brick + size, 0, BRICK_MARGIN * sizeof *brick);
    return brick;
}

static void sum_tiles_across_ranks(HostPppm *self) {
    const Brick *brick = &self->pppm.stencil.brick;
    scalar *density = resize_brick(self, 1);
    profile_begin(ACTIVITY_KERNEL, HOST, "pppm_sum_tiles");
#pragma omp parallel for schedule(static)
    for (int x = 0; x < brick->size.x; x++)
        tiles_sum_sheet(self->tiles, self->threads, brick, x,
                        density + (size_t)x * brick->size.y * brick->size.z);
    profile_end();
    mesh_sum_bricks(&self->pppm.mesh, density, self->real_planes, self->convolution.pitch);
}

/* On one rank, each line goes on past the end of z with the start of the same line. */
static void fold_lines(const HostPppm *self, scalar *line) {
    ivec3 points = self->pppm.mesh.points;
    for (int y = 0; y < points.y; y++, line += self->convolution.pitch)
        for (int z = self->pppm.choice.order - 2; z >= 0; z--)
            line[z] += line[points.z + z];
}

static void extend_lines(const HostPppm *self, scalar *line) {
    ivec3 points = self->pppm.mesh.points;
    int fields = self->pppm.fields, margin = fields * (self->pppm.choice.order - 1);
    for (int y = 0; y < points.y; y++, line += fields * self->convolution.pitch)
        for (int i = 0; i < margin; i++)
            line[fields * points.z + i] = line[i];
}

static void begin_planes(HostPppm *self) {
    const Pppm *pppm = &self->pppm;
    profile_begin(ACTIVITY_KERNEL, HOST, "pppm_fft_planes_forward");
#pragma omp parallel for schedule(static) num_threads(self->threads)
    for (int x = 0; x < span_length(pppm->mesh.planes); x++) {
        scalar *density = self->real_planes + x * plane_size(self);
        if (!pppm->is_split) {
            density = thread_plane(self);
            tiles_sum_sheet(self->tiles, self->threads, &pppm->stencil.brick, x, density);
            fold_lines(self, density);
        }
        convolution_begin_plane(&self->convolution, density,
                                self->density_planes + x * mode_plane_size(self),
                                thread_scratch(self));
    }
    profile_end();
}

static void solve_rows(HostPppm *self, SolverData *data, bool tallying) {
    Span rows = self->pppm.mesh.rows;
    profile_begin(ACTIVITY_KERNEL, HOST, "pppm_fft_convolve");
#pragma omp parallel for schedule(dynamic) num_threads(self->threads)
    for (int i = 0; i < span_length(rows); i++) {
        size_t start = (size_t)i * self->convolution.mode_pitch;
        ModeRow row = {.y = rows.first + i,
                       .layer = row_layer_size(self),
                       .density = self->density_rows + start,
                       .potential = self->potential_rows + start,
                       .sums = tallying ? self->row_sums[i] : NULL};
        convolution_solve_row(&self->convolution, &row, thread_scratch(self));
    }
    profile_end();
    if (!tallying)
        return;
    double *sums = array_zero(&data->sums, HOST);
    for (int i = 0; i < span_length(rows); i++)
        for (int slot = 0; slot < SUM_COUNT; slot++)
            sums[slot] += self->row_sums[i][slot];
}

static void end_planes(HostPppm *self) {
    const Pppm *pppm = &self->pppm;
    profile_begin(ACTIVITY_KERNEL, HOST, "pppm_fft_planes_backward");
#pragma omp parallel for schedule(static) num_threads(self->threads)
    for (int x = 0; x < span_length(pppm->mesh.planes); x++) {
        scalar *fields = self->real_planes + x * plane_size(self) * pppm->fields;
        convolution_end_plane(&self->convolution,
                              self->potential_planes + x * mode_plane_size(self) * self->potentials,
                              fields, thread_scratch(self));
        if (!pppm->is_split)
            extend_lines(self, fields);
    }
    profile_end();
}

static void gather(HostPppm *self, SolverData *data) {
    Pppm *pppm = &self->pppm;
    scalar *fields = self->real_planes;
    if (pppm->is_split) {
        fields = resize_brick(self, pppm->fields);
        mesh_fill_bricks(&pppm->mesh, (PlaneLayout){pppm->fields, self->convolution.pitch},
                         self->real_planes, fields);
    }
    StencilArgs arguments = pppm_gather_arguments(pppm, data, fields, &data->slopes);
    profile_begin(ACTIVITY_KERNEL, HOST, "pppm_gather");
#pragma omp parallel for schedule(static, 1)
    for (int t = 0; t < self->threads; t++)
        gather_lines(&arguments, span_of_part((int)data->charges.count, t, self->threads));
    profile_end();
}

static void solve(Solver *solver, SolverData *data, bool tallying) {
    HostPppm *self = (HostPppm *)solver;
    Pppm *pppm = &self->pppm;
    int line = 2 * self->convolution.mode_pitch;
    convolution_set_frame(&self->convolution, array_read(&data->frame, HOST));
    pppm_fit_brick(pppm, data);
    spread(self, data);
    if (pppm->is_split)
        sum_tiles_across_ranks(self);
    begin_planes(self);
    if (pppm->is_split)
        mesh_planes_to_rows(&pppm->mesh, self->density_planes, line, self->density_rows);
    solve_rows(self, data, tallying || self->convolution.analytic);
    if (pppm->is_split)
        mesh_rows_to_planes(&pppm->mesh, self->potentials, self->potential_rows, line,
                            self->potential_planes);
    end_planes(self);
    gather(self, data);
}

static void destroy(Solver *solver) {
    HostPppm *self = (HostPppm *)solver;
    for (int t = 0; t < self->threads; t++)
        tile_release(&self->tiles[t]);
    free(self->tiles);
    free(self->row_sums);
    for (int i = 0; i < self->buffer_count; i++)
        array_release(&self->buffers[i]);
    array_release(&self->brick);
    convolution_release(&self->convolution);
    pppm_release(&self->pppm);
    free(self);
}

/* Zeroed, since vector loads reach into the padding. */
static void *add_buffer(HostPppm *self, size_t scalars) {
    Array *buffer = &self->buffers[self->buffer_count++];
    *buffer = ARRAY_OF(scalar, "PPPM mesh");
    array_reset(buffer, scalars + BRICK_MARGIN);
    return array_zero(buffer, HOST);
}

static void allocate_mesh(HostPppm *self) {
    const Pppm *pppm = &self->pppm;
    size_t planes = span_length(pppm->mesh.planes);
    size_t plane_modes = 2 * planes * mode_plane_size(self);
    size_t row_modes = 2 * row_layer_size(self) * pppm->mesh.points.x;
    self->scratch = add_buffer(self, self->threads * scratch_size(self));
    self->real_planes = add_buffer(self, planes * pppm->fields * plane_size(self));
    self->density_rows = self->density_planes = add_buffer(self, plane_modes);
    self->potential_rows = self->potential_planes =
        add_buffer(self, self->potentials * plane_modes);
    if (pppm->is_split) {
        self->density_rows = add_buffer(self, row_modes);
        self->potential_rows = add_buffer(self, self->potentials * row_modes);
    }
}

Solver *VARIANT(pppm_host_new)(const Pppm *pppm) {
    HostPppm *self = NEW(HostPppm);
    bool analytic = pppm->choice.diff == DIFF_AD;
    self->pppm = *pppm;
    self->pppm.solver = (Solver){.solve = solve, .share = pppm_share, .destroy = destroy};
    convolution_init(&self->convolution, pppm_modes(&self->pppm), analytic);
    self->pppm.stencil.brick.size.z = self->convolution.pitch;
    self->threads = omp_get_max_threads();
    self->tiles = memory_zeroed(self->threads, sizeof *self->tiles);
    self->row_sums = memory_zeroed(pppm->mesh.points.y, sizeof *self->row_sums);
    self->potentials = analytic ? 1 : 2;
    self->brick = ARRAY_OF(scalar, "PPPM brick");
    allocate_mesh(self);
    return &self->pppm.solver;
}

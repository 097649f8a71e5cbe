#include "kspace/convolution.h"

#include "kspace/line_pairs.h"

#include <string.h>

typedef struct {
    Complex at[COLUMN_BLOCK];
} Block;

/* An odd number of units, so that a column does not crowd into a few sets of the cache. */
static int odd_multiple(int least, int unit) {
    return (divide_up(least, unit) | 1) * unit;
}

static Fft plan(FftKind kind, int length, int count, FftLayout in, FftLayout out) {
    return fft_plan(HOST, (FftShape){.kind = kind,
                                     .precision = SCALAR_PRECISION,
                                     .count = count,
                                     .length = length,
                                     .in = in,
                                     .out = out});
}

void convolution_init(Convolution *c, Modes modes, bool analytic) {
    ivec3 n = modes.points;
    *c = (Convolution){.modes = modes,
                       .analytic = analytic,
                       .pitch = odd_multiple(n.z + modes.order - 1, 2 * COLUMN_BLOCK),
                       .mode_pitch = odd_multiple(n.z / 2 + 1, COLUMN_BLOCK)};
    FftLayout lines = {1, c->pitch};
    FftLayout columns = {c->mode_pitch, 1}, block = {COLUMN_BLOCK, 1};
    c->z_forward = plan(FFT_FORWARD, n.z, 1, lines, lines);
    c->y_forward = plan(FFT_FORWARD, n.y, COLUMN_BLOCK, columns, columns);
    c->x_forward = plan(FFT_FORWARD, n.x, COLUMN_BLOCK, block, block);
    c->x_backward = plan(FFT_BACKWARD, n.x, COLUMN_BLOCK, block, block);
    c->y_backward = plan(FFT_BACKWARD, n.y, COLUMN_BLOCK, columns, columns);
    c->z_backward = plan(FFT_BACKWARD, n.z, analytic ? 1 : 3, lines, lines);
}

void convolution_release(Convolution *c) {
    fft_release(&c->z_forward);
    fft_release(&c->y_forward);
    fft_release(&c->x_forward);
    fft_release(&c->x_backward);
    fft_release(&c->y_backward);
    fft_release(&c->z_backward);
}

void convolution_set_frame(Convolution *c, const Frame *frame) {
    c->basis = basis_of(frame);
    /* Each cycle along z takes a mode this much further from the plane of those with none. */
    vec3 normal = vec3_cross(frame->wave[0], frame->wave[1]);
    double step = vec3_dot(frame->wave[2], normal) / vec3_norm(normal);
    int last = c->modes.points.z / 2;
    int live = 1 + (int)fmax(fmin(sqrt(c->modes.last_square) / step, last), 0);
    c->live_modes = divide_up(live, COLUMN_BLOCK) * COLUMN_BLOCK;
}

/* A thread's scratch, as the passes over planes divide it. */
typedef struct {
    Complex *pair_modes, *pair_lines; /* one for each field */
    Complex *mirror;
    Complex *spare; /* the partner of the last line, if their number is odd */
    Complex *planes;
} PlaneScratch;

enum { SCRATCH_LINES = 3 + 3 + 1 + 2 };

static PlaneScratch plane_scratch(const Convolution *c, Complex *scratch) {
    size_t line = c->pitch;
    return (PlaneScratch){scratch, scratch + 3 * line, scratch + 6 * line, scratch + 7 * line,
                          scratch + SCRATCH_LINES * line};
}

size_t convolution_scratch_size(const Convolution *c) {
    ivec3 n = c->modes.points;
    return int_max(SCRATCH_LINES * c->pitch + 3 * n.y * c->mode_pitch, 2 * n.x * COLUMN_BLOCK);
}

/* The live modes of a line, less the padding of the last block. */
static int modes_in_line(const Convolution *c) {
    return int_min(c->live_modes, c->modes.points.z / 2 + 1);
}

static void transform_columns(const Convolution *c, const Fft *fft, Complex *in, Complex *out) {
    for (int z = 0; z < c->live_modes; z += COLUMN_BLOCK)
        fft_run(fft, in + z, out + z);
}

void convolution_begin_plane(const Convolution *c, const scalar *density, Complex *modes,
                             Complex *scratch) {
    PlaneScratch s = plane_scratch(c, scratch);
    ivec3 n = c->modes.points;
    int count = modes_in_line(c);
    for (int y = 0; y < n.y; y += 2) {
        bool is_alone = y + 1 == n.y;
        const scalar *line = density + (size_t)y * c->pitch;
        Complex *line_modes = s.planes + (size_t)y * c->mode_pitch;
        pair_join_lines(line, is_alone ? line : line + c->pitch, n.z, s.pair_lines);
        fft_run(&c->z_forward, s.pair_lines, s.pair_modes);
        pair_split_modes(s.pair_modes, n.z, count, s.mirror, line_modes,
                         is_alone ? s.spare : line_modes + c->mode_pitch);
    }
    for (int y = 0; y < n.y && count < c->live_modes; y++)
        memset(s.planes + (size_t)y * c->mode_pitch + count, 0,
               (c->live_modes - count) * sizeof(Complex));
    transform_columns(c, &c->y_forward, s.planes, modes);
}

/* What one pass over a block of modes does besides finding the potential. */
typedef struct {
    bool aliases, band, tally, self_energy;
} Duties;

typedef double LaneSums[SUM_COUNT][COLUMN_BLOCK];

PHYSICS void solve_block(const Modes *modes, const Basis *basis, ivec3 first, Duties duties,
                         Block *restrict block, double *restrict sums) {
    for (int lane = 0; lane < COLUMN_BLOCK; lane++) {
        ivec3 index = ivec3_of(first.x, first.y, first.z + lane);
        Mode mode = mode_of_kind(modes, basis, index, duties.aliases, duties.band);
        Complex density = complex_of(block->at[lane].re, block->at[lane].im);
        if (duties.tally)
            mode_tally(modes, &mode, index, density, sums + lane, COLUMN_BLOCK);
        if (duties.self_energy)
            mode_tally_self(modes, &mode, index, sums + lane, COLUMN_BLOCK);
        block->at[lane].re = mode.influence * density.re;
        block->at[lane].im = mode.influence * density.im;
    }
}

/* Whether the block that begins at `first` has any influence. */
PHYSICS bool is_live(const Convolution *c, ivec3 first) {
    Triple kappa = wave_vector(&c->basis, axis_values(&c->modes, AXIS_CYCLES, first));
    Triple nyquist = wave_vector(&c->basis, axis_values(&c->modes, AXIS_NYQUIST_CYCLES, first));
    scalar last = kappa.z + (COLUMN_BLOCK - 1) * c->basis.cz;
    kappa.z = kappa.z > 0 ? kappa.z : last < 0 ? last : 0;
    nyquist.z = 0;
    return triple_dot(kappa, kappa) + triple_dot(nyquist, nyquist) < c->modes.last_square;
}

static bool any_is_live(const Convolution *c, int y, int z) {
    for (int x = 0; x < c->modes.points.x; x++)
        if (is_live(c, ivec3_of(x, y, z)))
            return true;
    return false;
}

PHYSICS void solve_blocks(const Convolution *c, int y, int z, Duties duties, Block *blocks,
                          LaneSums sums) {
    const Modes modes = c->modes;
    const Basis basis = c->basis;
    for (int x = 0; x < modes.points.x; x++)
        if (duties.aliases || is_live(c, ivec3_of(x, y, z)))
            solve_block(&modes, &basis, ivec3_of(x, y, z), duties, &blocks[x], sums[0]);
        else
            blocks[x] = (Block){0};
}

/* Each call has constant duties, so that its loop vectorises. */
static void solve_columns(const Convolution *c, const ModeRow *row, int z, Block *blocks,
                          LaneSums sums) {
    if (c->analytic)
        solve_blocks(c, row->y, z, (Duties){.tally = true, .self_energy = true}, blocks, sums);
    else if (modes_have_aliases(&c->modes))
        solve_blocks(c, row->y, z, (Duties){.aliases = true, .tally = true}, blocks, sums);
    else if (c->modes.has_band && row->sums)
        solve_blocks(c, row->y, z, (Duties){.band = true, .tally = true}, blocks, sums);
    else if (c->modes.has_band)
        solve_blocks(c, row->y, z, (Duties){.band = true}, blocks, sums);
    else if (row->sums)
        solve_blocks(c, row->y, z, (Duties){.tally = true}, blocks, sums);
    else
        solve_blocks(c, row->y, z, (Duties){0}, blocks, sums);
}

/* Takes d/ds of a block whose lanes have cycles[0], cycles[step], ... cycles. */
PHYSICS void differentiate(Block *restrict block, const scalar *restrict cycles, int step) {
    for (int lane = 0; lane < COLUMN_BLOCK; lane++) {
        Complex slope = wave_derivative(cycles[lane * step],
                                        complex_of(block->at[lane].re, block->at[lane].im));
        block->at[lane].re = slope.re;
        block->at[lane].im = slope.im;
    }
}

static const scalar *cycles_along(const Convolution *c, int axis) {
    return axis_table(&c->modes, AXIS_CYCLES, axis);
}

static void store_columns(const Convolution *c, const ModeRow *row, int field, int z,
                          const Block *blocks) {
    int fields = c->analytic ? 1 : 2;
    for (int x = 0; x < c->modes.points.x; x++)
        *(Block *)(row->potential + (fields * x + field) * row->layer + z) =
            blocks ? blocks[x] : (Block){0};
}

static void convolve_columns(const Convolution *c, const ModeRow *row, int z, Block *scratch,
                             LaneSums sums) {
    int count = c->modes.points.x;
    Block *in_x = scratch, *in_modes = scratch + count;
    bool live = any_is_live(c, row->y, z);
    if (live) {
        for (int x = 0; x < count; x++)
            in_x[x] = *(const Block *)(row->density + x * row->layer + z);
        fft_run(&c->x_forward, in_x, in_modes);
        solve_columns(c, row, z, in_modes, sums);
    }
    for (int field = 0; field < (c->analytic ? 1 : 2); field++) {
        for (int x = 0; live && field == 1 && x < count; x++)
            differentiate(&in_modes[x], cycles_along(c, 0) + x, 0);
        if (live)
            fft_run(&c->x_backward, in_modes, in_x);
        store_columns(c, row, field, z, live ? in_x : NULL);
    }
}

void convolution_solve_row(const Convolution *c, const ModeRow *row, Complex *scratch) {
    LaneSums sums = {{0}};
    for (int z = 0; z < c->live_modes; z += COLUMN_BLOCK)
        convolve_columns(c, row, z, (Block *)scratch, sums);
    for (int slot = 0; row->sums && slot < SUM_COUNT; slot++) {
        row->sums[slot] = 0;
        for (int lane = 0; lane < COLUMN_BLOCK; lane++)
            row->sums[slot] += sums[slot][lane];
    }
}

PHYSICS void differentiate_plane(const Convolution *c, Complex *plane, int axis) {
    const scalar *cycles = cycles_along(c, axis);
    for (int y = 0; y < c->modes.points.y; y++)
        for (int z = 0; z < c->live_modes; z += COLUMN_BLOCK)
            differentiate((Block *)(plane + y * c->mode_pitch + z), cycles + (axis == 2 ? z : y),
                          axis == 2);
}

/* Transforms z back, from each field's plane in the scratch. */
PHYSICS void end_lines(const Convolution *c, int fields, const PlaneScratch *s, scalar *lines) {
    ivec3 n = c->modes.points;
    size_t line = (size_t)fields * c->pitch;
    /* Going on into the padding saves the vector loop its remainder. */
    int padded = divide_up(n.z, 2 * COLUMN_BLOCK) * 2 * COLUMN_BLOCK;
    memset(s->pair_modes, 0, line * sizeof(Complex));
    memset(s->pair_lines, 0, line * sizeof(Complex));
    for (int y = 0; y < n.y; y += 2) {
        bool is_alone = y + 1 == n.y;
        for (int field = 0; field < fields; field++) {
            const Complex *modes = s->planes + (size_t)(field * n.y + y) * c->mode_pitch;
            pair_join_modes(modes, is_alone ? modes : modes + c->mode_pitch, n.z, modes_in_line(c),
                            s->mirror, s->pair_modes + field * c->pitch);
        }
        fft_run(&c->z_backward, s->pair_modes, s->pair_lines);
        pair_split_lines(s->pair_lines, fields, c->pitch, padded, lines + y * line,
                         is_alone ? (scalar *)s->spare : lines + (y + 1) * line);
    }
}

void convolution_end_plane(const Convolution *c, Complex *potential, scalar *fields,
                           Complex *scratch) {
    PlaneScratch s = plane_scratch(c, scratch);
    size_t plane = (size_t)c->modes.points.y * c->mode_pitch;
    if (c->analytic) {
        transform_columns(c, &c->y_backward, potential, s.planes);
        end_lines(c, 1, &s, fields);
        return;
    }
    transform_columns(c, &c->y_backward, potential + plane, s.planes);
    transform_columns(c, &c->y_backward, potential, s.planes + 2 * plane);
    differentiate_plane(c, s.planes + 2 * plane, 2);
    differentiate_plane(c, potential, 1);
    transform_columns(c, &c->y_backward, potential, s.planes + plane);
    end_lines(c, 3, &s, fields);
}

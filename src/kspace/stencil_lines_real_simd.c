#include "kspace/stencil_lines.h"

#include "accel/real.h"
#include "base/memory.h"

#include <string.h>

typedef scalar Line __attribute__((vector_size(STENCIL_LANES * sizeof(scalar)),
                                   aligned(sizeof(scalar)), may_alias));

PHYSICS Line spline_line(const Spline *spline, int terms, scalar offset) {
    Line line = *(const Line *)spline->of_power[terms - 1];
    UNROLL(8)
    for (int power = terms - 2; power >= 0; power--)
        line = line * offset + *(const Line *)spline->of_power[power];
    return line;
}

typedef quad LooseQuad __attribute__((aligned(sizeof(scalar)), may_alias));

/* Where each of the stencil's lines begins within a sheet. Few stencils wrap around. */
PHYSICS void find_rows(const Brick *brick, int order, bool wraps, int y, int z, size_t *row) {
    UNROLL(8)
    for (int j = 0; j < order; j++) {
        row[j] = wraps || j == 0 ? (size_t)y * brick->size.z + z : row[j - 1] + brick->size.z;
        y = next_point(y, brick->size.y);
    }
}

enum { BATCH = 64 };

/* Finding these for a batch of atoms first is vector work, and keeps their latency out of the loop
 * that waits on the mesh. */
typedef struct ALIGNED(sizeof(real)) {
    scalar x_weight[STENCIL_LANES][BATCH]; /* times the charge */
    scalar y_weight[STENCIL_LANES][BATCH];
    scalar offset[3][BATCH], charge[BATCH];
    int first[3][BATCH];
} Placed;

/* A batch that is not full goes on with its last atom. */
static void find_footings(const Stencil *restrict stencil, const Charge *restrict charges,
                          int count, Placed *restrict placed) {
    Fraction s[3][BATCH];
    for (int first = 0; first < BATCH; first += LANES) {
        real values[4];
        UNROLL(4)
        for (int k = 0; k < 4; k++) {
            const scalar *quads[QUADS];
            UNROLL(4)
            for (int q = 0; q < QUADS; q++)
                quads[q] = (const scalar *)&charges[int_min(first + 4 * q + k, count - 1)];
            values[k] = real_join_quads(quads);
        }
        transpose_quads(values);
        UNROLL(4)
        for (int k = 0; k < 4; k++)
            memcpy(k < 3 ? (void *)&s[k][first] : &placed->charge[first], &values[k], sizeof(real));
    }
    for (int axis = 0; axis < 3; axis++) {
#pragma omp simd
        for (int i = 0; i < BATCH; i++)
            placed->first[axis][i] =
                stencil_first(stencil, axis, s[axis][i], &placed->offset[axis][i]);
    }
}

/* One point's weight for a vector of atoms. */
PHYSICS real spline_of_atoms(const Spline *spline, int terms, int point, const scalar *offsets) {
    real weight = real_of(spline->of_power[terms - 1][point]);
    UNROLL(8)
    for (int power = terms - 2; power >= 0; power--)
        weight = weight * *(const real *)offsets + spline->of_power[power][point];
    return weight;
}

PHYSICS void place_atoms(const Stencil *restrict stencil, int order, const Charge *restrict charges,
                         int count, Placed *restrict placed) {
    const Spline *spline = &stencil->weight;
    find_footings(stencil, charges, count, placed);
    for (int j = 0; j < order; j++)
        for (int i = 0; i < BATCH; i += LANES) {
            *(real *)&placed->x_weight[j][i] =
                spline_of_atoms(spline, order, j, &placed->offset[0][i]) *
                *(real *)&placed->charge[i];
            *(real *)&placed->y_weight[j][i] =
                spline_of_atoms(spline, order, j, &placed->offset[1][i]);
        }
}

PHYSICS bool stencil_wraps(const Brick *brick, int order, const Placed *placed, int atom) {
    return (placed->first[0][atom] + order > brick->size.x) |
           (placed->first[1][atom] + order > brick->size.y);
}

static size_t sheet_size(const Brick *brick) {
    return (size_t)brick->size.y * brick->size.z;
}

void tile_release(Tile *tile) {
    for (int i = 0; i < tile->capacity; i++)
        free(tile->pool[i]);
    free(tile->pool);
    free(tile->sheet);
    free(tile->is_ready);
    *tile = (Tile){0};
}

static void tile_clear(Tile *tile, const Brick *brick) {
    size_t room = sheet_size(brick) + STENCIL_LANES;
    if (brick->size.x >= tile->capacity || room > tile->sheet_room) {
        tile_release(tile);
        /* A brick that follows its atoms wavers by a few points. */
        tile->capacity = brick->size.x + STENCIL_LANES;
        tile->sheet_room = room + STENCIL_LANES * (size_t)(brick->size.y + brick->size.z);
        tile->sheet = memory_zeroed(tile->capacity, sizeof *tile->sheet);
        tile->is_ready = memory_zeroed(tile->capacity, sizeof *tile->is_ready);
        tile->pool = memory_zeroed(tile->capacity, sizeof *tile->pool);
    }
    memset(tile->sheet, 0, tile->capacity * sizeof *tile->sheet);
    memset(tile->is_ready, 0, tile->capacity * sizeof *tile->is_ready);
    tile->used = 0;
}

static void tile_add_sheet(Tile *tile, const Brick *brick, int x) {
    scalar **sheet = &tile->pool[tile->used++];
    if (!*sheet)
        *sheet = memory_resize(NULL, tile->sheet_room, sizeof(scalar));
    memset(*sheet, 0, (sheet_size(brick) + STENCIL_LANES) * sizeof(scalar));
    tile->sheet[x] = *sheet;
}

PHYSICS void add_to_line(int order, scalar *line, scalar weight, Line share) {
    if (order <= 4)
        *(LooseQuad *)line += weight * __builtin_shufflevector(share, share, 0, 1, 2, 3);
    else
        *(Line *)line += weight * share;
}

PHYSICS void spread_atom(Tile *tile, const Stencil *stencil, int order, bool wraps,
                         const Placed *placed, int atom) {
    const Brick *brick = &stencil->brick;
    Line z_weight = spline_line(&stencil->weight, order, placed->offset[2][atom]);
    Line share[STENCIL_LANES];
    size_t row[STENCIL_LANES];
    find_rows(brick, order, wraps, placed->first[1][atom], placed->first[2][atom], row);
    UNROLL(8)
    for (int j = 0; j < order; j++)
        share[j] = placed->y_weight[j][atom] * z_weight;
    UNROLL(8)
    for (int i = 0, x = placed->first[0][atom]; i < order;
         i++, x = wraps ? next_point(x, brick->size.x) : x + 1) {
        scalar *sheet = tile->sheet[x], x_weight = placed->x_weight[i][atom];
        UNROLL(8)
        for (int j = 0; j < order; j++)
            add_to_line(order, sheet + row[j], x_weight, share[j]);
    }
}

/* The atoms of a batch mostly begin in one or two sheets. */
static void add_sheets(Tile *tile, const Stencil *stencil, const Placed *placed) {
    int size = stencil->brick.size.x;
    for (int atom = 0; atom < BATCH; atom++) {
        int first = placed->first[0][atom];
        if (tile->is_ready[first])
            continue;
        tile->is_ready[first] = true;
        for (int i = 0, x = first; i < stencil->order; i++, x = next_point(x, size))
            if (!tile->sheet[x])
                tile_add_sheet(tile, &stencil->brick, x);
    }
}

/* Atoms that follow one another add to lines that overlap, and a load of what was just stored in
 * other pieces has to wait. So a batch is taken in strides. */
PHYSICS void spread_atoms(Tile *tile, const Stencil *stencil, int order, const Charge *charges,
                          Span atoms) {
    enum { STRIDE = 17 }; /* which shares no factor with BATCH */
    Placed placed;
    for (int first = atoms.first; first < atoms.end; first += BATCH) {
        int count = int_min(BATCH, atoms.end - first);
        place_atoms(stencil, order, charges + first, count, &placed);
        add_sheets(tile, stencil, &placed);
        for (int turn = 0; turn < BATCH; turn++) {
            int i = turn * STRIDE % BATCH;
            if (i >= count || charges[first + i].q == 0)
                continue;
            if (stencil_wraps(&stencil->brick, order, &placed, i))
                spread_atom(tile, stencil, order, true, &placed, i);
            else
                spread_atom(tile, stencil, order, false, &placed, i);
        }
    }
}

void tile_spread(Tile *tile, const Stencil *stencil, const Charge *charges, Span atoms) {
    tile_clear(tile, &stencil->brick);
    const Stencil own = *stencil; /* which the stores cannot alias */
    WITH_ORDER(own.order, spread_atoms(tile, &own, ORDER, charges, atoms))
}

void tiles_sum_sheet(const Tile *tiles, int count, const Brick *brick, int x, scalar *sum) {
    size_t size = sheet_size(brick);
    memset(sum, 0, size * sizeof *sum);
    for (int t = 0; t < count; t++) {
        const scalar *sheet = tiles[t].sheet[x];
        if (!sheet)
            continue;
#pragma omp simd
        for (size_t i = 0; i < size; i++)
            sum[i] += sheet[i];
    }
}

PHYSICS Line sum_rows(const scalar *sheet, int order, const size_t *row, Line weight) {
    Line sum = weight[0] * *(const Line *)(sheet + row[0]);
    UNROLL(8)
    for (int j = 1; j < order; j++)
        sum += weight[j] * *(const Line *)(sheet + row[j]);
    return sum;
}

/* The sums of neighbouring lanes: those of a, then of b, within each half. */
PHYSICS Line add_pairs(Line a, Line b) {
    return __builtin_shufflevector(a, b, 0, 2, 8, 10, 4, 6, 12, 14) +
           __builtin_shufflevector(a, b, 1, 3, 9, 11, 5, 7, 13, 15);
}

PHYSICS Triple sum_lanes(Line x, Line y, Line z) {
    Line sum = add_pairs(add_pairs(x, y), add_pairs(z, z));
    sum += __builtin_shufflevector(sum, sum, 4, 5, 6, 7, 0, 1, 2, 3);
    return triple_of(sum[0], sum[1], sum[2]);
}

PHYSICS Triple gather_ad(const StencilArgs *a, int order, const Footing *footing) {
    const Stencil *stencil = &a->stencil;
    Line weight[3], slope[3], sum[3] = {{0}};
    UNROLL(3)
    for (int axis = 0; axis < 3; axis++) {
        weight[axis] = spline_line(&stencil->weight, order, footing->offset[axis]);
        slope[axis] = spline_line(&stencil->slope, order - 1, footing->offset[axis]);
    }
    size_t row[STENCIL_LANES];
    find_rows(&stencil->brick, order, true, footing->first[1], footing->first[2], row);
    UNROLL(8)
    for (int i = 0, x = footing->first[0]; i < order;
         i++, x = next_point(x, stencil->brick.size.x)) {
        const scalar *sheet = a->mesh + x * sheet_size(&stencil->brick);
        Line potential = sum_rows(sheet, order, row, weight[1]);
        sum[0] += slope[0][i] * potential;
        sum[1] += weight[0][i] * sum_rows(sheet, order, row, slope[1]);
        sum[2] += weight[0][i] * potential;
    }
    return sum_lanes(sum[0] * weight[2], sum[1] * weight[2], sum[2] * slope[2]);
}

PHYSICS void gather_all_ad(const StencilArgs *a, int order, Span atoms) {
    scalar self_energy[SUM_COUNT - SUM_SELF_ENERGY];
    fetch_self_energy(a, self_energy);
    for (int i = atoms.first; i < atoms.end; i++) {
        Footing footing = stencil_footing(&a->stencil, &a->charges[i]);
        a->slopes[i] = analytic_slope(&a->stencil, &footing, a->charges[i].q,
                                      gather_ad(a, order, &footing), self_energy);
    }
}

/* With ik, a line of the stencil is its points' three fields in turn, in a few of the widest
 * vectors. */
typedef real LooseReal __attribute__((aligned(sizeof(scalar)), may_alias));
enum { WIDE_PARTS = BRICK_MARGIN / LANES };

typedef struct {
    real of_power[STENCIL_LANES][WIDE_PARTS];
} WideSpline;

static void widen_spline(const Spline *spline, WideSpline *wide) {
    *wide = (WideSpline){0};
    for (int power = 0; power < STENCIL_LANES; power++)
        for (int i = 0; i < 3 * STENCIL_LANES; i++)
            wide->of_power[power][i / LANES][i % LANES] = spline->of_power[power][i / 3];
}

enum { SHEETS_AHEAD = 3, CACHE_LINE = 64 / sizeof(scalar), LINES_PER_ATOM = 2, OUTER_CACHE = 1 };

/* Where the sheets begin that lie beyond an atom's stencil. */
PHYSICS size_t first_unread(const StencilArgs *a, int order, const Charge *charge) {
    const Brick *brick = &a->stencil.brick;
    int x = (stencil_footing(&a->stencil, charge).first[0] + order) % brick->size.x;
    return 3 * sheet_size(brick) * x;
}

/* Atoms reach new sheets in scattered places, which the hardware cannot foresee. So those a little
 * ahead are loaded in order, a bit with each atom. This is where they end. */
PHYSICS size_t end_of_prefetch(const Brick *brick, int order, int x) {
    return 3 * sheet_size(brick) * int_min(x + order + SHEETS_AHEAD, brick->size.x);
}

/* Sets `line` to the weighted fields at each z of the stencil. */
PHYSICS void gather_ik(const StencilArgs *a, const WideSpline *z_spline, int order, bool wraps,
                       const Placed *placed, int atom, real *line) {
    const Brick *brick = &a->stencil.brick;
    const int parts = divide_up(3 * order, LANES);
    size_t row[STENCIL_LANES];
    find_rows(brick, order, wraps, placed->first[1][atom], placed->first[2][atom], row);
    real sum[WIDE_PARTS];
    UNROLL(8)
    for (int i = 0, x = placed->first[0][atom]; i < order;
         i++, x = wraps ? next_point(x, brick->size.x) : x + 1) {
        const scalar *sheet = a->mesh + 3 * sheet_size(brick) * x;
        UNROLL(8)
        for (int part = 0; part < parts; part++) {
            const scalar *start = sheet + part * LANES;
            real rows = placed->y_weight[0][atom] * *(const LooseReal *)(start + 3 * row[0]);
            UNROLL(8)
            for (int j = 1; j < order; j++)
                rows += placed->y_weight[j][atom] * *(const LooseReal *)(start + 3 * row[j]);
            rows *= placed->x_weight[i][atom];
            sum[part] = i == 0 ? rows : sum[part] + rows;
        }
    }
    UNROLL(8)
    for (int part = 0; part < parts; part++) {
        real z_weight = z_spline->of_power[order - 1][part];
        UNROLL(8)
        for (int power = order - 2; power >= 0; power--)
            z_weight = z_weight * placed->offset[2][atom] + z_spline->of_power[power][part];
        line[part] = z_weight * sum[part];
    }
}

PHYSICS Triple sum_points(const scalar *line, int order) {
    quad sum = *(const LooseQuad *)line;
    UNROLL(8)
    for (int k = 1; k < order; k++)
        sum += *(const LooseQuad *)(line + 3 * k);
    return triple_of(sum[0], sum[1], sum[2]);
}

PHYSICS void gather_all_ik(const StencilArgs *a, int order, Span atoms) {
    WideSpline z_spline;
    widen_spline(&a->stencil.weight, &z_spline);
    Placed placed;
    size_t loaded = atoms.first < atoms.end ? first_unread(a, order, &a->charges[atoms.first]) : 0;
    real lines[BATCH][WIDE_PARTS] = {{{0}}};
    for (int first = atoms.first; first < atoms.end; first += BATCH) {
        int count = int_min(BATCH, atoms.end - first);
        place_atoms(&a->stencil, order, a->charges + first, count, &placed);
        size_t end = end_of_prefetch(&a->stencil.brick, order, placed.first[0][0]);
        for (int i = 0; i < count; i++) {
            if (loaded < end) {
                UNROLL(2)
                for (int line = 0; line < LINES_PER_ATOM; line++, loaded += CACHE_LINE)
                    __builtin_prefetch(a->mesh + loaded, false, OUTER_CACHE);
            }
            if (stencil_wraps(&a->stencil.brick, order, &placed, i))
                gather_ik(a, &z_spline, order, true, &placed, i, lines[i]);
            else
                gather_ik(a, &z_spline, order, false, &placed, i, lines[i]);
        }
        for (int i = 0; i < count; i++)
            a->slopes[first + i] = sum_points((const scalar *)lines[i], order);
    }
}

void gather_lines(const StencilArgs *arguments, Span atoms) {
    const StencilArgs a = *arguments;
    if (a.self_energy) {
        WITH_ORDER(a.stencil.order, gather_all_ad(&a, ORDER, atoms))
    } else {
        WITH_ORDER(a.stencil.order, gather_all_ik(&a, ORDER, atoms))
    }
}

/* The per-item kernels of PPPM. For the forces, the host has loops of its own. */
#pragma once

#include "accel/kernel.h"
#include "kspace/influence.h"
#include "kspace/stencil_layers.h"

typedef struct {
    const Charge *charges;
    ivec3 points, middle;
} CellExtentArgs;

/* How many cells atoms reach above `middle` on each axis, and then below it, the short way round.
 */
PHYSICS void cell_extent(const CellExtentArgs *a, int i, double *totals) {
    UNROLL(3)
    for (int axis = 0; axis < 3; axis++) {
        int points = a->points.at[axis];
        scalar offset = 0;
        int cells = fraction_cell(a->charges[i].s[axis], points, &offset) - a->middle.at[axis];
        cells += 2 * cells >= points ? -points : 2 * cells < -points ? points : 0;
        raise_to(&totals[axis], cells);
        raise_to(&totals[3 + axis], -cells);
    }
}
MAX_KERNEL(cell_extent, CellExtentArgs, 6)

PHYSICS void spread_layer(const StencilArgs *a, int order, int item) {
    Charge charge = a->charges[item / order];
    if (charge.q == 0)
        return;
    ivec3 size = a->stencil.brick.size;
    Layer layer = layer_of(a, order, &charge, item % order);
    UNROLL(8)
    for (int i = 0, x = layer.footing.first[0]; i < order; i++, x = next_point(x, size.x)) {
        ScalarSum *plane = a->density + layer.z + (size_t)size.y * size.z * x;
        scalar share = charge.q * layer.z_weight *
                       spline_at(&a->stencil.weight, order, i, layer.footing.offset[0]);
        UNROLL(8)
        for (int j = 0; j < order; j++)
            scalar_sum_add(plane + layer.row[j], share * layer.y_weight[j], 1);
    }
}

/* There are `order` items for each atom. */
PHYSICS void pppm_spread(const StencilArgs *a, int item){
    WITH_ORDER(a->stencil.order, spread_layer(a, ORDER, item))} KERNEL(pppm_spread, StencilArgs)

PHYSICS void gather_layers(const StencilArgs *a, int order, int atom) {
    Triple sum = triple_of(0, 0, 0);
    for (int k = 0; k < order; k++) {
        Triple layer = gather_layer(a, order, atom, k);
        sum = triple_of(sum.x + layer.x, sum.y + layer.y, sum.z + layer.z);
    }
    store_slope(a, atom, sum);
}

/* For a device that has no pppm_gather_in_warps. */
PHYSICS void pppm_gather(const StencilArgs *a, int atom){
    WITH_ORDER(a->stencil.order, gather_layers(a, ORDER, atom))} KERNEL(pppm_gather, StencilArgs)

/* One item for each mode of this rank's rows. */
typedef struct {
    Modes modes;
    const Frame *frame;
    const Complex *density; /* [x][y][z] */
    Complex *fields;        /* [x][field][y][z] */
    int first_row, rows, line;
    bool analytic;
    int share; /* the kind that convolve_for_share makes the fields of */
} ConvolveArgs;

PHYSICS ivec3 mode_index(const ConvolveArgs *a, int item) {
    int layer = a->rows * a->line, within = item % layer;
    return ivec3_of(item / layer, a->first_row + within / a->line, within % a->line);
}

PHYSICS void store_fields(const ConvolveArgs *a, int item, Complex x, Complex y, Complex z) {
    int layer = a->rows * a->line;
    Complex *field = a->fields + (size_t)3 * layer * (item / layer) + item % layer;
    field[0] = x;
    field[layer] = y;
    field[2 * layer] = z;
}

PHYSICS void convolve_mode(const ConvolveArgs *a, int item, double *totals) {
    ivec3 index = mode_index(a, item);
    Basis basis = basis_of(a->frame);
    Mode mode = mode_at(&a->modes, &basis, index, modes_have_aliases(&a->modes));
    Complex density = a->density[item], potential = complex_scale(mode.influence, density);
    if (totals)
        mode_tally(&a->modes, &mode, index, density, totals, 1);
    if (totals && a->analytic)
        mode_tally_self(&a->modes, &mode, index, totals, 1);
    if (a->analytic) {
        a->fields[item] = potential;
        return;
    }
    Triple cycles = axis_values(&a->modes, AXIS_CYCLES, index);
    store_fields(a, item, wave_derivative(cycles.x, potential),
                 wave_derivative(cycles.y, potential), wave_derivative(cycles.z, potential));
}
SUM_KERNEL(convolve_mode, ConvolveArgs, SUM_COUNT)

PHYSICS void convolve_untallied(const ConvolveArgs *a, int item) {
    convolve_mode(a, item, NULL);
}
KERNEL(convolve_untallied, ConvolveArgs)

/* Sirk, Moore and Brown, J. Chem. Phys. 138, 064505 (2013). */
PHYSICS void convolve_for_share(const ConvolveArgs *a, int item) {
    Basis basis = basis_of(a->frame);
    Mode mode = mode_at(&a->modes, &basis, mode_index(a, item), modes_have_aliases(&a->modes));
    double sums[SUM_ENERGY + 1] = {0};
    wave_tally(mode.influence / 2, mode.inverse_square, mode.kappa, mode.nyquist_kappa, sums, 1);
    Triple weight = share_of_sums(a->share, sums);
    Complex density = a->density[item];
    store_fields(a, item, complex_scale(weight.x, density), complex_scale(weight.y, density),
                 complex_scale(weight.z, density));
}
KERNEL(convolve_for_share, ConvolveArgs)

/* Spreading and gathering on a device, one layer in z of one atom's stencil at a time. Neighbouring
 * threads take the layers of one atom, so that they touch neighbouring memory. */
#pragma once

#include "kspace/stencil.h"

typedef struct {
    Footing footing;
    int z; /* the layer's place in the brick's lines */
    scalar y_weight[STENCIL_LANES], z_weight;
    int row[STENCIL_LANES]; /* where each of its lines begins within a field's plane */
} Layer;

PHYSICS Layer layer_of(const StencilArgs *a, int order, const Charge *charge, int k) {
    const Stencil *stencil = &a->stencil;
    ivec3 size = stencil->brick.size;
    Layer layer;
    layer.footing = stencil_footing(stencil, charge);
    layer.z = (layer.footing.first[2] + k) % size.z;
    layer.z_weight = spline_at(&stencil->weight, order, k, layer.footing.offset[2]);
    UNROLL(8)
    for (int j = 0, y = layer.footing.first[1]; j < order; j++, y = next_point(y, size.y)) {
        layer.y_weight[j] = spline_at(&stencil->weight, order, j, layer.footing.offset[1]);
        layer.row[j] = y * size.z;
    }
    return layer;
}

PHYSICS scalar layer_sum(const Layer *layer, int order, const scalar *plane, const scalar *weight) {
    scalar sum = 0;
    UNROLL(8)
    for (int j = 0; j < order; j++)
        sum += weight[j] * plane[layer->row[j]];
    return sum;
}

PHYSICS Triple gather_layer_ik(const StencilArgs *a, int order, const Layer *layer) {
    ivec3 size = a->stencil.brick.size;
    size_t field = (size_t)size.y * size.z;
    Triple sum = triple_of(0, 0, 0);
    UNROLL(8)
    for (int i = 0, x = layer->footing.first[0]; i < order; i++, x = next_point(x, size.x)) {
        scalar weight = spline_at(&a->stencil.weight, order, i, layer->footing.offset[0]);
        const scalar *plane = a->mesh + layer->z + 3 * field * x;
        sum.x += weight * layer_sum(layer, order, plane, layer->y_weight);
        sum.y += weight * layer_sum(layer, order, plane + field, layer->y_weight);
        sum.z += weight * layer_sum(layer, order, plane + 2 * field, layer->y_weight);
    }
    return triple_scale(layer->z_weight, sum);
}

PHYSICS Triple gather_layer_ad(const StencilArgs *a, int order, const Layer *layer, int k) {
    const Stencil *stencil = &a->stencil;
    const scalar *offset = layer->footing.offset;
    ivec3 size = stencil->brick.size;
    scalar y_slope[STENCIL_LANES];
    UNROLL(8)
    for (int j = 0; j < order; j++)
        y_slope[j] = spline_at(&stencil->slope, order - 1, j, offset[1]);
    Triple sum = triple_of(0, 0, 0);
    UNROLL(8)
    for (int i = 0, x = layer->footing.first[0]; i < order; i++, x = next_point(x, size.x)) {
        const scalar *plane = a->mesh + layer->z + (size_t)size.y * size.z * x;
        scalar weight = spline_at(&stencil->weight, order, i, offset[0]);
        scalar potential = layer_sum(layer, order, plane, layer->y_weight);
        sum.x += spline_at(&stencil->slope, order - 1, i, offset[0]) * potential;
        sum.y += weight * layer_sum(layer, order, plane, y_slope);
        sum.z += weight * potential;
    }
    return triple_of(layer->z_weight * sum.x, layer->z_weight * sum.y,
                     spline_at(&stencil->slope, order - 1, k, offset[2]) * sum.z);
}

/* Layer k's share of the gradient of the potential at an atom. */
PHYSICS Triple gather_layer(const StencilArgs *a, int order, int atom, int k) {
    Charge charge = a->charges[atom];
    Layer layer = layer_of(a, order, &charge, k);
    return a->self_energy ? gather_layer_ad(a, order, &layer, k)
                          : gather_layer_ik(a, order, &layer);
}

/* Takes the sum over the layers. */
PHYSICS void store_slope(const StencilArgs *a, int atom, Triple gradient) {
    Charge charge = a->charges[atom];
    if (a->self_energy) {
        scalar self_energy[SUM_COUNT - SUM_SELF_ENERGY];
        fetch_self_energy(a, self_energy);
        Footing footing = stencil_footing(&a->stencil, &charge);
        a->slopes[atom] = analytic_slope(&a->stencil, &footing, charge.q, gradient, self_energy);
    } else {
        a->slopes[atom] = triple_scale(charge.q, gradient);
    }
}

/* Gathers for `count` atoms on a GPU, and sums the layers with shuffles. */
DECLARE_CUDA_LAUNCH(pppm_gather_in_warps, const StencilArgs *arguments, int count)
/* Adds `count` atoms' charges to the mesh on a GPU, through private tiles. */
DECLARE_CUDA_LAUNCH(pppm_spread_in_tiles, const StencilArgs *arguments, int count)

/* The box cut into a grid of bricks, one for each rank. The cuts are at fractional coordinates, so
 * they follow the box as it deforms. They are evenly spaced until md/balance shifts them, which it
 * may do at any rebuild; a layer of bricks can then be of any thickness, even none. */
#pragma once

#include "system/box.h"

/* Kernels take a Decomposition by value, and their arguments must fit in 4 kB. So along an axis
 * with more layers than this, the cuts stay even. */
enum { MOST_SHIFTED_LAYERS = 128 };

typedef struct {
    ivec3 grid;  /* bricks along each axis */
    ivec3 place; /* this rank's brick */
    bool is_shifted[3];
    float cuts[3][MOST_SHIFTED_LAYERS]; /* along a shifted axis: where each layer begins, from 0 */
} Decomposition;

/* The grids of `rank_count` bricks, which the caller frees; NULL if there is none. `wanted` fixes
 * an axis, or is 0 to leave it free. */
ivec3 *decomposition_list_grids(ivec3 wanted, int dimension, int rank_count, int *count);
/* In proportion to the surface of a brick over its volume, if the grid fills `extent`. */
double decomposition_surface(ivec3 grid, vec3 extent);

Decomposition decomposition_even(ivec3 grid, int rank);
/* Cuts the box evenly, by the grid with the least surface. */
bool decomposition_choose(Decomposition *decomposition, const Box *box, ivec3 wanted, int rank,
                          int rank_count);

PHYSICS int floor_quotient(int value, int divisor) {
    return (value >= 0 ? value : value - divisor + 1) / divisor;
}

/* The layer of bricks that holds fractional coordinate s. Layers go on past the box's faces. */
PHYSICS int decomposition_layer(const Decomposition *decomposition, int axis, double s) {
    int layers = decomposition->grid.at[axis];
    if (!decomposition->is_shifted[axis]) {
        int whole = (int)(s * layers); /* floor() is a call on the host */
        return whole - (whole > s * layers);
    }
    double boxes = floor(s);
    int layer = 0;
    for (int end = layers; end - layer > 1;) {
        int middle = (layer + end) / 2;
        if (s >= boxes + decomposition->cuts[axis][middle])
            layer = middle;
        else
            end = middle;
    }
    return (int)boxes * layers + layer;
}

/* The fractional coordinate at which a layer begins. */
PHYSICS double decomposition_cut(const Decomposition *decomposition, int axis, int layer) {
    int layers = decomposition->grid.at[axis];
    if (!decomposition->is_shifted[axis])
        return (double)layer / layers;
    int boxes = floor_quotient(layer, layers);
    return boxes + (double)decomposition->cuts[axis][layer - boxes * layers];
}

/* The fractional coordinates of this rank's brick: its low corner if `side` is 0, and else its
 * high. */
PHYSICS vec3 decomposition_corner(const Decomposition *decomposition, int side) {
    vec3 corner;
    for (int axis = 0; axis < 3; axis++)
        corner.at[axis] =
            decomposition_cut(decomposition, axis, decomposition->place.at[axis] + side);
    return corner;
}

/* The fractional coordinate of the middle of this rank's brick. */
PHYSICS double decomposition_middle(const Decomposition *decomposition, int axis) {
    int layer = decomposition->place.at[axis];
    return 0.5 * (decomposition_cut(decomposition, axis, layer) +
                  decomposition_cut(decomposition, axis, layer + 1));
}

PHYSICS int decomposition_rank(const Decomposition *decomposition, ivec3 place) {
    return (place.x * decomposition->grid.y + place.y) * decomposition->grid.z + place.z;
}

PHYSICS ivec3 decomposition_place(const Decomposition *decomposition, int rank) {
    ivec3 grid = decomposition->grid;
    return ivec3_of(rank / (grid.y * grid.z), rank / grid.z % grid.y, rank % grid.z);
}

/* The rank whose brick holds fractional coordinates s, or is the nearest to them. */
PHYSICS int decomposition_owner(const Decomposition *decomposition, vec3 s) {
    ivec3 place;
    for (int axis = 0; axis < 3; axis++)
        place.at[axis] = int_clamp(decomposition_layer(decomposition, axis, s.at[axis]), 0,
                                   decomposition->grid.at[axis] - 1);
    return decomposition_rank(decomposition, place);
}

/* The box cut into a grid of bricks, one for each rank. The cuts are at fixed fractional
 * coordinates, so they follow the box as it deforms. */
#pragma once

#include "system/box.h"

typedef struct {
    ivec3 grid;  /* bricks along each axis */
    ivec3 place; /* this rank's brick */
} Decomposition;

/* Picks the grid with the least surface. `wanted` fixes an axis, or is 0 to leave it free. */
bool decomposition_choose(Decomposition *decomposition, const Box *box, ivec3 wanted, int rank,
                          int rank_count);

/* The layer of bricks that holds fractional coordinate s. Layers go on past the box's faces. */
PHYSICS int decomposition_layer(const Decomposition *decomposition, int axis, double s) {
    return (int)floor(s * decomposition->grid.at[axis]);
}

/* The fractional coordinate at which a layer begins. */
PHYSICS double decomposition_cut(const Decomposition *decomposition, int axis, int layer) {
    return (double)layer / decomposition->grid.at[axis];
}

PHYSICS int decomposition_rank(const Decomposition *decomposition, ivec3 place) {
    return (place.x * decomposition->grid.y + place.y) * decomposition->grid.z + place.z;
}

PHYSICS ivec3 decomposition_place(const Decomposition *decomposition, int rank) {
    ivec3 grid = decomposition->grid;
    return ivec3_of(rank / (grid.y * grid.z), rank / grid.z % grid.y, rank % grid.z);
}

/* Reading SiteClusters in *_simd.c files. Lane 4 i + j of a tile is atom i of the row with atom j
 * of the other cluster, and a tile is as many vectors as that takes. */
#pragma once

#include "pair/loop.h"

enum { TILE_VECTORS = CLUSTER_SIZE / QUADS };

/* The bits of the Coordinates of a row's atoms, from the atom `first` on, with each in one quad. */
PHYSICS RealVector spread_positions(const SiteCluster *row, int first) {
    return (RealVector){real_spread_quad(row->x, first), real_spread_quad(row->y, first),
                        real_spread_quad(row->z, first)};
}

PHYSICS real coordinate_difference(real a, real b) {
#if SCALAR_IS_FLOAT
    return __builtin_convertvector((integers)((real_bits)a - (real_bits)b), real);
#else
    return a - b;
#endif
}

/* Those positions minus the other cluster's, in quanta. */
PHYSICS RealVector cluster_difference(RealVector positions, const SiteCluster *other) {
    return (RealVector){coordinate_difference(positions.x, real_repeat_quad(other->x)),
                        coordinate_difference(positions.y, real_repeat_quad(other->y)),
                        coordinate_difference(positions.z, real_repeat_quad(other->z))};
}

/* Reading SiteClusters in *_simd.c files. Lane 4 i + j of a tile is atom i of the row with atom j
 * of the other cluster, and a tile is as many vectors as that takes. */
#pragma once

#include "pair/loop.h"

enum { TILE_VECTORS = CLUSTER_SIZE / QUADS };

PHYSICS Tile *row_tiles(const ListView *list, int row) {
    return (Tile *)list->entries + (size_t)row * list->room;
}

PHYSICS real cluster_values(const void *per_atom, int cluster) {
    return real_repeat_quad((const scalar *)per_atom + (size_t)cluster * CLUSTER_SIZE);
}

/* With a full shell, a pair with a ghost is listed again by the ghost's owner, so it counts half.
 */
PHYSICS real tally_weight(int owned_count, int cluster) {
    int owned = int_clamp(owned_count - cluster * CLUSTER_SIZE, 0, CLUSTER_SIZE);
    Mask is_owned = mask_from_bits(((1U << owned) - 1) * 0x1111U);
    return real_select(is_owned, real_of(1), real_of(R(0.5)));
}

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

/* The bits of the Coordinates of a cluster's atoms, with all four in each quad. */
PHYSICS RealVector repeat_positions(const SiteCluster *cluster) {
    return (RealVector){real_repeat_quad(cluster->x), real_repeat_quad(cluster->y),
                        real_repeat_quad(cluster->z)};
}

/* In quanta. */
PHYSICS RealVector lanes_difference(RealVector a, RealVector b) {
    return (RealVector){coordinate_difference(a.x, b.x), coordinate_difference(a.y, b.y),
                        coordinate_difference(a.z, b.z)};
}

PHYSICS RealVector cluster_difference(RealVector positions, const SiteCluster *other) {
    return lanes_difference(positions, repeat_positions(other));
}

/* The atoms of a row of LIST_TILES, and their parameters with those of a tile, in vectors. */
#pragma once

#include "pair/tile_lanes.h"

/* What a row's atoms bring to one vector of each tile. */
typedef struct {
    RealVector position; /* the bits of Coordinates */
    real charge;
    /* With up to four types, a quad has one value of its atom's pieces with each of them. */
    real by_value[4 * MOST_PIECES];
    /* With more, a quad has one whole piece, and there is a vector for each type and piece. A tile
     * transposes the vectors of its four types, which costs far less than a gather. */
    real *by_type;
    RealVector force;
} RowAtoms;

PHYSICS void load_row_atoms(int pieces, bool few_types, const PairLoopArgs *a, int row, int first,
                            RowAtoms *atoms) {
    const SiteCluster *sites = (const SiteCluster *)a->sites + row;
    atoms->position = spread_positions(sites, first);
    atoms->charge = real_spread_quad(sites->charge, first);
    atoms->force = (RealVector){real_of(0), real_of(0), real_of(0)};
    scalar_int first_pair[QUADS];
    UNROLL(4)
    for (int q = 0; q < QUADS; q++)
        first_pair[q] = a->types[(size_t)row * CLUSTER_SIZE + first + q] * a->type_stride;
    UNROLL(4)
    for (int piece = 0; piece < pieces; piece++) {
        const scalar *quads = piece_table(a, piece);
        if (few_types) {
            UNROLL(4)
            for (int type = 0; type < 4; type++)
                atoms->by_value[4 * piece + type] = real_pick_quads(quads + 4 * type, first_pair);
            transpose_quads(atoms->by_value + 4 * piece);
        } else {
            for (int type = 0; type < a->type_stride; type++)
                atoms->by_type[type * pieces + piece] =
                    real_pick_quads(quads + 4 * type, first_pair);
        }
    }
}

/* The values of the pieces, for the row's atoms with a cluster of these four types. */
PHYSICS void look_up(int pieces, bool few_types, const RowAtoms *atoms, const scalar_int *types,
                     real *values) {
    UNROLL(4)
    for (int piece = 0; piece < pieces; piece++) {
        UNROLL(4)
        for (int k = 0; k < 4; k++)
            values[4 * piece + k] = few_types
                                        ? real_permute_in_quads(atoms->by_value[4 * piece + k],
                                                                (integers)real_repeat_quad(types))
                                        : atoms->by_type[(size_t)types[k] * pieces + piece];
        if (!few_types)
            transpose_quads(values + 4 * piece);
    }
}

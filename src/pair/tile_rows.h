/* The atoms of a row of LIST_TILES, and their parameters with those of a tile, in vectors. */
#pragma once

#include "pair/tile_lanes.h"

/* Where the parameters of a pair of types are found. */
typedef enum { ONE_TYPE, FEW_TYPES, MANY_TYPES } LookUp;

/* What a row's atoms bring to one vector of each tile. */
typedef struct {
    RealVector position; /* the bits of Coordinates */
    real charge;
    /* With FEW_TYPES, a quad has one value of its atom's pieces with each of up to four types. With
     * ONE_TYPE, all lanes have that value. */
    real by_value[4 * MOST_PIECES];
    /* With MANY_TYPES, a quad has one whole piece, and there is a vector for each type and piece. A
     * tile transposes the vectors of its four types, which costs far less than a gather. */
    real *by_type;
    bool has_vdw; /* with any type */
    RealVector force;
} RowAtoms;

PHYSICS void load_only_type(int pieces, const PairLoopArgs *a, RowAtoms *atoms) {
    for (int value = 0; value < 4 * pieces; value++)
        atoms->by_value[value] = real_of(piece_table(a, value / 4)[value % 4]);
    atoms->has_vdw = piece_table(a, 0)[ROW_VDW_CUTOFF] > 0;
}

PHYSICS void load_few_types(int pieces, const PairLoopArgs *a, const scalar_int *first_pair,
                            RowAtoms *atoms) {
    for (int piece = 0; piece < pieces; piece++) {
        real values[4];
        UNROLL(4)
        for (int type = 0; type < 4; type++)
            values[type] = real_pick_quads(piece_table(a, piece) + 4 * type, first_pair);
        transpose_quads(values);
        UNROLL(4)
        for (int k = 0; k < 4; k++)
            atoms->by_value[4 * piece + k] = values[k];
    }
    atoms->has_vdw = mask_to_bits(real_below(real_of(0), atoms->by_value[ROW_VDW_CUTOFF])) != 0;
}

PHYSICS void load_many_types(int pieces, const PairLoopArgs *a, const scalar_int *first_pair,
                             RowAtoms *atoms) {
    real sum = real_of(0);
    for (int type = 0; type < a->type_stride; type++) {
        real *values = atoms->by_type + (size_t)type * pieces;
        for (int piece = 0; piece < pieces; piece++)
            values[piece] = real_pick_quads(piece_table(a, piece) + 4 * type, first_pair);
        sum += values[0];
    }
    atoms->has_vdw = real_fold(sum)[ROW_VDW_CUTOFF] > 0;
}

/* The row's atoms from `first` on. The values of ONE_TYPE are left as they are. */
PHYSICS void load_row_atoms(int pieces, LookUp how, const PairLoopArgs *a, int row, int first,
                            RowAtoms *atoms) {
    const SiteCluster *sites = (const SiteCluster *)a->sites + row;
    atoms->position = spread_positions(sites, first);
    atoms->charge = real_spread_quad(sites->charge, first);
    atoms->force = (RealVector){real_of(0), real_of(0), real_of(0)};
    if (how == ONE_TYPE)
        return;
    scalar_int first_pair[QUADS];
    UNROLL(4)
    for (int q = 0; q < QUADS; q++)
        first_pair[q] = a->types[(size_t)row * CLUSTER_SIZE + first + q] * a->type_stride;
    if (how == FEW_TYPES)
        load_few_types(pieces, a, first_pair, atoms);
    else
        load_many_types(pieces, a, first_pair, atoms);
}

/* The four values of a piece, for the row's atoms with a cluster of these four types. */
PHYSICS void look_up_piece(int piece, int pieces, LookUp how, const RowAtoms *atoms,
                           const scalar_int *types, real *values) {
    UNROLL(4)
    for (int k = 0; k < 4; k++)
        if (how == MANY_TYPES)
            values[k] = atoms->by_type[(size_t)types[k] * pieces + piece];
        else if (how == FEW_TYPES)
            values[k] = real_permute_in_quads(atoms->by_value[4 * piece + k],
                                              (integers)real_repeat_quad(types));
        else
            values[k] = atoms->by_value[4 * piece + k];
    if (how == MANY_TYPES)
        transpose_quads(values);
}

PHYSICS void look_up(int pieces, LookUp how, const RowAtoms *atoms, const scalar_int *types,
                     real *values) {
    UNROLL(4)
    for (int piece = 0; piece < pieces; piece++)
        look_up_piece(piece, pieces, how, atoms, types, values + 4 * piece);
}

/* Reading Sites and whole rows, for the loops in which a thread takes one pair at a time. */
#pragma once

#include "pair/loop.h"

PHYSICS scalar coordinate_difference(Coordinate a, Coordinate b) {
#if SCALAR_IS_FLOAT
    return (scalar)(int32_t)(a - b);
#else
    return a - b;
#endif
}

PHYSICS RealVector site_difference(Site a, Site b) {
    RealVector apart = {coordinate_difference(a.x, b.x), coordinate_difference(a.y, b.y),
                        coordinate_difference(a.z, b.z)};
    return apart;
}

PHYSICS int site_type(PairStyle style, const PairLoopArgs *a, Site site, int atom) {
    return (int)(style_traits(style).coulomb == COULOMB_NONE ? site.type : a->types[atom]);
}

/* Reads in pieces of four values, of which the compiler drops those that go unused. */
PHYSICS void load_pieces(const scalar *from, int count, real *row) {
    UNROLL(4)
    for (int p = 0; p < count / 4; p++) {
        ScalarQuad piece = ((const ScalarQuad *)from)[p];
        UNROLL(4)
        for (int k = 0; k < 4; k++)
            row[4 * p + k] = piece.value[k];
    }
}

/* `quad` is the row's place in the table of the first piece. */
PHYSICS void load_row_at(PairStyle style, TallyLevel level, const PairLoopArgs *a,
                         const ScalarQuad *quad, real *row) {
    real values[4 * MOST_PIECES] = {0};
    const int count = piece_count(style, level);
    UNROLL(4)
    for (int piece = 0; piece < count; piece++)
        load_pieces(quad[(size_t)piece * a->type_stride * a->type_stride].value, 4,
                    values + 4 * piece);
    assemble_row(style, level, a, values, row);
}

PHYSICS const ScalarQuad *row_quad(const PairLoopArgs *a, int type_pair) {
    return (const ScalarQuad *)a->pieces + (unsigned)type_pair;
}

PHYSICS void load_row(PairStyle style, TallyLevel level, const PairLoopArgs *a, int type_pair,
                      real *row) {
    load_row_at(style, level, a, row_quad(a, type_pair), row);
}

/* Reading and writing a fan's atoms (neigh/fans.h) in *_simd.c files. A vector holds as many of
 * them as it has lanes, and meets the row's atoms one at a time.
 *
 * In mixed precision, positions become floats that are relative to the middle of the row. */
#pragma once

#include "pair/loops.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name that is declared
#define FOR_ROW_ATOMS(i)                                                                           \
    UNROLL(4)                                                                                      \
    for (int i = 0; i < CLUSTER_SIZE; i++)
// NOLINTEND(bugprone-macro-parentheses)

enum { SCALARS_PER_PLACE = sizeof(Site) / sizeof(scalar) / FAN_PLACES_PER_ATOM };

/* The four values of each of these places, as one vector for each value. */
PHYSICS void gather_places(const void *per_atom, const uint32_t *places, real values[4]) {
    UNROLL(4)
    for (int k = 0; k < 4; k++) {
        const scalar *quads[QUADS];
        UNROLL(4)
        for (int q = 0; q < QUADS; q++)
            quads[q] = (const scalar *)per_atom + SCALARS_PER_PLACE * (size_t)places[4 * q + k];
        values[k] = real_join_quads(quads);
    }
    transpose_quads(values);
}

PHYSICS void add_to_places(AtomForce *per_atom, const uint32_t *places, RealVector values) {
    real quads[4];
    transpose_triples(values.x, values.y, values.z, quads);
    UNROLL(4)
    for (int k = 0; k < 4; k++) {
        UNROLL(4)
        for (int q = 0; q < QUADS; q++)
            *(quad *)((scalar *)per_atom + SCALARS_PER_PLACE * (size_t)places[4 * q + k]) +=
                real_quad(quads[k], q);
    }
}

/* Adds all the lanes of values[i] to atom i of the row. */
PHYSICS void add_to_row(AtomForce *per_atom, int row, const RealVector *values) {
    real x[4], y[4], z[4], quads[4];
    FOR_ROW_ATOMS(i) {
        x[i] = values[i].x;
        y[i] = values[i].y;
        z[i] = values[i].z;
    }
    transpose_triples(sum_within_quads(x), sum_within_quads(y), sum_within_quads(z), quads);
    FOR_ROW_ATOMS(i)
    *(quad *)&per_atom[(size_t)row * CLUSTER_SIZE + i] += real_fold(quads[i]);
}

typedef uint16_t TagVector __attribute__((vector_size(LANES * sizeof(uint16_t))));

PHYSICS short_integers load_tags(const uint16_t *tags) {
#ifdef EIGHT_FLOATS
    return (short_integers)_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)tags));
#else
    TagVector narrow;
    memcpy(&narrow, tags, sizeof narrow);
    return __builtin_convertvector(narrow, short_integers);
#endif
}

#if SCALAR_IS_FLOAT
typedef uint32_t SiteBits __attribute__((vector_size(sizeof(Site)), may_alias));
typedef int32_t SiteOffsets __attribute__((vector_size(sizeof(Site))));
#endif

typedef struct {
    RealVector position[CLUSTER_SIZE]; /* in all lanes */
    Site origin;                       /* of positions; in double they have none */
    const Site *sites;
    const scalar_int *kind;
    int unlisted; /* bits that are added to every tag */
} RowAtoms;

PHYSICS real relative_to(Coordinate origin, real bits) {
#if SCALAR_IS_FLOAT
    return __builtin_convertvector((integers)((real_bits)bits - origin), real);
#else
    (void)origin;
    return bits;
#endif
}

/* From the first three values of sites. */
PHYSICS RealVector relative_position(const RowAtoms *atoms, const real *site) {
    return (RealVector){relative_to(atoms->origin.x, site[0]),
                        relative_to(atoms->origin.y, site[1]),
                        relative_to(atoms->origin.z, site[2])};
}

/* A wide row is taken in one turn for each atom, which is then the origin. */
PHYSICS int row_turns(const FanView *fans, int row) {
    return SCALAR_IS_FLOAT && fans->fans[row].is_wide ? CLUSTER_SIZE : 1;
}

PHYSICS void load_row_atoms(const PairLoopArgs *a, int row, int turn, int turns, RowAtoms *atoms) {
    atoms->sites = (const Site *)a->sites + (size_t)row * CLUSTER_SIZE;
    atoms->kind = a->types + (size_t)row * CLUSTER_SIZE;
    atoms->unlisted = turns == 1 ? 0 : FAN_ALL_UNLISTED & ~(FAN_UNLISTED << turn);
    quad position[CLUSTER_SIZE];
#if SCALAR_IS_FLOAT
    const SiteBits *bits = (const SiteBits *)atoms->sites;
    SiteBits origin = bits[turn];
    if (turns == 1) {
        UNROLL(4)
        for (int i = 1; i < CLUSTER_SIZE; i++)
            origin += (SiteBits)((SiteOffsets)(bits[i] - bits[0]) >> 2);
    }
    *(SiteBits *)&atoms->origin = origin;
    FOR_ROW_ATOMS(i)
    position[i] = __builtin_convertvector((SiteOffsets)(bits[i] - origin), quad);
#else
    memcpy(position, atoms->sites, sizeof position);
#endif
    FOR_ROW_ATOMS(i)
    atoms->position[i] =
        (RealVector){real_of(position[i][0]), real_of(position[i][1]), real_of(position[i][2])};
}

/* Atom i of the row, less some positions. */
PHYSICS RealVector row_atom_from(const RowAtoms *atoms, int i, RealVector position) {
    const RealVector *own = &atoms->position[i];
    return (RealVector){own->x - position.x, own->y - position.y, own->z - position.z};
}

/* A pair that is not listed gets its tag's bit added, which puts it beyond any cutoff. */
PHYSICS real listed_square(RealVector apart, short_integers tags, int i) {
    return length_squared(apart) + __builtin_convertvector(tags & (FAN_UNLISTED << i), real);
}

/* Where the parameters of a pair of kinds are found. */
typedef enum {
    ONE_KIND,  /* they are the same for all pairs */
    FEW_KINDS, /* the fan's atoms are of the first four kinds, so a quad holds each value for all */
    MANY_KINDS
} LookUp;

/* What one kind has with the others. */
typedef struct {
    real values[4 * MOST_PIECES];      /* unless there are MANY_KINDS */
    const scalar *pieces[MOST_PIECES]; /* and then these, by the other kind */
} KindRow;

PHYSICS void load_kind_row(const FanLoopArgs *a, int pieces, LookUp how, scalar_int kind,
                           KindRow *row) {
    UNROLL(4)
    for (int piece = 0; piece < pieces; piece++)
        row->pieces[piece] = piece_table(&a->loop, piece) + 4 * (size_t)kind * a->loop.type_stride;
    const int count = how == MANY_KINDS ? 0 : 4 * pieces;
    UNROLL(16)
    for (int k = 0; k < count; k++) {
        const scalar *few = a->few_kinds + 4 * (4 * MOST_PIECES * (size_t)kind + k);
        row->values[k] = how == ONE_KIND ? real_of(few[0]) : real_repeat_quad(few);
    }
}

/* The four values of a piece, for a vector of a fan. */
PHYSICS void look_up_piece(const KindRow *row, int piece, LookUp how, const uint16_t *tags,
                           real *values) {
    UNROLL(4)
    for (int k = 0; k < 4; k++)
        if (how == ONE_KIND) {
            values[k] = row->values[4 * piece + k];
        } else if (how == FEW_KINDS) {
            values[k] = real_permute_in_quads(row->values[4 * piece + k],
                                              __builtin_convertvector(load_tags(tags), integers));
        } else {
            const scalar *quads[QUADS];
            UNROLL(4)
            for (int q = 0; q < QUADS; q++)
                quads[q] = row->pieces[piece] + 4 * (size_t)(tags[4 * q + k] & FAN_KIND_BITS);
            values[k] = real_join_quads(quads);
        }
    if (how == MANY_KINDS)
        transpose_quads(values);
}

PHYSICS void look_up(const KindRow *row, int pieces, LookUp how, const uint16_t *tags,
                     real *values) {
    UNROLL(4)
    for (int piece = 0; piece < pieces; piece++)
        look_up_piece(row, piece, how, tags, values + 4 * piece);
}

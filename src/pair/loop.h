/* What the pair loops share: their arguments, and the interaction of one pair. */
#pragma once

#include "accel/scalar_sum.h"
#include "neigh/list.h"
#include "neigh/split.h"
#include "pair/styles.h"
#include "system/force_term.h"

/* Loops see positions in quanta. In mixed precision they are whole numbers that wrap around at
 * 2^32, which is at least 16 list cutoffs. The difference between two listed atoms is then exact,
 * however large the box is and wherever it lies. */
#define QUANTUM 0x1p-25 /* in kernel lengths */

#if SCALAR_IS_FLOAT
typedef uint32_t Coordinate;
#else
typedef double Coordinate;
#endif

/* An atom, for the loops of a GPU. */
typedef struct ALIGNED(16) {
    Coordinate x, y, z;
    union {
        scalar charge;   /* in a style that has charges, times PairModel.charge_scale */
        scalar_int type; /* in one that has none */
    };
} Site;

/* The same, transposed for LIST_TILES. */
typedef struct {
    Coordinate x[CLUSTER_SIZE], y[CLUSTER_SIZE], z[CLUSTER_SIZE];
    scalar charge[CLUSTER_SIZE];
} SiteCluster;

/* The leading slots of a tally. */
enum { PAIR_TALLY_SIZE = CUTOFF_TIES + 1 };

typedef struct {
    ListView list;
    Selection selection;
    int atom_count;          /* that get forces: with the ghosts, unless the list is LIST_ATOMS */
    int owned_count;         /* with LIST_TILES in a full shell, else 0; see weight_of() */
    const void *sites;       /* padded */
    const scalar_int *types; /* from 0, padded */
    /* The values of the rows that differ between types, in pieces of four; see row_index_of(). Each
     * piece has a table of its own, with a pair of types at index i * type_stride + j. */
    const scalar *pieces;
    int type_stride;
    scalar shared[MOST_ROW_VALUES]; /* a row with the other values */
    const scalar *splines;
    scalar longest_cutoff_squared; /* a shade more, so that ties are seen */
    EwaldFit ewald;
    /* Results, in kernel units but with distances in quanta. */
    scalar *forces;        /* x, y and z for each atom, padded */
    ScalarSum *force_sums; /* what the loop over LIST_WIDE_TILES adds to instead */
    double *tally;
} PairLoopArgs;

/* The pieces hold a row up to its shared values, and then the shift. So the first piece often does
 * for forces. */
enum { MOST_PIECES = (MOST_ROW_VALUES + 3) / 4 };

PHYSICS int piece_value_count(PairStyle style, TallyLevel level) {
    return row_shared_index(style) + (level == TALLY_ENERGY);
}

PHYSICS int piece_count(PairStyle style, TallyLevel level) {
    return divide_up(piece_value_count(style, level), 4);
}

/* Where in a row a value of the pieces belongs. */
PHYSICS int row_index_of(PairStyle style, int value) {
    return value < row_shared_index(style) ? value : row_shift_index(style);
}

PHYSICS const scalar *piece_table(const PairLoopArgs *a, int piece) {
    return a->pieces + 4 * (size_t)piece * a->type_stride * a->type_stride;
}

PHYSICS void assemble_row(PairStyle style, TallyLevel level, const PairLoopArgs *a,
                          const real *values, real *row) {
    const int size = row_size(style), count = piece_value_count(style, level);
    UNROLL(16)
    for (int k = 0; k < size; k++)
        row[k] = real_of(a->shared[k]);
    UNROLL(16)
    for (int value = 0; value < count; value++)
        row[row_index_of(style, value)] = values[value];
}

typedef struct {
    real x, y, z;
} RealVector;

PHYSICS RealVector real_vector_add(RealVector a, RealVector b) {
    RealVector sum = {a.x + b.x, a.y + b.y, a.z + b.z};
    return sum;
}

PHYSICS RealVector real_vector_scale(real factor, RealVector v) {
    RealVector product = {factor * v.x, factor * v.y, factor * v.z};
    return product;
}

/* In double it is rounded as LAMMPS rounds it, which decides for a pair that is at the cutoff. */
PHYSICS real square_of(RealVector v) {
    return real_square(v.x) + real_square(v.y) + real_square(v.z);
}

PHYSICS real length_squared(RealVector quanta) {
    return square_of(quanta) * R(QUANTUM * QUANTUM);
}

PHYSICS real count_ties(Mask listed, real squared, real cutoff_squared) {
    real excess = squared - cutoff_squared, rounding = cutoff_squared * R(0x1p-21);
    return real_keep(mask_below(listed, excess * excess, rounding * rounding), real_of(1));
}

PHYSICS Distance distance_of(PairStyle style, real squared) {
    StyleTraits traits = style_traits(style);
    real inverse = real_inverse_sqrt(squared);
    bool has_root = traits.needs_root || traits.coulomb != COULOMB_NONE;
    Distance distance = {.r = squared * inverse,
                         .squared = squared,
                         .inverse = inverse,
                         .inverse_squared = has_root ? inverse * inverse : real_inverse(squared)};
    return distance;
}

PHYSICS void tally_virial(RealVector apart, RealVector force, real *tally) {
    tally[VIRIAL + XX] += apart.x * force.x;
    tally[VIRIAL + YY] += apart.y * force.y;
    tally[VIRIAL + ZZ] += apart.z * force.z;
    tally[VIRIAL + XY] += apart.x * force.y;
    tally[VIRIAL + XZ] += apart.x * force.z;
    tally[VIRIAL + YZ] += apart.y * force.z;
}

PHYSICS real add_where(Mask mask, real sum, real term) {
#ifdef __CUDA_ARCH__
    return mask ? sum + term : sum; /* one predicated instruction, with the term's last product */
#else
    return sum + real_keep(mask, term);
#endif
}

/* The force over r of a pair whose squared distance in kernel lengths is `squared`. Style and level
 * must be constants. Its energies count in the tally with `weight`. */
PHYSICS real pair_force_over_r(PairStyle style, TallyLevel level, const PairLoopArgs *a,
                               int ewald_terms, Mask listed, real squared, real charges,
                               const real *row, real weight, real *tally) {
    Distance distance = distance_of(style, squared);
    Mask in_vdw = mask_below(listed, distance.squared, row[ROW_VDW_CUTOFF]);
    PairTerm vdw = style_potential(style, distance, row + ROW_PARAMETERS, a->splines);
    real force_over_r = real_keep(in_vdw, vdw.force_over_r);
    if (level == TALLY_ENERGY)
        tally[ENERGY_VDW] += weight * real_keep(in_vdw, vdw.energy + row[row_shift_index(style)]);

    CoulombKind kind = style_traits(style).coulomb;
    if (kind != COULOMB_NONE) {
        Mask in_coulomb = mask_below(listed, distance.squared, row[ROW_COULOMB_CUTOFF]);
        PairTerm coulomb = coulomb_term(kind, distance, charges, row + row_coulomb_index(style),
                                        &a->ewald, ewald_terms);
        force_over_r = add_where(in_coulomb, force_over_r, coulomb.force_over_r);
        if (level == TALLY_ENERGY)
            tally[ENERGY_COULOMB] += weight * real_keep(in_coulomb, coulomb.energy);
    }
    if (level == TALLY_ENERGY && SCALAR_IS_FLOAT) {
        tally[CUTOFF_TIES] += count_ties(listed, distance.squared, row[ROW_VDW_CUTOFF]);
        if (kind == COULOMB_CUT)
            tally[CUTOFF_TIES] += count_ties(listed, distance.squared, row[ROW_COULOMB_CUTOFF]);
    }
    return force_over_r;
}

/* The force on atom i from atom j, where `apart` is i minus j in quanta. */
PHYSICS RealVector interact(PairStyle style, TallyLevel level, const PairLoopArgs *a,
                            int ewald_terms, Mask listed, RealVector apart, real charges,
                            const real *row, real weight, real *tally) {
    RealVector force =
        real_vector_scale(pair_force_over_r(style, level, a, ewald_terms, listed,
                                            length_squared(apart), charges, row, weight, tally),
                          apart);
    if (level >= TALLY_VIRIAL)
        tally_virial(apart, real_vector_scale(weight, force), tally);
    return force;
}

/* How many leading slots of the tally a level fills. */
PHYSICS int tally_width(TallyLevel level) {
    return level == TALLY_ENERGY ? (int)PAIR_TALLY_SIZE : level == TALLY_VIRIAL ? TENSOR_SIZE : 0;
}

/* The passes that evaluate a batch of pairs, between finding them and adding up their forces.
 *
 * Each is a short loop over arrays in the first-level cache. One loop that did it all would be a
 * chain of over a hundred cycles, of which a processor cannot hold enough to keep its units busy.
 */
#pragma once

#include "pair/tile_rows.h"

/* One vector of a tile, with at least one pair in range. */
typedef struct {
    RealVector apart;
    real squared; /* beyond all cutoffs where the pair is not listed */
    real force_over_r;
    size_t cluster;
} NearPairs;

typedef struct {
    NearPairs *first, *end;
} Batch;

/* What is the same for all of a thread's batches in a step. */
typedef struct {
    PairLoopArgs loop;
    PairStyle style;
    LookUp how;
    int pieces;
    real tally[PAIR_TALLY_SIZE]; /* of the present row */
} PassContext;

typedef void Pass(PassContext *context, const RowAtoms *atoms, Batch batch);

PHYSICS real weight_of(const PairLoopArgs *a, const NearPairs *pairs) {
    return a->owned_count > 0 ? tally_weight(a->owned_count, (int)pairs->cluster) : real_of(1);
}

PHYSICS const scalar_int *types_of(const PairLoopArgs *a, const NearPairs *pairs) {
    return a->types + pairs->cluster * CLUSTER_SIZE;
}

PHYSICS real ties_of(const NearPairs *pairs, real cutoff_squared) {
    return SCALAR_IS_FLOAT ? count_ties(mask_from_bits(~0U), pairs->squared, cutoff_squared)
                           : real_of(0);
}

PHYSICS Distance distance_with_root(real squared) {
    real inverse = real_inverse_sqrt(squared);
    return (Distance){squared * inverse, squared, inverse, inverse * inverse};
}

/* Sets the forces. With `is_usual`, all types have one cutoff, and a fit has the usual terms. */
PHYSICS void coulomb_pass(CoulombKind kind, TallyLevel level, bool is_usual,
                          PassContext *restrict context, const RowAtoms *restrict atoms,
                          Batch batch) {
    const PairLoopArgs *a = &context->loop;
    real parameters[COULOMB_PARAMETERS], piece[4];
    for (int k = 0; k < COULOMB_PARAMETERS; k++)
        parameters[k] = real_of(a->shared[row_coulomb_index(context->style) + k]);
    piece[ROW_COULOMB_CUTOFF] = real_of(a->shared[ROW_COULOMB_CUTOFF]);
    for (NearPairs *pairs = batch.first; pairs < batch.end; pairs++) {
        if (!is_usual)
            look_up_piece(0, context->pieces, context->how, atoms, types_of(a, pairs), piece);
        const SiteCluster *other = (const SiteCluster *)a->sites + pairs->cluster;
        Mask within = real_below(pairs->squared, piece[ROW_COULOMB_CUTOFF]);
        PairTerm term = coulomb_term(kind, distance_with_root(pairs->squared),
                                     atoms->charge * real_repeat_quad(other->charge), parameters,
                                     &a->ewald, is_usual ? EWALD_USUAL_TERMS : a->ewald.terms);
        pairs->force_over_r = real_keep(within, term.force_over_r);
        if (level < TALLY_ENERGY)
            continue;
        context->tally[ENERGY_COULOMB] += weight_of(a, pairs) * real_keep(within, term.energy);
        if (kind == COULOMB_CUT)
            context->tally[CUTOFF_TIES] += ties_of(pairs, piece[ROW_COULOMB_CUTOFF]);
    }
}

/* Adds to the forces of the Coulomb pass, or sets them if the style has none. */
PHYSICS void vdw_pass(PairStyle style, TallyLevel level, LookUp how, PassContext *restrict context,
                      const RowAtoms *restrict atoms, Batch batch) {
    const PairLoopArgs *a = &context->loop;
    const StyleTraits traits = style_traits(style);
    for (NearPairs *pairs = batch.first; pairs < batch.end; pairs++) {
        real values[4 * MOST_PIECES], row[MOST_ROW_VALUES];
        look_up(piece_count(style, level), how, atoms, types_of(a, pairs), values);
        assemble_row(style, level, a, values, row);
        Distance distance = distance_with_root(pairs->squared);
        if (!traits.needs_root)
            distance.inverse_squared = real_inverse(pairs->squared);
        Mask within = real_below(pairs->squared, row[ROW_VDW_CUTOFF]);
        PairTerm term = style_potential(style, distance, row + ROW_PARAMETERS, a->splines);
        real force_over_r = real_keep(within, term.force_over_r);
        pairs->force_over_r =
            traits.coulomb == COULOMB_NONE ? force_over_r : pairs->force_over_r + force_over_r;
        if (level < TALLY_ENERGY)
            continue;
        context->tally[ENERGY_VDW] +=
            weight_of(a, pairs) * real_keep(within, term.energy + row[row_shift_index(style)]);
        context->tally[CUTOFF_TIES] += ties_of(pairs, row[ROW_VDW_CUTOFF]);
    }
}

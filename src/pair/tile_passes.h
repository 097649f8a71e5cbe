/* The passes that evaluate a batch of pairs, between finding them and adding up their forces.
 *
 * Each is a short loop over arrays in the first-level cache. One loop that did it all would be a
 * chain of over a hundred cycles, of which a processor cannot hold enough to keep its units busy.
 */
#pragma once

#include "pair/tile_rows.h"

enum { BATCH_TILES = 96 };

/* The same vector of several tiles, each with at least one pair in range. */
typedef struct {
    real squared[BATCH_TILES]; /* beyond all cutoffs where the pair is not listed */
    real force_over_r[BATCH_TILES];
    size_t cluster[BATCH_TILES];
    size_t count;
} Batch;

/* What is the same for all of a thread's batches in a step. */
typedef struct {
    PairLoopArgs loop;
    PairStyle style;
    LookUp how;
    int pieces;
    real tally[PAIR_TALLY_SIZE]; /* of the present row */
} PassContext;

typedef void Pass(PassContext *context, const RowAtoms *atoms, Batch *restrict batch);

PHYSICS real weight_of(const PairLoopArgs *a, size_t cluster) {
    return a->owned_count > 0 ? tally_weight(a->owned_count, (int)cluster) : real_of(1);
}

PHYSICS const scalar_int *types_of(const PairLoopArgs *a, size_t cluster) {
    return a->types + cluster * CLUSTER_SIZE;
}

PHYSICS real ties_of(real squared, real cutoff_squared) {
    return SCALAR_IS_FLOAT ? count_ties(mask_from_bits(~0U), squared, cutoff_squared) : real_of(0);
}

PHYSICS Distance distance_with_root(real squared) {
    real inverse = real_inverse_sqrt_aside(squared);
    return (Distance){squared * inverse, squared, inverse, inverse * inverse};
}

enum { ANY_TERMS = 0 };

/* Sets the forces. Unless `terms` is ANY_TERMS, it is the fit's, and all types have one cutoff. */
PHYSICS void coulomb_pass(CoulombKind kind, TallyLevel level, int terms,
                          PassContext *restrict context, const RowAtoms *restrict atoms,
                          Batch *restrict batch) {
    const PairLoopArgs *a = &context->loop;
    real parameters[COULOMB_PARAMETERS], piece[4];
    for (int k = 0; k < COULOMB_PARAMETERS; k++)
        parameters[k] = real_of(a->shared[row_coulomb_index(context->style) + k]);
    piece[ROW_COULOMB_CUTOFF] = real_of(a->shared[ROW_COULOMB_CUTOFF]);
    for (size_t k = 0; k < batch->count; k++) {
        real squared = batch->squared[k];
        size_t cluster = batch->cluster[k];
        if (terms == ANY_TERMS)
            look_up_piece(0, context->pieces, context->how, atoms, types_of(a, cluster), piece);
        const SiteCluster *other = (const SiteCluster *)a->sites + cluster;
        Mask within = real_below(squared, piece[ROW_COULOMB_CUTOFF]);
        PairTerm term = coulomb_term(kind, distance_with_root(squared),
                                     atoms->charge * real_repeat_quad(other->charge), parameters,
                                     &a->ewald, terms == ANY_TERMS ? a->ewald.terms : terms);
        batch->force_over_r[k] = real_keep(within, term.force_over_r);
        if (level < TALLY_ENERGY)
            continue;
        context->tally[ENERGY_COULOMB] += weight_of(a, cluster) * real_keep(within, term.energy);
        if (kind == COULOMB_CUT)
            context->tally[CUTOFF_TIES] += ties_of(squared, piece[ROW_COULOMB_CUTOFF]);
    }
}

/* Adds to the forces of the Coulomb pass, or sets them if the style has none. */
PHYSICS void vdw_pass(PairStyle style, TallyLevel level, LookUp how, PassContext *restrict context,
                      const RowAtoms *restrict atoms, Batch *restrict batch) {
    const PairLoopArgs *a = &context->loop;
    const StyleTraits traits = style_traits(style);
    for (size_t k = 0; k < batch->count; k++) {
        real squared = batch->squared[k];
        size_t cluster = batch->cluster[k];
        real values[4 * MOST_PIECES], row[MOST_ROW_VALUES];
        look_up(piece_count(style, level), how, atoms, types_of(a, cluster), values);
        assemble_row(style, level, a, values, row);
        Distance distance = distance_with_root(squared);
        if (!traits.needs_root)
            distance.inverse_squared = real_inverse(squared);
        Mask within = real_below(squared, row[ROW_VDW_CUTOFF]);
        PairTerm term = style_potential(style, distance, row + ROW_PARAMETERS, a->splines);
        real force_over_r = real_keep(within, term.force_over_r);
        batch->force_over_r[k] =
            traits.coulomb == COULOMB_NONE ? force_over_r : batch->force_over_r[k] + force_over_r;
        if (level < TALLY_ENERGY)
            continue;
        context->tally[ENERGY_VDW] +=
            weight_of(a, cluster) * real_keep(within, term.energy + row[row_shift_index(style)]);
        context->tally[CUTOFF_TIES] += ties_of(squared, row[ROW_VDW_CUTOFF]);
    }
}

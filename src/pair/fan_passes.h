/* The passes that evaluate a batch of pairs, between finding their distances and adding up their
 * forces.
 *
 * Each is a short loop over arrays in the first-level cache. One loop that did it all would be a
 * chain of over a hundred cycles, of which a processor cannot hold enough to keep its units busy.
 */
#pragma once

#include "pair/fan_lanes.h"

enum { BATCH_BLADES = 768 / sizeof(real) }; /* which makes a batch 12 kB */

/* One vector of a fan's atoms, and its pairs with each atom of the row. */
typedef struct {
    RealVector position;
    real charge;
    real squared[CLUSTER_SIZE]; /* beyond all cutoffs where the pair is not listed */
    real inverse_squared[CLUSTER_SIZE], force_over_r[CLUSTER_SIZE];
} Blade;

typedef struct {
    Blade blades[BATCH_BLADES];
    int count, heavy_count; /* of blades; those after the second have light atoms only */
    const uint32_t *places, *next_places; /* the next batch's are fetched ahead */
    const uint16_t *tags, *next_tags;
    LookUp how;
} Batch;

/* What is the same for all of a row's batches. */
typedef struct {
    FanLoopArgs arguments;
    RowAtoms atoms;
    RealVector force[CLUSTER_SIZE]; /* on them */
    real tally[PAIR_TALLY_SIZE];
} PassContext;

typedef void Pass(PassContext *context, Batch *restrict batch);

/* With a full shell, a pair with a ghost is listed again by the ghost's owner, so it counts half.
 */
PHYSICS real weight_of(const PairLoopArgs *a, const Batch *batch, int blade) {
    if (a->owned_count == 0)
        return real_of(1);
    short_integers places;
    memcpy(&places, batch->places + blade * LANES, sizeof places);
    return R(0.5) -
           R(0.5) * __builtin_convertvector(places < FAN_PLACES_PER_ATOM * a->owned_count, real);
}

PHYSICS real ties_of(real squared, real cutoff_squared) {
    return SCALAR_IS_FLOAT ? count_ties(mask_from_bits(~0U), squared, cutoff_squared) : real_of(0);
}

/* A pass pays for the root only if it uses it. */
PHYSICS Distance distance_in(const Blade *blade, int i) {
    real squared = blade->squared[i], inverse_squared = blade->inverse_squared[i];
    real inverse = real_inverse_sqrt_beside(squared, inverse_squared);
    return (Distance){squared * inverse, squared, inverse, inverse_squared};
}

enum { ANY_TERMS = 0 };

/* Sets the forces. Unless `terms` is ANY_TERMS, it is the fit's, and all kinds have one cutoff. */
PHYSICS void coulomb_pass(CoulombKind kind, TallyLevel level, int terms,
                          PassContext *restrict context, Batch *restrict batch) {
    const FanLoopArgs *a = &context->arguments;
    const RowAtoms *atoms = &context->atoms;
    real parameters[COULOMB_PARAMETERS], piece[4];
    for (int k = 0; k < COULOMB_PARAMETERS; k++)
        parameters[k] = real_of(a->loop.shared[row_coulomb_index(a->style) + k]);
    piece[ROW_COULOMB_CUTOFF] = real_of(a->loop.shared[ROW_COULOMB_CUTOFF]);
    for (int k = 0; k < batch->count; k++)
        FOR_ROW_ATOMS(i) {
            Blade *blade = &batch->blades[k];
            real squared = blade->squared[i];
            if (terms == ANY_TERMS && !a->has_one_coulomb_cutoff)
                look_up_piece(a, 0, MANY_KINDS, atoms->kind[i], batch->tags + k * LANES, piece);
            Mask within = real_below(squared, piece[ROW_COULOMB_CUTOFF]);
            PairTerm term = coulomb_term(
                kind, distance_in(blade, i), atoms->sites[i].charge * blade->charge, parameters,
                &a->loop.ewald, terms == ANY_TERMS ? a->loop.ewald.terms : terms);
            blade->force_over_r[i] = real_keep(within, term.force_over_r);
            if (level < TALLY_ENERGY)
                continue;
            context->tally[ENERGY_COULOMB] +=
                weight_of(&a->loop, batch, k) * real_keep(within, term.energy);
            if (kind == COULOMB_CUT)
                context->tally[CUTOFF_TIES] += ties_of(squared, piece[ROW_COULOMB_CUTOFF]);
        }
}

/* Adds to the force of the Coulomb pass, or sets it if the style has none. */
PHYSICS void vdw_vector(PairStyle style, TallyLevel level, LookUp how,
                        PassContext *restrict context, Batch *restrict batch, int k, int i) {
    const FanLoopArgs *a = &context->arguments;
    const StyleTraits traits = style_traits(style);
    Blade *blade = &batch->blades[k];
    real squared = blade->squared[i], values[4 * MOST_PIECES], row[MOST_ROW_VALUES];
    look_up(a, piece_count(style, level), how, context->atoms.kind[i], batch->tags + k * LANES,
            values);
    assemble_row(style, level, &a->loop, values, row);
    Mask within = real_below(squared, row[ROW_VDW_CUTOFF]);
    PairTerm term =
        style_potential(style, distance_in(blade, i), row + ROW_PARAMETERS, a->loop.splines);
    real force_over_r = real_keep(within, term.force_over_r);
    blade->force_over_r[i] =
        traits.coulomb == COULOMB_NONE ? force_over_r : blade->force_over_r[i] + force_over_r;
    if (level < TALLY_ENERGY)
        return;
    context->tally[ENERGY_VDW] += weight_of(&a->loop, batch, k) *
                                  real_keep(within, term.energy + row[row_shift_index(style)]);
    context->tally[CUTOFF_TIES] += ties_of(squared, row[ROW_VDW_CUTOFF]);
}

PHYSICS void vdw_pass(PairStyle style, TallyLevel level, LookUp how, PassContext *restrict context,
                      Batch *restrict batch) {
    bool has_charges = style_traits(style).coulomb != COULOMB_NONE;
    if (how == ONE_KIND) {
        for (int k = 0; k < batch->heavy_count; k++)
            FOR_ROW_ATOMS(i)
        vdw_vector(style, level, how, context, batch, k, i);
        return;
    }
    for (int i = 0; i < CLUSTER_SIZE; i++) {
        if (has_charges && context->arguments.is_light[context->atoms.kind[i]])
            continue;
        for (int k = 0; k < batch->heavy_count; k++)
            vdw_vector(style, level, how, context, batch, k, i);
    }
}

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
            if (terms == ANY_TERMS && !a->has_one_coulomb_cutoff) {
                KindRow kind_row;
                load_kind_row(a, 1, MANY_KINDS, atoms->kind[i], &kind_row);
                look_up_piece(&kind_row, 0, MANY_KINDS, batch->tags + k * LANES, piece);
            }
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

/* For the atoms of the row from `first` to `end`, which are of one kind. */
PHYSICS void vdw_of_atoms(PairStyle style, TallyLevel level, LookUp how, int first, int end,
                          PassContext *restrict context, Batch *restrict batch) {
    const PairLoopArgs *a = &context->arguments.loop;
    const uint16_t *tags = batch->tags;
    KindRow kind_row;
    load_kind_row(&context->arguments, piece_count(style, level), how, context->atoms.kind[first],
                  &kind_row);
    for (int k = 0, count = batch->heavy_count; k < count; k++, tags += LANES) {
        Blade *blade = &batch->blades[k];
        real values[4 * MOST_PIECES], row[MOST_ROW_VALUES];
        look_up(&kind_row, piece_count(style, level), how, tags, values);
        assemble_row(style, level, a, values, row);
        UNROLL(4)
        for (int i = first; i < end; i++) {
            Mask within = real_below(blade->squared[i], row[ROW_VDW_CUTOFF]);
            PairTerm term =
                style_potential(style, distance_in(blade, i), row + ROW_PARAMETERS, a->splines);
            real force_over_r = real_keep(within, term.force_over_r);
            blade->force_over_r[i] = style_traits(style).coulomb == COULOMB_NONE
                                         ? force_over_r
                                         : blade->force_over_r[i] + force_over_r;
            if (level < TALLY_ENERGY)
                continue;
            context->tally[ENERGY_VDW] +=
                weight_of(a, batch, k) *
                real_keep(within, term.energy + row[row_shift_index(style)]);
            context->tally[CUTOFF_TIES] += ties_of(blade->squared[i], row[ROW_VDW_CUTOFF]);
        }
    }
}

/* Adds to the forces of the Coulomb pass, or sets them if the style has none. */
PHYSICS void vdw_pass(PairStyle style, TallyLevel level, LookUp how, PassContext *restrict context,
                      Batch *restrict batch) {
    if (how == ONE_KIND) {
        vdw_of_atoms(style, level, how, 0, CLUSTER_SIZE, context, batch);
        return;
    }
    bool has_charges = style_traits(style).coulomb != COULOMB_NONE;
    for (int i = 0; i < CLUSTER_SIZE; i++)
        if (!has_charges || !context->arguments.is_light[context->atoms.kind[i]])
            vdw_of_atoms(style, level, how, i, i + 1, context, batch);
}

/* The settings of the pairwise styles, whose coefficients go by pairs of types. */
#include "pair/settings.h"

#include "base/memory.h"

#include <ctype.h>

#define DESCRIBE(name, potential, coulomb, loops) &potential##_potential,
static const Potential *const potentials[] = {PAIR_STYLES(DESCRIBE)};

const Potential *pair_potential(const Pair *pair) {
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.UndefReturn): never the table's style
    return potentials[pair->style];
}

static bool has_vdw(const Pair *pair) {
    return pair_potential(pair) != &none_potential;
}

static CoulombKind coulomb_kind(const Pair *pair) {
    return style_traits(pair->style).coulomb;
}

static void release(Pair *pair) {
    free(((Pairwise *)pair)->coefficients);
}

/* A name is no cutoff: in a hybrid, it begins the next sub-style. */
static bool cutoff_follows(const Words *words) {
    return words_left(words) > 0 && !isalpha((unsigned char)words_peek(words)[0]);
}

/* Reads the cutoffs that are wanted. A style with both may give one for the two. */
static bool read_cutoffs(Words *words, bool with_vdw, bool with_coulomb, double *vdw,
                         double *coulomb) {
    if (with_vdw)
        TRY(words_non_negative(words, "the cutoff", vdw));
    if (with_coulomb && with_vdw && !cutoff_follows(words))
        *coulomb = *vdw;
    else if (with_coulomb)
        TRY(words_non_negative(words, "the Coulomb cutoff", coulomb));
    return true;
}

static bool read_switch(Words *words, double *inner, double *outer) {
    TRY(words_positive(words, "the inner cutoff", inner));
    TRY(words_positive(words, "the outer cutoff", outer));
    return *inner < *outer ||
           FAIL("the inner cutoff, %g, must be less than the outer one, %g", *inner, *outer);
}

/* The Coulomb term has the same cutoffs, unless its own follow. */
static bool read_switched_cutoffs(Pairwise *self, Words *words) {
    Pair *pair = &self->base;
    TRY(read_switch(words, &self->inner_cutoff, &self->vdw_cutoff));
    if (coulomb_kind(pair) == COULOMB_NONE)
        return true;
    self->inner_coulomb_cutoff = self->inner_cutoff;
    pair->coulomb_cutoff = self->vdw_cutoff;
    if (!cutoff_follows(words))
        return true;
    return coulomb_kind(pair) == COULOMB_SWITCHED
               ? read_switch(words, &self->inner_coulomb_cutoff, &pair->coulomb_cutoff)
               : words_positive(words, "the Coulomb cutoff", &pair->coulomb_cutoff);
}

static bool set_style(Pair *pair, const PairContext *context, Words *words) {
    (void)context;
    Pairwise *self = (Pairwise *)pair;
    const Potential *potential = pair_potential(pair);
    if (coulomb_kind(pair) == COULOMB_DSF)
        TRY(words_non_negative(words, "the damping parameter", &self->damping));
    if (potential->has_inner_cutoff)
        TRY(read_switched_cutoffs(self, words));
    else
        TRY(read_cutoffs(words, has_vdw(pair), coulomb_kind(pair) != COULOMB_NONE,
                         &self->vdw_cutoff, &pair->coulomb_cutoff));
    if (coulomb_is_damped(coulomb_kind(pair)) && pair->coulomb_cutoff == 0)
        return FAIL("the Coulomb cutoff must be greater than 0");
    pair->needs_kspace = coulomb_kind(pair) == COULOMB_LONG;
    pair->has_charmm_constant = potential->has_charmm_constant;
    if (!pair->has_mix_rule)
        pair->mix = potential->usual_mix;
    for (size_t k = 0; k < type_pair_count(self->type_count); k++) {
        self->coefficients[k].vdw_cutoff = self->vdw_cutoff;
        self->coefficients[k].coulomb_cutoff = pair->coulomb_cutoff;
    }
    return true;
}

/* Whether a pair of types may have a cutoff of its own. */
static bool takes_vdw_cutoff(const Pair *pair) {
    return has_vdw(pair) && !pair_potential(pair)->has_inner_cutoff;
}

static bool takes_coulomb_cutoff(const Pair *pair) {
    return coulomb_kind(pair) == COULOMB_CUT;
}

static bool read_coefficients(const Pair *pair, Words *words, Coefficients *coefficients) {
    const Potential *potential = pair_potential(pair);
    *coefficients = (Coefficients){.given = true,
                                   .vdw_cutoff = ((const Pairwise *)pair)->vdw_cutoff,
                                   .coulomb_cutoff = pair->coulomb_cutoff};
    int count = potential->coefficient_count, required = count - potential->optional_count;
    bool is_brief = required < count && words_left(words) <= required;
    TRY(fields_read_values(words, potential->coefficients, is_brief ? required : count,
                           coefficients->values));
    if (is_brief)
        potential->complete(coefficients->values);
    if (words_left(words) > 0)
        TRY(read_cutoffs(words, takes_vdw_cutoff(pair), takes_coulomb_cutoff(pair),
                         &coefficients->vdw_cutoff, &coefficients->coulomb_cutoff));
    return words_end(words);
}

static bool set_coefficients(Pair *pair, const PairContext *context, Words *words) {
    Pairwise *self = (Pairwise *)pair;
    TypePairs pairs;
    Coefficients coefficients;
    TRY(type_pairs_read(words, context->system, &pairs));
    TRY(read_coefficients(pair, words, &coefficients));
    if (!self->coefficients) {
        self->type_count = context->system->atoms.type_count;
        self->coefficients = memory_zeroed(type_pair_count(self->type_count), sizeof coefficients);
    }
    FOR_TYPE_PAIRS (i, j, pairs)
        self->coefficients[type_pair_index(i, j)] = coefficients;
    return true;
}

static const Coefficients *given_for(const Pair *pair, int type_i, int type_j) {
    const Coefficients *all = ((const Pairwise *)pair)->coefficients;
    const Coefficients *found = all ? &all[type_pair_index(type_i, type_j)] : NULL;
    return found && found->given ? found : NULL;
}

bool pair_coefficients(const Pair *pair, int type_i, int type_j, Coefficients *coefficients) {
    const Coefficients *given = given_for(pair, type_i, type_j);
    if (given) {
        *coefficients = *given;
        return true;
    }
    const Coefficients *a = given_for(pair, type_i, type_i), *b = given_for(pair, type_j, type_j);
    if (!a || !b)
        return pair_lacks(a ? type_j : type_i, a ? type_j : type_i, "");
    const Potential *potential = pair_potential(pair);
    if (has_vdw(pair) && !potential->mix)
        return pair_lacks(type_i, type_j, ", and this style does not mix them");

    *coefficients =
        (Coefficients){.vdw_cutoff = a->vdw_cutoff, .coulomb_cutoff = a->coulomb_cutoff};
    if (takes_vdw_cutoff(pair))
        coefficients->vdw_cutoff = mix_lengths(a->vdw_cutoff, b->vdw_cutoff, pair->mix);
    if (takes_coulomb_cutoff(pair))
        coefficients->coulomb_cutoff = mix_lengths(a->coulomb_cutoff, b->coulomb_cutoff, pair->mix);
    if (potential->mix)
        potential->mix(a->values, b->values, pair->mix, coefficients->values);
    for (int k = 0; k < potential->coefficient_count; k++)
        if (!isfinite(coefficients->values[k]))
            return pair_lacks(type_i, type_j, ", and their own cannot be mixed");
    return true;
}

static bool print_coefficients(const Pair *pair, int type_i, int type_j, bool with_cutoffs,
                               FILE *file) {
    Coefficients coefficients;
    TRY(pair_coefficients(pair, type_i, type_j, &coefficients));
    if (!file)
        return true;
    for (int k = 0; k < pair_potential(pair)->coefficient_count; k++)
        fprintf(file, " %.15g", coefficients.values[k]);
    if (with_cutoffs && takes_vdw_cutoff(pair))
        fprintf(file, " %.15g", coefficients.vdw_cutoff);
    bool repeats = takes_vdw_cutoff(pair) && coefficients.coulomb_cutoff == coefficients.vdw_cutoff;
    if (with_cutoffs && takes_coulomb_cutoff(pair) && !repeats)
        fprintf(file, " %.15g", coefficients.coulomb_cutoff);
    return true;
}

static bool one_four(const Pair *pair, int type_i, int type_j, OneFour *found) {
    if (pair_potential(pair)->mix != charmm_mix)
        return FAIL(LACKS_ONE_FOUR);
    Coefficients coefficients;
    TRY(pair_coefficients(pair, type_i, type_j, &coefficients));
    *found = (OneFour){.epsilon = coefficients.values[CHARMM_ONE_FOUR + LJ_EPSILON],
                       .sigma = coefficients.values[CHARMM_ONE_FOUR + LJ_SIGMA],
                       .inner_cutoff = ((const Pairwise *)pair)->inner_cutoff,
                       .vdw_cutoff = coefficients.vdw_cutoff,
                       .coulomb_cutoff = coefficients.coulomb_cutoff};
    return true;
}

const PairFamily pairwise_family = {.size = sizeof(Pairwise),
                                    .set_style = set_style,
                                    .set_coefficients = set_coefficients,
                                    .print_coefficients = print_coefficients,
                                    .check = pairwise_check,
                                    .make_model = pairwise_make_model,
                                    .one_four = one_four,
                                    .release = release};

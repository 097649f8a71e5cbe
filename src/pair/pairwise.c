/* The settings of the pairwise styles, whose coefficients go by pairs of types. */
#include "pair/settings.h"

#include "base/memory.h"

#define DESCRIBE(name, potential, coulomb) &potential##_potential,
static const Potential *const potentials[] = {PAIR_STYLES(DESCRIBE)};

const Potential *pair_potential(const Pair *pair) {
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

static size_t pair_index(int type_i, int type_j) {
    size_t low = (size_t)int_min(type_i, type_j), high = (size_t)int_max(type_i, type_j);
    return high * (high - 1) / 2 + low - 1;
}

/* Reads the cutoffs that are wanted. A style with both may give one for the two. */
static bool read_cutoffs(Words *words, bool with_vdw, bool with_coulomb, double *vdw,
                         double *coulomb) {
    if (with_vdw)
        TRY(words_non_negative(words, "the cutoff", vdw));
    if (with_coulomb && with_vdw && words_left(words) == 0)
        *coulomb = *vdw;
    else if (with_coulomb)
        TRY(words_non_negative(words, "the Coulomb cutoff", coulomb));
    return true;
}

static bool set_style(Pair *pair, const PairContext *context, Words *words) {
    (void)context;
    Pairwise *self = (Pairwise *)pair;
    TRY(read_cutoffs(words, has_vdw(pair), coulomb_kind(pair) != COULOMB_NONE, &self->vdw_cutoff,
                     &pair->coulomb_cutoff));
    pair->needs_kspace = coulomb_kind(pair) == COULOMB_LONG;
    if (pair->needs_kspace && pair->coulomb_cutoff == 0)
        return FAIL("the Coulomb cutoff must be greater than 0");
    for (size_t k = 0; k < pair_index(1, self->type_count + 1); k++) {
        self->coefficients[k].vdw_cutoff = self->vdw_cutoff;
        self->coefficients[k].coulomb_cutoff = pair->coulomb_cutoff;
    }
    return true;
}

static bool read_coefficients(const Pair *pair, Words *words, Coefficients *coefficients) {
    const Potential *potential = pair_potential(pair);
    *coefficients = (Coefficients){.given = true,
                                   .vdw_cutoff = ((const Pairwise *)pair)->vdw_cutoff,
                                   .coulomb_cutoff = pair->coulomb_cutoff};
    TRY(fields_read_values(words, potential->coefficients, potential->coefficient_count,
                           coefficients->values));
    if (words_left(words) > 0)
        TRY(read_cutoffs(words, has_vdw(pair), coulomb_kind(pair) == COULOMB_CUT,
                         &coefficients->vdw_cutoff, &coefficients->coulomb_cutoff));
    return words_end(words);
}

static bool set_coefficients(Pair *pair, const PairContext *context, Words *words) {
    Pairwise *self = (Pairwise *)pair;
    int type_count = context->system->atoms.type_count;
    int64_t first_i = 0, last_i = 0, first_j = 0, last_j = 0;
    Coefficients coefficients;
    TRY(words_range(words, "the first atom type", type_count, &first_i, &last_i));
    TRY(words_range(words, "the second atom type", type_count, &first_j, &last_j));
    TRY(read_coefficients(pair, words, &coefficients));
    bool one_pair = first_i == last_i && first_j == last_j; /* may be given in either order */
    if (!one_pair && first_i > last_j)
        return FAIL("these ranges hold no pair of types i <= j; give the lower types first");

    if (!self->coefficients) {
        self->type_count = type_count;
        self->coefficients = memory_zeroed(pair_index(1, type_count + 1), sizeof coefficients);
    }
    for (int i = (int)first_i; i <= last_i; i++)
        for (int j = (int)first_j; j <= last_j; j++)
            if (i <= j || one_pair)
                self->coefficients[pair_index(i, j)] = coefficients;
    return true;
}

static const Coefficients *given_for(const Pair *pair, int type_i, int type_j) {
    const Coefficients *all = ((const Pairwise *)pair)->coefficients;
    const Coefficients *found = all ? &all[pair_index(type_i, type_j)] : NULL;
    return found && found->given ? found : NULL;
}

static bool lacks(int type_i, int type_j, const char *remark) {
    return FAIL("no pair coefficients for types %d and %d%s; give them with 'pair_coeff %d %d ...'",
                type_i, type_j, remark, type_i, type_j);
}

bool pair_coefficients(const Pair *pair, int type_i, int type_j, Coefficients *coefficients) {
    const Coefficients *given = given_for(pair, type_i, type_j);
    if (given) {
        *coefficients = *given;
        return true;
    }
    const Coefficients *a = given_for(pair, type_i, type_i), *b = given_for(pair, type_j, type_j);
    if (!a || !b)
        return lacks(a ? type_j : type_i, a ? type_j : type_i, "");
    const Potential *potential = pair_potential(pair);
    if (has_vdw(pair) && !potential->mix)
        return lacks(type_i, type_j, ", and this style does not mix them");

    *coefficients = (Coefficients){
        .vdw_cutoff = mix_lengths(a->vdw_cutoff, b->vdw_cutoff, pair->mix),
        .coulomb_cutoff = pair_needs_kspace(pair)
                              ? pair->coulomb_cutoff
                              : mix_lengths(a->coulomb_cutoff, b->coulomb_cutoff, pair->mix)};
    if (potential->mix)
        potential->mix(a->values, b->values, pair->mix, coefficients->values);
    for (int k = 0; k < potential->coefficient_count; k++)
        if (!isfinite(coefficients->values[k]))
            return lacks(type_i, type_j, ", and their own cannot be mixed");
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
    if (with_cutoffs && has_vdw(pair))
        fprintf(file, " %.15g", coefficients.vdw_cutoff);
    if (with_cutoffs && coulomb_kind(pair) == COULOMB_CUT)
        fprintf(file, " %.15g", coefficients.coulomb_cutoff);
    return true;
}

const PairFamily pairwise_family = {.size = sizeof(Pairwise),
                                    .set_style = set_style,
                                    .set_coefficients = set_coefficients,
                                    .print_coefficients = print_coefficients,
                                    .check = pairwise_check,
                                    .add_terms = pairwise_add_terms,
                                    .release = release};

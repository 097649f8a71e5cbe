#include "pair/settings.h"

#include "base/memory.h"

#define DESCRIBE(name, potential, coulomb) {name, &potential##_potential},
static const struct {
    const char *name;
    const Potential *potential;
} styles[] = {PAIR_STYLES(DESCRIBE)};

const Potential *pair_potential(const Pair *pair) {
    return styles[pair->style].potential;
}

const char *pair_style_name(const Pair *pair) {
    return styles[pair->style].name;
}

static bool has_vdw(const Pair *pair) {
    return pair_potential(pair) != &none_potential;
}

static CoulombKind coulomb_kind(const Pair *pair) {
    return style_traits(pair->style).coulomb;
}

bool pair_needs_kspace(const Pair *pair) {
    return coulomb_kind(pair) == COULOMB_LONG;
}

double pair_coulomb_cutoff(const Pair *pair) {
    return pair->coulomb_cutoff;
}

void pair_free(Pair *pair) {
    if (pair)
        free(pair->coefficients);
    free(pair);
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

bool pair_set_style(Pair **pair, Words *words) {
    if (words_accept(words, "none")) {
        pair_free(*pair);
        *pair = NULL;
        return true;
    }
    int style = 0;
    TRY(WORDS_ROW(words, "pair style", styles, &style));
    Pair fresh = {.style = (PairStyle)style};
    TRY(read_cutoffs(words, has_vdw(&fresh), coulomb_kind(&fresh) != COULOMB_NONE,
                     &fresh.vdw_cutoff, &fresh.coulomb_cutoff));
    if (pair_needs_kspace(&fresh) && fresh.coulomb_cutoff == 0)
        return FAIL("the Coulomb cutoff must be greater than 0");
    if (!*pair || (*pair)->style != fresh.style) {
        pair_free(*pair);
        *pair = NEW(Pair);
        **pair = fresh;
    }
    Pair *kept = *pair;
    kept->vdw_cutoff = fresh.vdw_cutoff;
    kept->coulomb_cutoff = fresh.coulomb_cutoff;
    for (size_t k = 0; k < pair_index(1, kept->type_count + 1); k++) {
        kept->coefficients[k].vdw_cutoff = fresh.vdw_cutoff;
        kept->coefficients[k].coulomb_cutoff = fresh.coulomb_cutoff;
    }
    return true;
}

static bool read_coefficients(const Pair *pair, Words *words, Coefficients *coefficients) {
    const Potential *potential = pair_potential(pair);
    *coefficients = (Coefficients){
        .given = true, .vdw_cutoff = pair->vdw_cutoff, .coulomb_cutoff = pair->coulomb_cutoff};
    TRY(fields_read_values(words, potential->coefficients, potential->coefficient_count,
                           coefficients->values));
    if (words_left(words) > 0)
        TRY(read_cutoffs(words, has_vdw(pair), coulomb_kind(pair) == COULOMB_CUT,
                         &coefficients->vdw_cutoff, &coefficients->coulomb_cutoff));
    return words_end(words);
}

bool pair_set_coefficients(Pair *pair, int type_count, Words *words) {
    int64_t first_i = 0, last_i = 0, first_j = 0, last_j = 0;
    Coefficients coefficients;
    TRY(words_range(words, "the first atom type", type_count, &first_i, &last_i));
    TRY(words_range(words, "the second atom type", type_count, &first_j, &last_j));
    TRY(read_coefficients(pair, words, &coefficients));
    bool one_pair = first_i == last_i && first_j == last_j; /* may be given in either order */
    if (!one_pair && first_i > last_j)
        return FAIL("these ranges hold no pair of types i <= j; give the lower types first");

    if (!pair->coefficients) {
        pair->type_count = type_count;
        pair->coefficients = memory_zeroed(pair_index(1, type_count + 1), sizeof coefficients);
    }
    for (int i = (int)first_i; i <= last_i; i++)
        for (int j = (int)first_j; j <= last_j; j++)
            if (i <= j || one_pair)
                pair->coefficients[pair_index(i, j)] = coefficients;
    return true;
}

/* LAMMPS tabulates the real-space Ewald term. Here it is always a polynomial, and more accurate. */
static bool skip_table_setting(Words *words, void *unused) {
    (void)unused;
    double setting = 0;
    return words_non_negative(words, "the table setting", &setting);
}

bool pair_modify(Pair *pair, Words *words) {
    static const char *const mix_rules[] = {"geometric", "arithmetic", "sixthpower", NULL};
    static const Field keywords[] = {
        {"mix", FIELD_CHOICE, AT(Pair, mix), .choices = mix_rules},
        {"shift", FIELD_FLAG, AT(Pair, shift)},
        {"tail", FIELD_FLAG, AT(Pair, tail)},
        {"table", FIELD_CUSTOM, .parse = skip_table_setting},
        {"tabinner", FIELD_CUSTOM, .parse = skip_table_setting},
    };
    return fields_read_keywords(words, "pair_modify keyword", keywords, COUNT_OF(keywords), pair);
}

static const Coefficients *given_for(const Pair *pair, int type_i, int type_j) {
    const Coefficients *found =
        pair->coefficients ? &pair->coefficients[pair_index(type_i, type_j)] : NULL;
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

bool pair_print_coefficients(const Pair *pair, int type_i, int type_j, bool with_cutoffs,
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

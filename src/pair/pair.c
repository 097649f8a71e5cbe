#include "pair/family.h"

#include "base/memory.h"
#include "pair/styles.h"

#include <string.h>

#define PAIRWISE(name, potential, coulomb) {name, &pairwise_family, STYLE_ID(potential, coulomb)},
static const struct {
    const char *name;
    const PairFamily *family;
    int style;
} styles[] = {{"reaxff", &reaxff_family, 0}, {"reax/c", &reaxff_family, 0}, PAIR_STYLES(PAIRWISE)};

static bool is_style(const Pair *pair, int row) {
    return pair && pair->family == styles[row].family && pair->style == styles[row].style;
}

bool pair_set_style(Pair **pair, const PairContext *context, Words *words) {
    Pair *fresh = NULL;
    if (!words_accept(words, "none")) {
        int row = 0;
        TRY(WORDS_ROW(words, "pair style", styles, &row));
        if (is_style(*pair, row))
            return (*pair)->family->set_style(*pair, context, words);
        fresh = memory_zeroed(1, styles[row].family->size);
        *fresh = (Pair){.family = styles[row].family,
                        .style_name = styles[row].name,
                        .style = styles[row].style};
        if (!fresh->family->set_style(fresh, context, words)) {
            pair_free(fresh);
            return false;
        }
    }
    pair_free(*pair);
    *pair = fresh;
    return true;
}

bool pair_set_coefficients(Pair *pair, const PairContext *context, Words *words) {
    return pair->family->set_coefficients(pair, context, words);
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

void pair_free(Pair *pair) {
    if (pair)
        pair->family->release(pair);
    free(pair);
}

const char *pair_style_name(const Pair *pair) {
    return pair->style_name;
}

bool pair_has_style(const Pair *pair, const char *name) {
    for (int row = 0; row < COUNT_OF(styles); row++)
        if (strcmp(styles[row].name, name) == 0)
            return is_style(pair, row);
    return false;
}

bool pair_needs_kspace(const Pair *pair) {
    return pair->needs_kspace;
}

double pair_coulomb_cutoff(const Pair *pair) {
    return pair->coulomb_cutoff;
}

int pair_energy_term_count(const Pair *pair) {
    return pair->family->energy_term_count;
}

bool pair_tallies_per_atom(const Pair *pair) {
    return pair->family->tallies_per_atom;
}

bool pair_has_printable_coefficients(const Pair *pair) {
    return pair->family->print_coefficients;
}

bool pair_print_coefficients(const Pair *pair, int type_i, int type_j, bool with_cutoffs,
                             FILE *file) {
    return pair->family->print_coefficients(pair, type_i, type_j, with_cutoffs, file);
}

bool pair_check(const Pair *pair, const PairRun *run, PairNeeds *needs) {
    *needs = (PairNeeds){0};
    return pair->family->check(pair, run, needs);
}

bool pair_add_terms(const Pair *pair, const PairRun *run, ForceTerms *terms) {
    return pair->family->add_terms(pair, run, terms);
}

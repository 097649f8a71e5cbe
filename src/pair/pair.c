#include "pair/family.h"

#include "base/memory.h"
#include "pair/eam/model.h"
#include "pair/hybrid/hybrid.h"
#include "pair/styles.h"

#include <string.h>

#define PAIRWISE(name, potential, coulomb, loops)                                                  \
    {name, &pairwise_family, STYLE_ID(potential, coulomb)},
static const struct {
    const char *name;
    const PairFamily *family;
    int style;
} styles[] = {{"reaxff", &reaxff_family, 0},
              {"reax/c", &reaxff_family, 0},
              {"lj/cut/tip4p/long", &tip4p_family, STYLE_ID(lj, LONG)},
              {"tip4p/long", &tip4p_family, STYLE_ID(none, LONG)},
              {"eam", &eam_family, EAM_FUNCFL},
              {"eam/alloy", &eam_family, EAM_SETFL},
              {"eam/fs", &eam_family, EAM_FINNIS_SINCLAIR},
              {"table", &table_family, 0},
              {"zero", &zero_family, 0},
              {"hybrid", &hybrid_family, HYBRID_EXCLUSIVE},
              {"hybrid/overlay", &hybrid_family, HYBRID_OVERLAY},
              PAIR_STYLES(PAIRWISE)};

static bool is_style(const Pair *pair, int row) {
    return pair && pair->family == styles[row].family && pair->style == styles[row].style;
}

/* Notes a command that has been taken. The labels among its first `type_count` words become
 * numbers, since a label may get another meaning. */
static bool record(Pair *pair, const char *command, Words words, int type_count,
                   const System *system) {
    text_append_all(&pair->history, command);
    for (int k = 0; words_left(&words) > 0; k++, words.next++) {
        int type = 0;
        Words alone = {words.word + words.next, 1, 0};
        bool is_type = k < type_count && words_type(&alone, system, ATOM_TYPES, &type);
        char *word = is_type ? memory_printf("\t%d", type) : memory_printf("\t%s", *alone.word);
        text_append_all(&pair->history, word);
        free(word);
    }
    text_append_all(&pair->history, "\n");
    return true;
}

void pair_recite(const Pair *pair, Text *commands) {
    if (pair)
        text_append_all(commands, pair->history.chars);
}

static bool set_style(Pair **pair, const PairContext *context, Words *words) {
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

bool pair_set_style(Pair **pair, const PairContext *context, Words *words) {
    Words given = *words;
    return set_style(pair, context, words) &&
           (!*pair || record(*pair, "pair_style", given, 0, NULL));
}

bool type_pairs_read(Words *words, const System *system, TypePairs *pairs) {
    TRY(words_type_range(words, system, ATOM_TYPES, &pairs->first_i, &pairs->last_i));
    TRY(words_type_range(words, system, ATOM_TYPES, &pairs->first_j, &pairs->last_j));
    if (pairs->first_i <= pairs->last_j)
        return true;
    if (pairs->first_i != pairs->last_i || pairs->first_j != pairs->last_j)
        return FAIL("these ranges hold no pair of types i <= j; give the lower types first");
    *pairs = (TypePairs){pairs->first_j, pairs->last_j, pairs->first_i, pairs->last_i};
    return true;
}

bool pair_set_coefficients(Pair *pair, const PairContext *context, Words *words) {
    Words given = *words;
    return pair->family->set_coefficients(pair, context, words) &&
           record(pair, "pair_coeff", given, 2, context->system);
}

/* LAMMPS tabulates the real-space Ewald term. Here it is always a polynomial, and more accurate. */
static bool skip_table_setting(Words *words, void *unused) {
    (void)unused;
    double setting = 0;
    return words_non_negative(words, "the table setting", &setting);
}

static bool read_mix_rule(Words *words, void *settings) {
    static const char *const rules[] = {"geometric", "arithmetic", "sixthpower", NULL};
    Pair *pair = settings;
    int rule = 0;
    TRY(words_choice(words, "mix", rules, &rule));
    pair->mix = (MixRule)rule;
    pair->has_mix_rule = true;
    return true;
}

static bool read_special(Words *words, void *settings) {
    static const char *const parts[] = {"lj", "coul", "lj/coul", NULL};
    enum { LJ, COUL };
    Pair *pair = settings;
    int part = 0;
    double factors[SPECIAL_LEVELS];
    if (!pair->is_member)
        return FAIL("'special' is for a sub-style of a hybrid; use special_bonds");
    TRY(words_choice(words, "kind of special factor", parts, &part));
    TRY(special_factors_read(words, factors));
    if (part != COUL)
        memcpy(pair->special.lj, factors, sizeof factors);
    if (part != LJ)
        memcpy(pair->special.coul, factors, sizeof factors);
    pair->has_special_lj |= part != COUL;
    pair->has_special_coul |= part != LJ;
    return true;
}

bool pair_modify(Pair *pair, Words *words) {
    static const Field keywords[] = {
        {"mix", FIELD_CUSTOM, .parse = read_mix_rule},
        {"shift", FIELD_FLAG, AT(Pair, shift)},
        {"tail", FIELD_FLAG, AT(Pair, tail)},
        {"special", FIELD_CUSTOM, .parse = read_special},
        {"compute", FIELD_CUSTOM, AT(Pair, is_off), .parse = field_read_opposite},
        {"compute/tally", FIELD_CUSTOM, .parse = field_skip_flag},
        {"neigh/trim", FIELD_CUSTOM, .parse = field_skip_flag},
        {"nofdotr", FIELD_SWITCH, AT(Pair, hint)},
        {"table", FIELD_CUSTOM, .parse = skip_table_setting},
        {"tabinner", FIELD_CUSTOM, .parse = skip_table_setting},
    };
    Words given = *words;
    TRY(pair->family->modify ? pair->family->modify(pair, words)
                             : fields_read_keywords(words, "pair_modify keyword", keywords,
                                                    COUNT_OF(keywords), pair));
    return record(pair, "pair_modify", given, 0, NULL);
}

void pair_free(Pair *pair) {
    if (!pair)
        return;
    if (pair->family->release)
        pair->family->release(pair);
    free(pair->history.chars);
    free(pair);
}

const char *pair_style_listed(int number) {
    return number < COUNT_OF(styles) ? styles[number].name : NULL;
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

bool pair_is_style_name(const char *name) {
    for (int row = 0; row < COUNT_OF(styles); row++)
        if (strcmp(styles[row].name, name) == 0)
            return true;
    return false;
}

bool pair_lacks(int type_i, int type_j, const char *remark) {
    return FAIL("no pair coefficients for types %d and %d%s; give them with 'pair_coeff %d %d ...'",
                type_i, type_j, remark, type_i, type_j);
}

bool pair_needs_kspace(const Pair *pair) {
    return pair->needs_kspace;
}

bool pair_follows_splitting(const Pair *pair, int type_i, int type_j) {
    if (pair->family == &hybrid_family)
        return hybrid_follows_splitting(pair, type_i, type_j);
    return pair->needs_kspace && !pair->is_off && pair->family != &table_family;
}

double pair_coulomb_cutoff(const Pair *pair) {
    return pair->coulomb_cutoff;
}

bool pair_has_charmm_constant(const Pair *pair) {
    return pair && pair->has_charmm_constant;
}

bool pair_one_four(const Pair *pair, int type_i, int type_j, OneFour *one_four) {
    if (!pair || !pair->family->one_four)
        return FAIL(LACKS_ONE_FOUR);
    return pair->family->one_four(pair, type_i, type_j, one_four);
}

int pair_energy_term_count(const Pair *pair) {
    return pair->family->energy_term_count;
}

bool pair_reads_data_files(const Pair *pair) {
    return pair->family->reads_data_files || pair->family->print_coefficients;
}

bool pair_has_printable_coefficients(const Pair *pair) {
    bool is_bare = pair_has_style(pair, "coul/long") || pair_has_style(pair, "coul/dsf") ||
                   pair_has_style(pair, "tip4p/long");
    return pair->family->print_coefficients && !is_bare;
}

bool pair_print_coefficients(const Pair *pair, int type_i, int type_j, bool with_cutoffs,
                             FILE *file) {
    return pair->family->print_coefficients(pair, type_i, type_j, with_cutoffs, file);
}

bool pair_check(const Pair *pair, const PairRun *run, PairNeeds *needs) {
    *needs = (PairNeeds){0};
    if (pair->is_off && pair->tail)
        return FAIL("duomd lacks 'pair_modify compute no' together with 'tail yes'");
    if (pair->is_off && run->qeq && pair->family == &reaxff_family)
        return FAIL("duomd equilibrates no charges under 'pair_modify compute no'");
    return pair->family->check(pair, run, needs);
}

bool pair_add_terms(const Pair *pair, const PairRun *run, ForceTerms *terms) {
    if (pair->is_off)
        return zero_family.add_terms(pair, run, terms);
    if (pair->family->add_terms)
        return pair->family->add_terms(pair, run, terms);
    PairModel model;
    pair->family->make_model(pair, run, &model);
    model_add_terms(&model, run, terms);
    model_release(&model);
    return true;
}

/* What a family of pair styles provides. The pairwise styles are one family, and tables, EAM,
 * ReaxFF and hybrids are others. */
#pragma once

#define PAIR_SETUP
#include "pair/model.h"

/* Each method does what the function of its name in pair.h or term.h says. */
typedef struct {
    size_t size; /* of the family's struct, which starts as zeros */
    /* Takes the words after the style's name. It is called again if the style is named again. */
    bool (*set_style)(Pair *pair, const PairContext *context, Words *words);
    bool (*set_coefficients)(Pair *pair, const PairContext *context, Words *words);
    /* NULL if the coefficients have no place in a data file. */
    bool (*print_coefficients)(const Pair *pair, int type_i, int type_j, bool with_cutoffs,
                               FILE *file);
    bool (*modify)(Pair *pair, Words *words); /* NULL for the usual keywords */
    bool (*check)(const Pair *pair, const PairRun *run, PairNeeds *needs);
    /* A family has one of these two. The second is for those that the pair loops compute. */
    bool (*add_terms)(const Pair *pair, const PairRun *run, ForceTerms *terms);
    void (*make_model)(const Pair *pair, const PairRun *run, PairModel *model);
    /* NULL if the family has no such parameters. */
    bool (*one_four)(const Pair *pair, int type_i, int type_j, OneFour *one_four);
    void (*release)(Pair *pair); /* frees what the struct owns; may be NULL */
    int energy_term_count;
    bool reads_data_files; /* even if it cannot print its coefficients */
} PairFamily;

/* The sub-styles of a hybrid that serve a pair of types, a bit for each; 0 until they are given. */
typedef unsigned Assignment;
enum { IS_ASSIGNED = 1 << MOST_SUB_STYLES };

/* A family's own struct begins with this one. */
struct Pair {
    const PairFamily *family;
    const char *style_name;
    int style; /* its number within the family */
    MixRule mix;
    bool has_mix_rule; /* whether the script gave one */
    bool shift, tail, hint;
    bool is_off; /* by `pair_modify compute no` */
    bool needs_kspace;
    double coulomb_cutoff; /* of a table, 0 until it has coefficients */
    bool has_charmm_constant;
    Text history; /* see pair_recite() */
    /* In a sub-style of a hybrid. */
    bool is_member;
    const Assignment *assignments; /* the hybrid's */
    int member;                    /* its place there, from 0 */
    bool is_watched;               /* whether a compute wants its energies apart */
    SpecialBonds special;          /* factors of its own, where the next two say so */
    bool has_special_lj, has_special_coul;
};

/* Numbers the pairs of types, from 1, without regard to their order. */
static inline size_t type_pair_index(int type_i, int type_j) {
    size_t low = (size_t)int_min(type_i, type_j), high = (size_t)int_max(type_i, type_j);
    return high * (high - 1) / 2 + low - 1;
}

static inline size_t type_pair_count(int type_count) {
    return type_pair_index(1, type_count + 1);
}

/* Two types for which none is given take the one sub-style that each has with itself. */
static inline Assignment assignment_of(const Assignment *all, int type_i, int type_j) {
    Assignment given = all[type_pair_index(type_i, type_j)];
    Assignment own = all[type_pair_index(type_i, type_i)];
    bool is_single = __builtin_popcount(own) == 2; /* with IS_ASSIGNED */
    return !given && is_single && own == all[type_pair_index(type_j, type_j)] ? own : given;
}

static inline bool pair_serves(const Pair *pair, int type_i, int type_j) {
    return !pair->assignments ||
           (assignment_of(pair->assignments, type_i, type_j) >> pair->member & 1);
}

static inline int sub_style_slot(int member) {
    return SUB_STYLE_ENERGIES + 2 * member;
}

/* Fails for want of coefficients. `remark` is empty, or starts with a comma. */
bool pair_lacks(int type_i, int type_j, const char *remark);

/* The pairs of types that a `pair_coeff` names. */
typedef struct {
    int first_i, last_i, first_j, last_j;
} TypePairs;

bool type_pairs_read(Words *words, const System *system, TypePairs *pairs);

static inline TypePairs all_type_pairs(const System *system) {
    return (TypePairs){1, system->atoms.type_count, 1, system->atoms.type_count};
}

// NOLINTBEGIN(bugprone-macro-parentheses): it declares two names
#define FOR_TYPE_PAIRS(i, j, pairs)                                                                \
    for (int i = (pairs).first_i; i <= (pairs).last_i; i++)                                        \
        for (int j = int_max(i, (pairs).first_j); j <= (pairs).last_j; j++)
// NOLINTEND(bugprone-macro-parentheses)

#define LACKS_ONE_FOUR "the weights of CHARMM dihedrals need one of the lj/charmm pair styles"

extern const PairFamily pairwise_family, tip4p_family, reaxff_family, eam_family, table_family,
    zero_family, hybrid_family;

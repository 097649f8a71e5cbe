/* What a family of pair styles provides. The pairwise styles are one family, and ReaxFF another. */
#pragma once

#define PAIR_SETUP
#include "pair/potential.h"
#include "pair/term.h"

/* Each method does what the function of its name in pair.h or term.h says. */
typedef struct {
    size_t size; /* of the family's struct, which starts as zeros */
    /* Takes the words after the style's name. It is called again if the style is named again. */
    bool (*set_style)(Pair *pair, const PairContext *context, Words *words);
    bool (*set_coefficients)(Pair *pair, const PairContext *context, Words *words);
    /* NULL if the coefficients have no place in a data file. */
    bool (*print_coefficients)(const Pair *pair, int type_i, int type_j, bool with_cutoffs,
                               FILE *file);
    bool (*check)(const Pair *pair, const PairRun *run, PairNeeds *needs);
    bool (*add_terms)(const Pair *pair, const PairRun *run, ForceTerms *terms);
    void (*release)(Pair *pair); /* frees what the struct owns */
    int energy_term_count;
    bool tallies_per_atom;
} PairFamily;

/* A family's own struct begins with this one. */
struct Pair {
    const PairFamily *family;
    const char *style_name;
    int style; /* its number within the family */
    MixRule mix;
    bool shift, tail;
    bool needs_kspace;
    double coulomb_cutoff;
};

extern const PairFamily pairwise_family, reaxff_family;

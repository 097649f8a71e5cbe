/* The script's pair style and its coefficients. */
#pragma once

#include "base/log.h"
#include "base/text.h"
#include "base/words.h"
#include "comm/comm.h"
#include "system/system.h"

#include <stdio.h>

typedef struct Pair Pair;

/* What the pair commands need to read files and to warn. Those that take it are collective. */
typedef struct {
    System *system;
    const Comm *comm;
    Log *log;
} PairContext;

/* Takes the words of `pair_style`, with the style's name first. *pair is NULL or the style so far,
 * and is replaced; as in LAMMPS, naming the same style again keeps its coefficients, and `none`
 * leaves NULL. */
bool pair_set_style(Pair **pair, const PairContext *context, Words *words);
/* Takes the words of `pair_coeff`, with the two type ranges first. */
bool pair_set_coefficients(Pair *pair, const PairContext *context, Words *words);
/* Takes the words of `pair_modify`. */
bool pair_modify(Pair *pair, Words *words);
void pair_free(Pair *pair);

bool pair_is_style_name(const char *name);
/* Appends the commands that would make this style again: one a line, with tabs between the words.
 * `pair` may be NULL. */
void pair_recite(const Pair *pair, Text *commands);

/* The name of every style, by a number from 0; NULL after the last. */
const char *pair_style_listed(int number);
const char *pair_style_name(const Pair *pair);
/* Whether `name` is a name of the style. `pair` may be NULL. */
bool pair_has_style(const Pair *pair, const char *name);
/* Whether the style leaves the long-range Coulomb sum to a kspace style. */
bool pair_needs_kspace(const Pair *pair);
/* Whether two types, from 1, get the real-space term of whatever splitting kspace chooses. */
bool pair_follows_splitting(const Pair *pair, int type_i, int type_j);
double pair_coulomb_cutoff(const Pair *pair);
/* Whether the style wants System.has_charmm_constant. `pair` may be NULL. */
bool pair_has_charmm_constant(const Pair *pair);
/* The style of that name, or the first such sub-style of a hybrid, or NULL. `pair` may be NULL. */
const Pair *pair_find(const Pair *pair, const char *name);
/* Takes the name of the style, or of a sub-style with its number if it is repeated. Gives that, and
 * the slot of the tally with its van der Waals energy, which the Coulomb energy follows. A
 * sub-style fills them from the next run on. `pair` may be NULL. */
bool pair_watch(Pair *pair, Words *words, const Pair **watched, int *slot);
/* Fails unless the style of that name still fills that slot. `pair` may be NULL. */
bool pair_is_watched(const Pair *pair, const char *name, int slot);
/* How many of the tally's PAIR_TERMS the style fills. */
int pair_energy_term_count(const Pair *pair);

/* What a CHARMM dihedral needs for the pair at its ends, in the script's units. */
typedef struct {
    double epsilon, sigma;           /* of the 1-4 Lennard-Jones term, as given or mixed */
    double inner_cutoff, vdw_cutoff; /* between which the style switches that term off */
    double coulomb_cutoff;
} OneFour;

/* For two types, from 1. Fails unless the style, or a sub-style, is one of the lj/charmm styles and
 * has their coefficients. `pair` may be NULL. During a run, system_coulomb_constant() is CHARMM's
 * own if the style is lj/charmmfsw. */
bool pair_one_four(const Pair *pair, int type_i, int type_j, OneFour *one_four);

bool pair_reads_data_files(const Pair *pair);
/* False for a style that takes its coefficients from a file, or has none. */
bool pair_has_printable_coefficients(const Pair *pair);
/* Prints the coefficients of a pair of types as `pair_coeff` takes them, each after a space, mixed
 * if they were not given. Prints nothing and fails if they are neither given nor can be mixed. With
 * no `file` it only checks. */
bool pair_print_coefficients(const Pair *pair, int type_i, int type_j, bool with_cutoffs,
                             FILE *file);

/* The script's pair style and its coefficients. */
#pragma once

#include "base/words.h"

#include <stdio.h>

typedef struct Pair Pair;

/* Takes the words of `pair_style`, with the style's name first. *pair is NULL or the style so far,
 * and is replaced; as in LAMMPS, naming the same style again keeps its coefficients, and `none`
 * leaves NULL. */
bool pair_set_style(Pair **pair, Words *words);
/* Takes the words of `pair_coeff`, with the two type ranges first. */
bool pair_set_coefficients(Pair *pair, int type_count, Words *words);
/* Takes the words of `pair_modify`. */
bool pair_modify(Pair *pair, Words *words);
void pair_free(Pair *pair);

const char *pair_style_name(const Pair *pair);
/* Whether the style leaves the long-range Coulomb sum to a kspace style. */
bool pair_needs_kspace(const Pair *pair);
double pair_coulomb_cutoff(const Pair *pair);
/* Prints the coefficients of a pair of types as `pair_coeff` takes them, each after a space, mixed
 * if they were not given. Prints nothing and fails if they are neither given nor can be mixed. With
 * no `file` it only checks. */
bool pair_print_coefficients(const Pair *pair, int type_i, int type_j, bool with_cutoffs,
                             FILE *file);

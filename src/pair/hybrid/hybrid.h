/* `pair_style hybrid` and `hybrid/overlay`, which share the pairs of types out among sub-styles. */
#pragma once

#include "pair/family.h"

enum { HYBRID_EXCLUSIVE, HYBRID_OVERLAY }; /* the family's styles */

typedef struct {
    Pair base;
    Pair *members[MOST_SUB_STYLES];
    int count;
    Assignment *assignments; /* by type_pair_index(); NULL before the first `pair_coeff` */
} Hybrid;

/* 0 for any other style, and for NULL. */
static inline int hybrid_member_count(const Pair *pair) {
    return pair && pair->family == &hybrid_family ? ((const Hybrid *)pair)->count : 0;
}

bool hybrid_check(const Pair *pair, const PairRun *run, PairNeeds *needs);
bool hybrid_follows_splitting(const Pair *pair, int type_i, int type_j);
bool hybrid_add_terms(const Pair *pair, const PairRun *run, ForceTerms *terms);

/* Takes the name of a sub-style, and its number if there are several of that name. */
bool hybrid_read_member(const Hybrid *hybrid, Words *words, int *member);

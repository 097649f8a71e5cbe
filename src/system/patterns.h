/* Turning lists of bonds, angles, dihedrals and impropers into the patterns of their atoms. */
#pragma once

#include "system/topology.h"

enum {
    MOST_LISTED_TERMS = 500000000, /* of one kind, on one rank */
    MOST_PER_ATOM = 4096           /* of its held terms, of its bonds, and of its specials */
};

typedef struct {
    int type;
    int atom[MOST_TERM_ATOMS]; /* distinct indices */
} ListedTerm;

/* All zero is empty. */
typedef struct {
    ListedTerm *at[TERM_KINDS];
    int count[TERM_KINDS];
} TermLists;

void term_lists_add(TermLists *lists, int kind, ListedTerm term);
void term_lists_release(TermLists *lists);

/* Sets pattern[i] for each of `count` atoms, and adds to the topology the patterns that it lacks.
 * Terms may name further atoms, whose ids follow. Not collective. */
bool patterns_assign(Topology *topology, const TermLists *lists, const int64_t *id, int count,
                     int *pattern);
/* Leaves only the empty pattern. */
void patterns_clear(Topology *topology);

/* The items of a rank's list of bonded terms, which has the bonds first and the impropers last.
 *
 * A term has one slot for each of its atoms, where it leaves that atom's force. Each atom then sums
 * its own slots, so no add is atomic, and the order of a sum is repeatable. */
#pragma once

#include "system/topology.h"

typedef struct {
    int type;
    int atom[MOST_TERM_ATOMS];
} ListedTerm;

typedef struct {
    int64_t of[2];
} BondIds;

/* Where each kind begins. The last item is the total. */
typedef struct {
    int first_term[TERM_KINDS + 1], first_slot[TERM_KINDS + 1];
} ListLayout;

PHYSICS int listed_count(const ListLayout *layout, int kind) {
    return layout->first_term[kind + 1] - layout->first_term[kind];
}

/* `term` counts from the kind's first. */
PHYSICS int first_slot_of(const ListLayout *layout, int kind, int term) {
    return layout->first_slot[kind] + term * term_atom_count(kind);
}

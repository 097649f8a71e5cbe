/* A rank's list of bonded terms (bonded/listed_term.h), made on the atoms' side at each rebuild. It
 * leaves out the terms that a constraint holds, and those whose type has no forces. */
#pragma once

#include "bonded/listed_term.h"
#include "comm/locator.h"

typedef struct {
    /* Set by the owner. */
    Array *rows[TERM_KINDS]; /* TypeRow; NULL leaves the kind out */
    Array *ties;             /* may be NULL */
    bool keeps_bond_ids;

    ListLayout layout;
    Array terms;    /* ListedTerm */
    Array bond_ids; /* BondIds, by term; they stay true when the atoms are reordered */
    /* The slots of atom or ghost i are atom_slots[atom_starts[i]] up to atom_starts[i + 1]. */
    Array atom_starts, atom_slots;
    Array term_starts, slot_atoms, scratch; /* private */
} TermList;

void term_list_init(TermList *list);
void term_list_release(TermList *list);
/* atoms.force must have its size. It fails on this rank alone. */
bool term_list_build(TermList *list, Locator *locator);

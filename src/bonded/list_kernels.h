/* Listing the terms that a rank's atoms hold, with their atoms as local indices. */
#pragma once

#include "accel/kernel.h"
#include "bonded/listed_term.h"
#include "bonded/styles.h"
#include "bonded/ties.h"
#include "comm/locator.h"

typedef struct {
    TopologyView topology;
    const TypeRow *rows[TERM_KINDS]; /* NULL for a kind that is left out */
    const Ties *ties;                /* may be NULL */
    /* For each kind that has rows, one for each atom: how many terms it lists, and after a scan,
     * where they begin. */
    int *starts;
    int atom_count;
    /* The rest is for list_terms. */
    LocatorView locator;
    ListLayout layout;
    ListedTerm *terms;
    uint32_t *slot_atoms;
    BondIds *bond_ids; /* may be NULL */
} ListTermsArgs;

PHYSICS bool is_constrained(const Ties *ties, int kind, const Term *term) {
    if (kind == BONDS)
        return ties_include(ties, term->offset[1]);
    return kind == ANGLES && ties->holds_angle && ties_include(ties, term->offset[0]) &&
           ties_include(ties, term->offset[2]);
}

PHYSICS bool is_listed(const ListTermsArgs *a, int atom, int kind, const Term *term) {
    return a->rows[kind][term->type].form != NO_FORM &&
           !(a->ties && is_constrained(&a->ties[atom], kind, term));
}

PHYSICS void count_terms(const ListTermsArgs *a, int i, double *totals) {
    int *count = a->starts + i;
    UNROLL(4)
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        if (!a->rows[kind])
            continue;
        Slice held = pattern_of(&a->topology, i)->terms[kind];
        int listed = 0;
        for (int t = held.first; t < held.first + held.count; t++)
            listed += is_listed(a, i, kind, &a->topology.terms[t]);
        totals[kind] += listed;
        *count = listed;
        count += a->atom_count;
    }
}
SUM_KERNEL(count_terms, ListTermsArgs, TERM_KINDS)

PHYSICS void list_term(const ListTermsArgs *a, int holder, int kind, const Term *term, int index) {
    int64_t id = a->topology.id[holder];
    int slot = first_slot_of(&a->layout, kind, index - a->layout.first_term[kind]);
    a->terms[index].type = term->type;
    for (int k = 0; k < term_atom_count(kind); k++) {
        int atom = k == term_holder(kind) ? holder : locate(&a->locator, id + term->offset[k]);
        a->terms[index].atom[k] = atom;
        a->slot_atoms[slot + k] = (uint32_t)atom;
        if (kind == BONDS && a->bond_ids)
            a->bond_ids[index].of[k] = id + term->offset[k];
    }
}

PHYSICS void list_terms(const ListTermsArgs *a, int i) {
    const int *start = a->starts + i;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        if (!a->rows[kind])
            continue;
        Slice held = pattern_of(&a->topology, i)->terms[kind];
        for (int t = held.first, index = *start; t < held.first + held.count; t++)
            if (is_listed(a, i, kind, &a->topology.terms[t]))
                list_term(a, i, kind, &a->topology.terms[t], index++);
        start += a->atom_count;
    }
}
KERNEL(list_terms, ListTermsArgs)

/* A copy, on the host, of the bonds that the bonded term found in its latest evaluation. */
#pragma once

#include "system/force_term.h"

typedef struct {
    int64_t id;
    int index; /* among this rank's atoms and ghosts */
    double order;
} BondPartner;

/* Owned atom i has partners[first[i]] up to partners[first[i + 1]], in rising order of index. Each
 * periodic image of an atom is a partner of its own. */
typedef struct {
    int atom_count;
    int *first;
    BondPartner *partners;
    double *total_order; /* by atom, over all its bonds, listed or not */
    double *lone_pairs;  /* by atom */
} BondTable;

/* Lists the bonds whose order is above `least_order`. `bonded` is from reax_bonded_term_new, and
 * has been evaluated since the latest rebuild. Not collective. */
BondTable reax_bond_table(ForceTerm *bonded, double least_order);
void bond_table_release(BondTable *table);

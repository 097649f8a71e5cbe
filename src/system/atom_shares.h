/* Each atom's share of the potential energy and of the virial, kept apart for each part of the
 * force field, on the steps that ask for it. */
#pragma once

#include "system/atoms.h"

/* The four bonded parts are in the order of TermKind. */
typedef enum {
    PART_PAIR,
    PART_BOND,
    PART_ANGLE,
    PART_DIHEDRAL,
    PART_IMPROPER,
    PART_KSPACE,
    PART_FIX,
    FORCE_PART_COUNT
} ForcePart;

typedef struct AtomShares {
    bool are_wanted; /* on the step being taken */
    int atom_count;  /* owned, when they were last wanted */
    bool is_open[FORCE_PART_COUNT];
    /* One double, and TENSOR_SIZE doubles, for each atom and ghost. Only open parts have any. */
    Array energy[FORCE_PART_COUNT], virial[FORCE_PART_COUNT];
} AtomShares;

void atom_shares_init(AtomShares *shares);
void atom_shares_release(AtomShares *shares);

/* Before each evaluation of the forces. If they are wanted, it closes every part. */
void atom_shares_begin(AtomShares *shares, const Atoms *atoms, bool are_wanted);
/* Fills a part with zeros, unless it is open already. */
void atom_shares_open(AtomShares *shares, ForcePart part, const Atoms *atoms, Side side);

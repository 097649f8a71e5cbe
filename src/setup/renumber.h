/* New IDs for atoms and molecules, and new image flags. Every function is collective. */
#pragma once

#include "comm/comm.h"
#include "system/system.h"

/* The roll is that of setup/roll.h. */
typedef enum { ORDER_OF_ROLL, ORDER_OF_IDS, ORDER_IN_SPACE } Ordering;

/* Numbers the atoms from 1 without gaps. */
bool renumber_atoms(System *system, const Comm *comm, Ordering ordering);

/* From here on, a molecule is a set of the group's atoms that bonds within the group connect. */
typedef struct {
    bool compresses;     /* if not, a molecule's ID is the lowest ID of its atoms */
    bool counts_singles; /* if not, an atom without bonds gets 0 */
    int64_t offset;      /* of compressed IDs; -1 for the largest outside the group */
} MoleculeNumbering;

/* Sets *count to the number of molecules. */
bool renumber_molecules(System *system, const Comm *comm, GroupMask group, MoleculeNumbering how,
                        int64_t *count);
/* Shifts the image flags of each molecule so that their range is centred on 0. */
bool renumber_images(System *system, const Comm *comm, GroupMask group);

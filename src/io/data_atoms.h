/* The sections of a data file that list atoms, velocities and terms. Every rank sees every row and
 * keeps the atoms whose ids are dealt to it, so a velocity finds its atom, and a repeated id its
 * twin, locally. For a term to find all of its atoms, rank 0 is dealt all of a molecular system. */
#pragma once

#include "io/data_rows.h"
#include "system/patterns.h"
#include "system/system.h"

/* What is added to each atom of a file. */
typedef struct {
    int64_t id, molecule;
    vec3 position;
    GroupMask groups;
} DataOffsets;

/* All zero but for `system` and `comm`, it holds no atoms. */
typedef struct {
    System *system; /* with its box and its number of types */
    const Comm *comm;
    DataOffsets offsets;
    bool dropped_image_flags; /* along an axis that is not periodic */
    /* The rest is private. */
    struct DataAtom *atoms;
    int count, column_count;
    int *slots; /* a hash table of 1 + an atom's index, or 0; twice as long as `atoms` */
    int slot_bits;
    TermLists terms;
} DataAtoms;

bool data_atoms_read_atom(DataAtoms *read, DataRows *rows);
bool data_atoms_read_velocity(DataAtoms *read, DataRows *rows);
bool data_atoms_read_term(DataAtoms *read, DataRows *rows, int kind);
/* Adds what was read to the system. Collective. */
bool data_atoms_commit(const DataAtoms *read);
void data_atoms_release(DataAtoms *read);

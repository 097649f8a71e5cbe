/* The sections of a data file that list atoms, velocities and terms. Every rank sees every row and
 * takes the atoms whose ids it is the keeper of, so a velocity finds its atom, and a repeated id
 * its twin, locally. It lists the terms that those atoms hold. */
#pragma once

#include "base/matrix3.h"
#include "io/data_rows.h"
#include "setup/bonding.h"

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
    bool is_turned; /* whether the file's vectors need `turn`, about the box's origin */
    matrix3 turn;
    bool dropped_image_flags; /* along an axis that is not periodic */
    /* The rest is private. */
    Bonding bonding;        /* by the ids that atoms will have, with the offset */
    struct DataAtom *atoms; /* by owned atom of the roster */
    int column_count;
} DataAtoms;

bool data_atoms_read_atom(DataAtoms *read, DataRows *rows);
bool data_atoms_read_velocity(DataAtoms *read, DataRows *rows);
bool data_atoms_read_term(DataAtoms *read, DataRows *rows, int kind);
/* Adds what was read to the system. Collective. */
bool data_atoms_commit(DataAtoms *read);
void data_atoms_release(DataAtoms *read);

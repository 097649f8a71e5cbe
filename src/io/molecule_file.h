/* LAMMPS molecule files. */
#pragma once

#include "setup/molecule.h"

typedef struct {
    int offset[TYPE_KINDS]; /* added to types that are given as numbers */
    double scale;           /* of the coordinates */
} MoleculeOptions;

/* Fills `molecule`, which is all zero. Labels are those of the system. Collective. */
bool molecule_file_read(Molecule *molecule, const System *system, const Comm *comm,
                        const char *path, MoleculeOptions options);

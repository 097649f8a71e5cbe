/* LAMMPS data files. Both functions are collective, and fail on all ranks together. */
#pragma once

#include "md/simulation.h"

typedef struct {
    bool skips_coefficients;
    int extra_atom_types;
} ReadDataOptions;

typedef struct {
    bool skips_coefficients;
    bool lists_all_pairs; /* PairIJ Coeffs instead of Pair Coeffs */
} WriteDataOptions;

/* Makes the box and the atoms of a system that has none. */
bool data_file_read(Simulation *simulation, const char *path, ReadDataOptions options);
/* A `*` in the name stands for the step. */
bool data_file_write(Simulation *simulation, const char *name, WriteDataOptions options);

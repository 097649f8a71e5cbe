/* LAMMPS data files. Both functions are collective, and fail on all ranks together. */
#pragma once

#include "md/simulation.h"

typedef struct {
    bool skips_coefficients;
    int extra_types[TYPE_KINDS];
} ReadDataOptions;

typedef struct {
    bool skips_coefficients;
    bool lists_all_pairs; /* PairIJ Coeffs instead of Pair Coeffs */
    bool skips_labels;
    int uses_labels; /* 1: atoms and terms name their types by label, where all types have one */
} WriteDataOptions;

/* What a file held that the system does not show. */
typedef struct {
    bool has_velocities;
} DataContents;

/* Makes the box and the atoms of a system that has none. Shrink-wrapped faces stay as given. */
bool data_file_read(Simulation *simulation, const char *path, ReadDataOptions options,
                    DataContents *contents);
/* A `*` in the name stands for the step. */
bool data_file_write(Simulation *simulation, const char *name, WriteDataOptions options);

/* LAMMPS data files. Both functions are collective, and fail on all ranks together. */
#pragma once

#include "io/data_atoms.h"
#include "md/simulation.h"

typedef struct {
    bool skips_coefficients;
    bool stops_after_header; /* which leaves a box with its types, and no atoms */
    int extra_types[TYPE_KINDS];
    int type_offsets[TYPE_KINDS];
    DataOffsets offsets;
} ReadDataOptions;

typedef struct {
    bool skips_coefficients;
    bool lists_all_pairs; /* PairIJ Coeffs instead of Pair Coeffs */
    bool skips_labels;
    int uses_labels; /* 1: atoms and terms name their types by label, where all types have one */
} WriteDataOptions;

/* What a file held. */
typedef struct {
    int64_t count[TYPE_KINDS]; /* of the terms by kind, and of the atoms */
    bool has_velocities;
} DataContents;

/* Makes the box and the atoms of a system that has none, or adds atoms and widens the box to hold
 * the file's. Shrink-wrapped faces stay as given. */
bool data_file_read(Simulation *simulation, const char *path, ReadDataOptions options,
                    DataContents *contents);
/* A `*` in the name stands for the step. */
bool data_file_write(Simulation *simulation, const char *name, WriteDataOptions options);

/* The header of a data file or a molecule file: the counts and the box. */
#pragma once

#include "io/data_rows.h"
#include "system/system.h"

/* Both counts are by TermKind, with those of atoms at ATOM_TYPES. */
typedef struct {
    int64_t count[TYPE_KINDS], type_count[TYPE_KINDS];
    Box box;
    bool of_molecule; /* set beforehand for a molecule file, whose header has other rows */
} DataHeader;

/* Takes the current row into the header, or fails. The box's dimension is already set. */
bool data_header_read_row(DataHeader *header, DataRows *rows, const System *system, int rank_count);

/* The header of a data file: the counts and the box. */
#pragma once

#include "io/data_rows.h"
#include "system/box.h"

typedef struct {
    int64_t atom_count;
    int type_count;
    Box box;
} DataHeader;

/* Takes the current row into the header, or fails. The box's dimension is already set. */
bool data_header_read_row(DataHeader *header, DataRows *rows, int rank_count);
/* Whether the current row is one that a header may have. */
bool data_header_has_row(const DataRows *rows);

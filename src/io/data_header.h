/* The header of a data file or a molecule file: the counts and the box. */
#pragma once

#include "base/matrix3.h"
#include "io/data_rows.h"
#include "system/system.h"

/* Both counts are by TermKind, with those of atoms at ATOM_TYPES. */
typedef struct {
    int64_t count[TYPE_KINDS], type_count[TYPE_KINDS];
    Box box;
    bool has_bounds, has_edges; /* the two ways to give the box */
    matrix3 edges;              /* a row each, in any orientation */
    vec3 origin;
    int64_t fragment_count; /* of a molecule */
    bool of_molecule;       /* set beforehand for a molecule file, whose header has other rows */
} DataHeader;

/* Takes the current row into the header, or fails. The box's dimension is already set. */
bool data_header_read_row(DataHeader *header, DataRows *rows, const System *system, int rank_count);
/* For a header with edges: sets its box, which is turned about its origin so that the first edge
 * lies along x and the second in the xy plane. `turn` does that to a vector. */
bool data_header_align_box(DataHeader *header, matrix3 *turn);

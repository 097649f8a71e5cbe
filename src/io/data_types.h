/* The types of a data file as types of the system. They differ by an offset, or, in a file that is
 * added, as its labels say. */
#pragma once

#include "system/system.h"

typedef struct {
    System *system;
    const int64_t *count; /* of the file's types, by kind */
    const int *offset;    /* by kind */
    bool adds;
    /* The rest is private, and starts as zero. */
    int *labelled[TYPE_KINDS]; /* by the file's type: the system's type with its label, or 0 */
    char text[3][sizeof "-9223372036854775808"];
} DataTypes;

/* If one of the first three words of a row is the number of a type, puts the system's in its place.
 */
bool data_types_translate(DataTypes *types, int kind, Words *row, int column);
/* Takes a type and its label. In an added file, a label that is new goes to the first type that has
 * none. */
bool data_types_read_label(DataTypes *types, int kind, Words *row);
void data_types_release(DataTypes *types);

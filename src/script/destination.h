/* The keywords `file` and `append` of the commands that print. */
#pragma once

#include "base/fields.h"

typedef struct {
    const char *path; /* borrowed from the words; NULL for no file */
    bool append;
} Destination;

bool destination_read_file(Words *words, void *destination);
bool destination_read_append(Words *words, void *destination);

/* Two rows of a Field table. */
#define DESTINATION_FIELDS(Type, member)                                                           \
    {"file", FIELD_CUSTOM, AT(Type, member), .parse = destination_read_file}, {                    \
        "append", FIELD_CUSTOM, AT(Type, member), .parse = destination_read_append                 \
    }

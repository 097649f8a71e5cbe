/* The file of a variable of style file or atomfile. Rank 0 reads it, as far as it is asked to, and
 * every rank holds the current value. Comments and blank lines are skipped. */
#pragma once

#include "base/lines.h"
#include "md/simulation.h"
#include "script/variables/terms_kernels.h"

typedef struct {
    bool per_atom;
    char *text;    /* the current line */
    Array by_atom; /* or the current set: AtomValue, in the order of their ids */
    Lines lines;   /* private */
} ValueFile;

/* Also reads the first value. *file is the caller's to close even after a failure. Collective. */
bool value_file_open(const char *path, bool per_atom, Simulation *simulation, ValueFile **file);
/* Collective. */
bool value_file_advance(ValueFile *file, Simulation *simulation, bool *exhausted);
/* `file` may be NULL. */
void value_file_close(ValueFile *file);
/* A load makes *file anew. One that has gone counts as having ended, with a warning. */
void value_file_carry(ValueFile **file, Carrier *carrier);

/* A file of parameters, as rows of words. Rank 0 reads it and all ranks get its text, so they parse
 * it alike and fail together. */
#pragma once

#include "base/words.h"
#include "pair/pair.h"

typedef struct {
    char *path;          /* where it was found */
    int line;            /* of the current row, from 1; at the end, of the last */
    Words words;         /* of the current row; none at the end */
    double energy_scale; /* from the file's unit to the system's */
    /* The rest is private. */
    const char *comment_marks;
    char *text, *rest;
} PotentialFile;

/* Seeks `name` in the working folder, then in the folders of LAMMPS_POTENTIALS, then among Debian's
 * potentials. Fails if the first line has a `UNITS:` tag for other units than the system's. `what`
 * is as in "control file". Any of `comment_marks` ends a row. After a failure there is nothing to
 * close. Collective. */
bool potential_file_open(PotentialFile *file, const PairContext *context, const char *what,
                         const char *name, const char *comment_marks);
/* The same for tabulated functions, which may be in real units for metal ones or the reverse. The
 * caller applies `energy_scale`. */
bool potential_file_open_table(PotentialFile *file, const PairContext *context, const char *what,
                               const char *name);
/* Returns `ok`. If that is false, puts the path and the line before the message. */
bool potential_file_close(PotentialFile *file, bool ok);

/* Move to the next line, or to the next that has words. They return false at the end. */
bool potential_file_next_line(PotentialFile *file);
bool potential_file_next_row(PotentialFile *file);

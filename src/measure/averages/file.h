/* The text file of an average: a few title lines, and then a section for each output. Only rank 0
 * writes; elsewhere, and without a path, printing does nothing. */
#pragma once

#include "base/words.h"
#include "comm/carrier.h"
#include "measure/format.h"

#include <stdio.h>

enum { TITLE_COUNT = 3 };

typedef struct {
    char *path; /* NULL if there is no file */
    bool append;
    bool overwrite;            /* each section takes the place of the one before */
    char *titles[TITLE_COUNT]; /* NULL leaves a line out */
    Format format;
    /* The rest is private. */
    FILE *stream;
    long titles_end;
    int fault; /* errno of the first write that failed */
} AverageFile;

/* For Fields, which are at a file, a file, and a Format. */
bool average_file_read_path(Words *words, void *file);
bool average_file_read_append(Words *words, void *file);
bool average_file_read_format(Words *words, void *format);

/* Takes over `title` as that line, unless the script has given one. */
void average_file_suggest(AverageFile *file, int line, char *title);
/* Opens the file and writes the titles. Collective. */
bool average_file_open(AverageFile *file, const Comm *comm);
void average_file_carry(AverageFile *file, Carrier *carrier);
void average_file_release(AverageFile *file);

/* Returns whether this rank writes. */
bool average_file_begin_section(AverageFile *file);
void average_file_printf(AverageFile *file, const char *format, ...) PRINTF_LIKE(2);
/* Prints values in the script's format, or by default as " %g", and ends the line. */
void average_file_print_row(AverageFile *file, const double *values, int count);
/* Prints `before`, the fewest digits that read back as the value, and `after`. */
void average_file_print_exact(AverageFile *file, const char *before, double value,
                              const char *after);
/* Flushes, and fails if anything was lost. Collective. */
bool average_file_end_section(AverageFile *file, const Comm *comm);

/* A text file that one rank writes. Nothing here is collective. */
#pragma once

#include "io/layout.h"
#include "io/snapshot.h"

/* All zero is a closed file. */
typedef struct {
    FILE *stream;
    char *path;
} TextFile;

/* `ending` is as in ".gz", in either case. */
bool file_name_ends_with(const char *name, const char *ending);
/* Puts the step, padded with zeros to `pad` digits, in the place of a `*`. The caller frees it. */
char *file_name_of_step(const char *name, int64_t step, int pad);
/* The same, with `rank` in place of its %. */
char *file_name_of_rank(const char *name, const char *rank);
/* Fails for a name that asks for what duomd does not write, or whose folder cannot be written to.
 * It touches no file. */
bool file_name_check(const char *name);
/* Fails unless the file, or else its folder, can be written to. */
bool file_name_check_folder(const char *name);

/* As file_name_check, for a file that cannot be compressed. */
bool text_file_check_name(const char *name);
/* The name is completed by file_name_of_step. */
bool text_file_open(TextFile *file, const char *name, int64_t step, int pad, bool append);
/* Fails if anything written so far was lost. */
bool text_file_check(TextFile *file, bool flush);
/* Closes the file if it is open, and fails as text_file_check does. */
bool text_file_close(TextFile *file);
/* Closes it without a check, and leaves the error message alone. */
void text_file_release(TextFile *file);
/* As carry_stream. This one is collective. */
void text_file_carry(TextFile *file, Carrier *carrier);

/* Writes a line for each atom, with the columns of a resolved layout. They show the snapshot's
 * first properties. `elements` is as for format_print. */
void text_file_write_atoms(TextFile *file, const Snapshot *snapshot, const Layout *layout,
                           char *const *elements);

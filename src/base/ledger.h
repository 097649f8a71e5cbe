/* A record of what a job has added to files that it opened for appending, so that the additions can
 * be taken back when it goes on from a checkpoint. Each line is a sign, + for opening or - for
 * closing, the file's length at that time, and its name. Only the rank that writes files uses it.
 */
#pragma once

#include "base/log.h"

/* From now on the record goes to `path`, which is made with its first line. NULL ends that. */
void ledger_keep(const char *path);
/* Notes a stream that has just been opened or is about to be closed, if it appends to a file. */
void ledger_note(FILE *stream, bool is_opening);
/* Cuts each file in a record back to its first length, and removes the record, if there is one. A
 * file to which others have written meanwhile is left as it is, with a warning. */
void ledger_take_back(const char *path, Log *log);

/* The home name (base/home.h) of a stream's file. The caller frees it. */
char *ledger_name_of(FILE *stream);

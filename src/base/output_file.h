/* Every file that a script writes is opened here, so that a rehearsal can leave them all alone. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* As fopen, for writing: NULL and errno on failure. */
FILE *output_file_open(const char *path, bool append);
/* As fclose. */
int output_file_close(FILE *stream);
/* While this is on, output_file_open touches no file, and what is written to its streams is lost.
 */
void output_files_discard(bool discard);
/* For whoever makes or removes files in another way. */
bool output_files_discarded(void);

/* A watcher is told the name of each file that is to be written. NULL ends the watch. */
typedef void OutputWatcher(void *context, const char *name);
void output_files_watch(OutputWatcher *watcher, void *context);
/* Tells the watcher, and returns whether there is one. output_file_open does this itself. */
bool output_file_announce(const char *name);

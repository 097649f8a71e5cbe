/* Every file that a script writes is opened here, so that a rehearsal can leave them all alone. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* As fopen, for writing: NULL and errno on failure. */
FILE *output_file_open(const char *path, bool append);
/* While this is on, output_file_open touches no file, and what is written to its streams is lost.
 */
void output_files_discard(bool discard);
/* For whoever makes or removes files in another way. */
bool output_files_discarded(void);

/* Names of files that outlast `shell cd` and the process. They are relative to the folder in which
 * the program started if they lie within it, so that folder may be moved. */
#pragma once

#include <stdbool.h>

/* Takes the working folder for home. */
void home_remember(void);

/* The caller frees what these return. The first takes a path as fopen would now. */
char *home_name_of(const char *path);
char *home_path_of(const char *name);

/* Makes a folder the working one. On failure, errno says why. */
bool home_enter(const char *name);

/* Restart files, whose format docs/restart.md states. Every function is collective. */
#pragma once

#include "io/restart/memories.h"

bool restart_write(Gauge *gauge, const char *path);
/* The same tables, for a file that holds more. */
bool restart_put(Archive *archive, Gauge *gauge);

/* What a restart file holds for the interpreter to deal with. All zero is empty. */
typedef struct {
    char *force_field; /* owned: commands, one a line, with tabs between their words */
    Memories memories;
} RestartExtras;

/* Gives the file's settings, box, groups and atoms to a simulation that has no box. `extras` is the
 * caller's to release, after a failure too. */
bool restart_read(Simulation *simulation, Groups *groups, const char *path, RestartExtras *extras);

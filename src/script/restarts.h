/* The commands that write and read restart files, and their state. */
#pragma once

#include "io/restart/memories.h"
#include "script/script.h"

typedef struct Restarts Restarts;

Restarts *restarts_new(Script *script);
void restarts_free(Restarts *restarts);

/* Writes the files of the `restart` command. */
Observer *restarts_observer(Restarts *restarts);
/* Those that `read_restart` has left for fixes and computes to claim before the first run. */
Memories *restarts_memories(Restarts *restarts);
void restarts_carry(Restarts *restarts, Carrier *carrier);

/* Runs the commands that a restart file's force field is made of, and cuts up their text. If any
 * fails, the first message stands. */
bool restarts_restore_force_field(Script *script, char *commands);

/* The `shell` command. `cd` and `putenv` act on every rank, and all else on rank 0. As in LAMMPS,
 * an action that fails gives a warning, and the script goes on. */
#pragma once

#include "script/script.h"

/* Collective. */
bool shell_run(Script *script, Words *words);

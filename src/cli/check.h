/* Looking through a script for what would stop it, without running it. Both are collective. */
#pragma once

#include "api/options.h"

/* `duomd check`: lists all findings, and fails if one of them is sure to stop the script. */
bool check_command(Log *log, const Comm *comm, const Options *options);
/* For a script that is about to start: fails if it is sure to stop after a run, and warns of what
 * may stop it. A script that can be read only once is left alone. */
bool check_first(Log *log, const Comm *comm, const Options *options);

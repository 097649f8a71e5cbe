/* `duomd compare`: times a script's first run in each mode, and says which to use. */
#pragma once

#include "api/options.h"

/* Prints to `log`, and writes no file but those that the options name. `backend` may be NULL.
 * Collective; all ranks fail together. */
bool compare_modes(Log *log, const Comm *comm, const Options *options,
                   const DeviceBackend *backend);

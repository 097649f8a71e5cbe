/* The command `duomd probe`. */
#pragma once

#include "base/log.h"
#include "comm/probe.h"

/* argv[0] is the word "probe". Flags and files are checked before anything is measured. Collective.
 */
bool probe_command(int argc, char **argv, Log *log, const Comm *comm, const DeviceBackend *backend);

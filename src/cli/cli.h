/* The duomd program. */
#pragma once

#include "accel/device.h"

/* Runs the command line with the devices of `backend`, which may be NULL, and returns the exit
 * status. It starts and finishes MPI, so a process may call it once. */
int cli_main(int argc, char **argv, const DeviceBackend *backend);

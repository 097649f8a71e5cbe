/* A trace in the Trace Event format, which Perfetto and chrome://tracing open. */
#pragma once

#include "accel/trace.h"
#include "comm/comm.h"

#include <stdio.h>

/* Writes each rank's stopped trace as a process, with a thread for each lane. `stream` is rank 0's.
 * `origin` is the wall_seconds() of this rank that becomes time 0. Collective. */
void trace_file_write(FILE *stream, const Comm *comm, const Trace *trace, double origin);

/* Opening and closing the streams of a Log, which exist on rank 0 alone. All are collective. */
#pragma once

#include "base/log.h"
#include "comm/comm.h"

/* Closes *stream, and opens `path` in its place unless that is "none". `what` is as in "log file".
 */
bool log_file_open(FILE **stream, const Comm *comm, const char *what, const char *path,
                   bool append);
/* Leaves NULL. Fails if something could not be written. Standard output is only flushed. */
bool log_file_close(FILE **stream, const Comm *comm, const char *what);
/* These fail if something could not be written. The second flushes the screen and the log file. */
bool log_file_flush_stream(FILE *stream, const Comm *comm, const char *what);
bool log_file_flush(Log *log, const Comm *comm);
/* Whether log_file_flush is sure to fail. It is cheap, and for this rank alone. */
bool log_file_has_failed(const Log *log);

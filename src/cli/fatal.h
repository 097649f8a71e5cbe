/* Printing the error that ends the program, and ending all ranks when one cannot go on. */
#pragma once

#include "script/script.h"

/* To standard error and the log file. */
void fatal_print(Log *log, const char *message);
/* Installs the handler of error_fatal. Both arguments must last as long as the process works. */
void fatal_install(const Comm *comm, Log *log);
/* Names the script whose place a fatal error is to give; NULL for none. */
void fatal_watch(Script *script);

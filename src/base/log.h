/* The screen and the log file. Both are NULL on every rank but the first, so all ranks may print.
 */
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

typedef struct {
    FILE *screen, *file;
    int64_t warning_count, most_warnings; /* a limit of 0 is none; a negative one allows none */
} Log;

void log_printf(Log *log, const char *format, ...) PRINTF_LIKE(2);
/* Prints one line that begins "WARNING: ", unless there have been too many. */
void log_warn(Log *log, const char *format, ...) PRINTF_LIKE(2);
void log_flush(Log *log);

/* Whether the screen is a terminal that this process has in the foreground. */
bool log_has_terminal(const Log *log);
/* Shows a line on that terminal alone, until it is erased or the screen is next printed to. */
void log_show_status(Log *log, const char *format, ...) PRINTF_LIKE(2);
bool log_shows_status(void);
void log_erase_status(void);

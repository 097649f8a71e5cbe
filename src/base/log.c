#include "base/log.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_TO_END_OF_LINE "\033[K"

/* Where a status line is showing. It is not in the Log, of which there may be several. */
static FILE *status_screen;

static void print_to(FILE *stream, const char *format, va_list arguments) {
    if (!stream)
        return;
    va_list copy;
    va_copy(copy, arguments);
    vfprintf(stream, format, copy);
    va_end(copy);
}

void log_printf(Log *log, const char *format, ...) {
    if (log->screen)
        log_erase_status();
    va_list arguments;
    va_start(arguments, format);
    print_to(log->screen, format, arguments);
    print_to(log->file, format, arguments);
    va_end(arguments);
}

void log_warn(Log *log, const char *format, ...) {
    if (++log->warning_count > log->most_warnings && log->most_warnings != 0)
        return;
    char text[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    log_printf(log, "WARNING: %s\n", text);
}

void log_flush(Log *log) {
    if (log->screen)
        fflush(log->screen);
    if (log->file)
        fflush(log->file);
}

bool log_has_terminal(const Log *log) {
    /* Open MPI gives a rank a terminal of its own even if the output goes on to a file, but the
     * rank is never in the foreground of it. */
    const char *type = getenv("TERM");
    return log->screen && type && strcmp(type, "dumb") != 0 &&
           tcgetpgrp(fileno(log->screen)) == getpgrp();
}

void log_show_status(Log *log, const char *format, ...) {
    char text[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    /* A line that wrapped could not be erased. */
    struct winsize window = {0};
    if (ioctl(fileno(log->screen), TIOCGWINSZ, &window) == 0 && window.ws_col > 0 &&
        length >= window.ws_col)
        length = window.ws_col - 1;
    fprintf(log->screen, "%.*s" ERASE_TO_END_OF_LINE "\r", length, text);
    fflush(log->screen);
    status_screen = log->screen;
}

bool log_shows_status(void) {
    return status_screen;
}

void log_erase_status(void) {
    if (!status_screen)
        return;
    fputs(ERASE_TO_END_OF_LINE, status_screen);
    fflush(status_screen);
    status_screen = NULL;
}

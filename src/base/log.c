#include "base/log.h"

#include <stdarg.h>

static void print_to(FILE *stream, const char *format, va_list arguments) {
    if (!stream)
        return;
    va_list copy;
    va_copy(copy, arguments);
    vfprintf(stream, format, copy);
    va_end(copy);
}

void log_printf(Log *log, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_to(log->screen, format, arguments);
    print_to(log->file, format, arguments);
    va_end(arguments);
}

void log_warn(Log *log, const char *format, ...) {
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

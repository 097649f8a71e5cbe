#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local char message[ERROR_MESSAGE_SIZE];
static void (*fatal_handler)(const char *message);

/* The arguments may point into the message itself, so it is formatted aside first. */
static void format_message(const char *format, va_list arguments) {
    char text[ERROR_MESSAGE_SIZE];
    vsnprintf(text, sizeof text, format, arguments);
    memcpy(message, text, sizeof text);
}

void error_set(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_message(format, arguments);
    va_end(arguments);
}

void error_locate(const char *format, ...) {
    char place[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    error_set("%s: %s", place, message);
}

const char *error_message(void) {
    return message;
}

void error_on_fatal(void (*handler)(const char *message)) {
    fatal_handler = handler;
}

void error_fatal(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_message(format, arguments);
    va_end(arguments);
    if (fatal_handler)
        fatal_handler(message);
    fprintf(stderr, "%s\n", message);
    abort();
}

/* Errors. A function that can fail returns false and leaves a message here, as libc does with
 * errno. A message says what is wrong and what to try; callers put the place in front of it. */
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

enum { ERROR_MESSAGE_SIZE = 1024 };

void error_set(const char *format, ...) PRINTF_LIKE(1);
/* Puts "PLACE: " in front of the message. */
void error_locate(const char *format, ...) PRINTF_LIKE(1);
const char *error_message(void);

/* `return FAIL("no atom type %d", type);` */
#define FAIL(...) (error_set(__VA_ARGS__), false)
/* `if (!parse(row)) return FAIL_AT("%s:%d", path, line);` */
#define FAIL_AT(...) (error_locate(__VA_ARGS__), false)
#define TRY(succeeded)                                                                             \
    do {                                                                                           \
        if (!(succeeded))                                                                          \
            return false;                                                                          \
    } while (0)

/* A rank cannot go on without memory or with a faulted device, not even to tell the other ranks.
 * Those two faults go to a handler, which `main` installs and which must not return. */
void error_on_fatal(void (*handler)(const char *message));
void error_fatal(const char *format, ...) PRINTF_LIKE(1) __attribute__((noreturn));

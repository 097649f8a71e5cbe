/* The printf format of one value. A user's text reaches printf only by way of format_parse. */
#pragma once

#include "base/error.h"
#include "measure/value_kind.h"

#include <stddef.h>

enum {
    LONGEST_FORMAT = 60,
    LONGEST_ELEMENT_NAME = 63,
    LONGEST_VALUE = 512, /* a bound on what a format prints, with the final zero */
};

typedef struct {
    char text[LONGEST_FORMAT + 4]; /* empty if the format is not set */
    ValueKind takes;
    enum { BY_PRINTF, AS_INTEGER, AS_GENERAL, AS_ROUND_TRIP } method;
    int digits; /* significant, for AS_GENERAL */
} Format;

/* Takes the first `length` bytes of `text`, which must hold exactly one conversion. */
bool format_parse(Format *format, const char *text, size_t length);
/* From a text of duomd's own, which is known to be valid. */
Format format_of(const char *text);
/* Prints the fewest digits that read back to the same double. */
Format format_round_trip(void);
/* The length of the start of `line` that belongs to its first conversion: what comes before it, and
 * what follows up to a space or the next conversion. 0 if there is no conversion. */
size_t format_span(const char *line);

/* Whether the format can show values of this kind. */
bool format_suits(const Format *format, ValueKind kind);
/* Prints into `text`, which has LONGEST_VALUE bytes, and returns the length. `elements` are names
 * by atom type, for a format that takes them. */
int format_print(const Format *format, double value, char *const *elements, char *text);

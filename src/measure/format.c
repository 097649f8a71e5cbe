#include "measure/format.h"

#include "base/memory.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_FIELD_NUMBER = 2, /* digits of a width or a precision */
    DEFAULT_DIGITS = 6,       /* of %g */
    MOST_QUICK_DIGITS = 12,
    LOWEST_PLAIN_EXPONENT = -4, /* below it, %g shows an exponent */
};

static const char digit_characters[] = "0123456789";

/* The parts of "%-12.4lf". */
typedef struct {
    const char *start, *modifier, *letter;
    bool is_bounded;
} Conversion;

/* Finds the first conversion in `text`; `start` is NULL if there is none. */
static Conversion find_conversion(const char *text) {
    const char *start = strchr(text, '%');
    while (start && start[1] == '%')
        start = strchr(start + 2, '%');
    if (!start)
        return (Conversion){0};
    const char *width = start + 1 + strspn(start + 1, "-+ #0");
    const char *point = width + strspn(width, digit_characters);
    size_t precision_length = *point == '.' ? strspn(point + 1, digit_characters) : 0;
    const char *modifier = point + (*point == '.') + precision_length;
    return (Conversion){start, modifier, modifier + strspn(modifier, "lL"),
                        point - width <= LONGEST_FIELD_NUMBER &&
                            precision_length <= LONGEST_FIELD_NUMBER};
}

size_t format_span(const char *line) {
    Conversion first = find_conversion(line);
    if (!first.start)
        return 0;
    const char *end = first.letter + (*first.letter != '\0'), *next = find_conversion(end).start;
    if (!next)
        return strlen(line);
    const char *space = end + strcspn(end, " \t");
    return (size_t)((space < next ? space : next) - line);
}

/* The commonest formats do without printf, which would take most of the time of a dump. */
static void choose_method(Format *format) {
    const char *text = format->text;
    char *letter = NULL;
    format->digits = DEFAULT_DIGITS;
    if (strncmp(text, "%.", 2) == 0)
        format->digits = (int)strtol(text + 2, &letter, 10);
    bool general = letter ? strcmp(letter, "g") == 0 : strcmp(text, "%g") == 0;
    if (general && format->digits >= 1 && format->digits <= MOST_QUICK_DIGITS)
        format->method = AS_GENERAL;
    else if (strcmp(text, "%lld") == 0)
        format->method = AS_INTEGER;
}

bool format_parse(Format *format, const char *text, size_t length) {
    if (length > LONGEST_FORMAT)
        return FAIL("the format '%.*s' is longer than %d characters", (int)length, text,
                    LONGEST_FORMAT);
    char given[LONGEST_FORMAT + 1] = "";
    memcpy(given, text, length);
    Conversion found = find_conversion(given);
    if (!found.start || !*found.letter || !strchr("dieEfFgGs", *found.letter) ||
        find_conversion(found.letter + 1).start)
        return FAIL("the format '%s' must have one conversion, such as %%d, %%g or %%12.6f", given);
    if (!found.is_bounded)
        return FAIL("the format '%s' has a width or a precision over 99", given);

    *format = (Format){.takes = *found.letter == 's'          ? VALUE_ELEMENT
                                : strchr("di", *found.letter) ? VALUE_INTEGER
                                                              : VALUE_REAL};
    snprintf(format->text, sizeof format->text, "%.*s%s%s", (int)(found.modifier - given), given,
             format->takes == VALUE_INTEGER ? "ll" : "", found.letter);
    choose_method(format);
    return true;
}

Format format_of(const char *text) {
    Format format = {0};
    format_parse(&format, text, strlen(text));
    return format;
}

Format format_round_trip(void) {
    Format format = format_of("%.17g");
    format.method = AS_ROUND_TRIP;
    return format;
}

bool format_suits(const Format *format, ValueKind kind) {
    return format->takes == kind || (format->takes == VALUE_REAL && kind == VALUE_INTEGER);
}

/* Prints whole / 10^decimals without trailing zeros. */
static int print_decimal(bool negative, uint64_t whole, int decimals, char *text) {
    for (; decimals > 0 && whole % 10 == 0; decimals--)
        whole /= 10;
    char digits[32], *end = digits + sizeof digits, *first = end;
    for (int place = 0; whole > 0 || place <= decimals; place++, whole /= 10) {
        if (place == decimals && decimals > 0)
            *--first = '.';
        *--first = digit_characters[whole % 10];
    }
    if (negative)
        *--first = '-';
    memcpy(text, first, (size_t)(end - first));
    text[end - first] = '\0';
    return (int)(end - first);
}

/* As %.Ng, or returns 0 for a value that needs an exponent or is too near a tie to round safely. */
static int print_general(double value, int digits, char *text) {
    static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const double tie_margin = 1e-3; /* the product below is off by at most 10^12 / 2^53 */
    double size = fabs(value);
    if (size == 0)
        return print_decimal(signbit(value), 0, 0, text);
    for (int decimals = 0; decimals < digits - LOWEST_PLAIN_EXPONENT; decimals++) {
        double scaled = size * powers[decimals];
        if (scaled < powers[digits - 1])
            continue;
        if (!(scaled < powers[digits] - 1))
            return 0;
        uint64_t whole = (uint64_t)scaled;
        double fraction = scaled - (double)whole;
        if (fabs(fraction - 0.5) < tie_margin)
            return 0;
        return print_decimal(value < 0, whole + (fraction > 0.5), decimals, text);
    }
    return 0;
}

static int print_round_trip(double value, char *text) {
    for (int digits = DBL_DIG;; digits++) {
        int length = snprintf(text, LONGEST_VALUE, "%.*g", digits, value);
        if (digits == DBL_DECIMAL_DIG || strtod(text, NULL) == value)
            return length;
    }
}

int format_print(const Format *format, double value, char *const *elements, char *text) {
    if (format->method == AS_INTEGER)
        return print_decimal(value < 0, (uint64_t)fabs(value), 0, text);
    if (format->method == AS_ROUND_TRIP)
        return print_round_trip(value, text);
    int length = format->method == AS_GENERAL ? print_general(value, format->digits, text) : 0;
    if (length > 0)
        return length;
    if (format->takes == VALUE_ELEMENT)
        return snprintf(text, LONGEST_VALUE, format->text, elements[(int)value]);
    if (format->takes == VALUE_INTEGER)
        return snprintf(text, LONGEST_VALUE, format->text, (long long)value);
    return snprintf(text, LONGEST_VALUE, format->text, value);
}

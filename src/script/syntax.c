#include "script/syntax.h"

#include "base/lines.h"
#include "base/memory.h"
#include "base/text.h"
#include "measure/format.h"
#include "script/variables.h"

#include <ctype.h>
#include <string.h>

static const char spaces[] = " \t\n\v\f\r";

/* The quote mark that `text` begins with, or NULL. */
static const char *quote_mark(const char *text) {
    if (strncmp(text, "\"\"\"", 3) == 0)
        return "\"\"\"";
    return *text == '"' ? "\"" : *text == '\'' ? "'" : NULL;
}

/* The length, with both marks, of the quotation that `text` begins with; 0 if there is none. */
static size_t quotation_length(const char *text) {
    const char *mark = quote_mark(text);
    const char *closing = mark ? strstr(text + strlen(mark), mark) : NULL;
    return closing ? (size_t)(closing - text) + strlen(mark) : 0;
}

static bool fail_unclosed(const char *text) {
    return FAIL("the quote that begins %.*s is not closed", int_min((int)strcspn(text, "\n"), 30),
                text);
}

bool syntax_strip_comment(char *text) {
    for (text += strcspn(text, "#'\""); *text && *text != '#'; text += strcspn(text, "#'\"")) {
        size_t length = quotation_length(text);
        if (length == 0)
            return fail_unclosed(text);
        text += length;
    }
    *text = '\0';
    return true;
}

/* `formula` may end in :%format. */
static bool expand_formula(Script *script, char *formula, char **value) {
    char *colon = strchr(formula, ':');
    const char *written = colon ? colon + 1 : "%.20g";
    if (colon)
        *colon = '\0';
    Format format;
    TRY(format_parse(&format, written, strlen(written)));
    if (!format_suits(&format, VALUE_REAL))
        return FAIL("'%s' is not a format for a real number; for a whole one, use %%.0f", written);
    double number = 0;
    TRY(variables_evaluate_formula(script, formula, &number));
    *value = memory_zeroed(LONGEST_VALUE, 1);
    format_print(&format, number, NULL, *value);
    return true;
}

/* The bracket that closes the one at `opening`, or NULL. */
static const char *closing_bracket(const char *opening) {
    char close = *opening == '(' ? ')' : '}';
    int depth = 0;
    for (const char *at = opening; *at; at++) {
        depth += (*at == *opening) - (*at == close);
        if (depth == 0)
            return at;
    }
    return NULL;
}

/* Appends the value of the reference that begins with the $ at *at, and moves past it. */
static bool expand_reference(Script *script, const char **at, Text *result) {
    const char *start = *at + 1;
    bool bracketed = *start == '{' || *start == '(';
    const char *last = bracketed ? closing_bracket(start) : start;
    if (!last)
        return FAIL("the bracket of $%.30s is not closed", start);
    if (!bracketed && !isalnum((unsigned char)*start) && *start != '_')
        return FAIL("$ must be followed by a one-letter name, {name} or (formula)");
    char *inside =
        memory_printf("%.*s", bracketed ? (int)(last - start - 1) : 1, start + bracketed);
    char *value = NULL;
    bool ok = *start == '(' ? expand_formula(script, inside, &value)
                            : variables_text(script, inside, &value);
    if (ok)
        text_append_all(result, value);
    free(value);
    free(inside);
    *at = last + 1;
    return ok;
}

static bool expand(Script *script, const char *text, Text *result) {
    text_append_all(result, "");
    while (*text) {
        if (*text == '$') {
            TRY(expand_reference(script, &text, result));
        } else {
            size_t length = quotation_length(text);
            length = length ? length : 1 + strcspn(text + 1, "$'\"");
            text_append(result, text, length);
            text += length;
        }
        if (result->length > LONGEST_LINE)
            return FAIL("with its variables replaced, the text is longer than %d bytes",
                        LONGEST_LINE);
    }
    return true;
}

bool syntax_substitute(Script *script, const char *text, char **result) {
    Text expanded = {0};
    if (!expand(script, text, &expanded)) {
        free(expanded.chars);
        return false;
    }
    *result = expanded.chars;
    return true;
}

bool syntax_split(char *text, Words *words) {
    /* Each word but the last takes at least two characters. */
    *words = (Words){.word = memory_zeroed(strlen(text) / 2 + 1, sizeof(char *))};
    for (text += strspn(text, spaces); *text; text += strspn(text, spaces)) {
        const char *mark = quote_mark(text);
        size_t mark_length = mark ? strlen(mark) : 0;
        char *end = text + (mark ? quotation_length(text) : strcspn(text, spaces));
        if (end == text)
            return fail_unclosed(text);
        if (*end && !isspace((unsigned char)*end))
            return FAIL("a closing quote must be followed by a space, not by '%.20s'", end);
        words->word[words->count++] = text + mark_length;
        text = end + (*end != '\0');
        *(end - mark_length) = '\0';
    }
    return true;
}

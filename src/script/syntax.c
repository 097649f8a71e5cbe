#include "script/syntax.h"

#include "base/lines.h"
#include "base/memory.h"
#include "base/text.h"
#include "script/rehearsal.h"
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

bool syntax_read_format(const char *text, Format *format) {
    TRY(format_parse(format, text, strlen(text)));
    return format_suits(format, VALUE_REAL) ||
           FAIL("'%s' is not a format for a real number; for a whole one, use %%.0f", text);
}

/* `formula` may end in :%format, which is cut off and returned. */
static const char *split_format(char *formula) {
    char *colon = strrchr(formula, ':');
    if (!colon || colon[1] != '%')
        return "%.20g";
    *colon = '\0';
    return colon + 1;
}

static bool expand_formula(Script *script, char *formula, char **value) {
    Format format;
    TRY(syntax_read_format(split_format(formula), &format));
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

/* Moves past the reference that begins with the $ at *at. The caller frees its name or formula. */
static bool take_reference(const char **at, bool *is_formula, char **inside) {
    const char *start = *at + 1;
    bool bracketed = *start == '{' || *start == '(';
    const char *last = bracketed ? closing_bracket(start) : start;
    if (!last)
        return FAIL("the bracket of $%.30s is not closed", start);
    if (!bracketed && !isalnum((unsigned char)*start) && *start != '_')
        return FAIL("$ must be followed by a one-letter name, {name} or (formula)");
    *inside = memory_printf("%.*s", bracketed ? (int)(last - start - 1) : 1, start + bracketed);
    *is_formula = *start == '(';
    *at = last + 1;
    return true;
}

static bool expand_reference(Script *script, const char **at, Text *result) {
    char *inside = NULL, *value = NULL;
    bool is_formula = false;
    TRY(take_reference(at, &is_formula, &inside));
    bool ok = is_formula ? expand_formula(script, inside, &value)
                         : variables_text(script, inside, &value);
    if (ok)
        text_append_all(result, value);
    else if (script->rehearsal)
        text_append_all(result, rehearsal_stand_in(script->rehearsal, inside, is_formula));
    free(value);
    free(inside);
    return ok || script->rehearsal;
}

/* Of what `text` begins with, up to where a reference may be next. */
static size_t plain_length(const char *text) {
    size_t length = quotation_length(text);
    return length ? length : 1 + strcspn(text + 1, "$'\"");
}

static bool expand(Script *script, const char *text, Text *result) {
    text_append_all(result, "");
    while (*text) {
        if (*text == '$') {
            TRY(expand_reference(script, &text, result));
        } else {
            size_t length = plain_length(text);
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

Demand syntax_demand(Script *script, const char *text) {
    Demand demand = {0};
    while (*text) {
        char *inside = NULL;
        bool is_formula = false;
        if (*text != '$' || !take_reference(&text, &is_formula, &inside)) {
            text += plain_length(text);
            continue;
        }
        split_format(inside);
        demand = demand_join(demand, is_formula ? variables_formula_demand(script, inside)
                                                : script_variables(script).demand(script, inside));
        free(inside);
    }
    return demand;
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

#include "io/layout.h"

#include "base/memory.h"

#include <string.h>

static const char *const kind_names[] = {[VALUE_INTEGER] = "whole numbers",
                                         [VALUE_REAL] = "real numbers",
                                         [VALUE_ELEMENT] = "element names"};
static const char *const sample_formats[] = {
    [VALUE_INTEGER] = "%d", [VALUE_REAL] = "%g", [VALUE_ELEMENT] = "%s"};

void layout_add(Layout *layout, const char *name, const char *title, ValueKind kind) {
    layout->columns = memory_resize(layout->columns, (size_t)layout->count + 1, sizeof(Column));
    layout->columns[layout->count++] =
        (Column){.name = memory_text(name), .default_title = memory_text(title), .kind = kind};
}

void layout_truncate(Layout *layout, int count) {
    while (layout->count > count) {
        Column *column = &layout->columns[--layout->count];
        free(column->name);
        free(column->default_title);
        free(column->title);
    }
}

void layout_release(Layout *layout) {
    layout_truncate(layout, 0);
    free(layout->columns);
    free(layout->line_format);
    *layout = (Layout){0};
}

const char *layout_title(const Layout *layout, int column) {
    const Column *found = &layout->columns[column];
    return found->title ? found->title : found->default_title;
}

/* Takes a column's name or number, which counts from the end if negative, or a range of numbers. */
static bool read_columns(const Layout *layout, Words *words, int *first, int *end) {
    int64_t low = 0, high = 0;
    for (int c = 0; c < layout->count && low == 0; c++)
        if (words_accept(words, layout->columns[c].name))
            low = high = c + 1;
    if (low == 0 && *words_peek(words) == '-') {
        TRY(words_int64(words, "column", -layout->count, -1, &low));
        high = low += layout->count + 1;
    } else if (low == 0)
        TRY(words_range(words, "column", layout->count, &low, &high));
    *first = (int)low - 1;
    *end = (int)high;
    return true;
}

static bool check_suits(const Format *format, ValueKind kind, const char *given) {
    return format_suits(format, kind) || FAIL("the format '%s' cannot show %s; use one like %s",
                                              given, kind_names[kind], sample_formats[kind]);
}

static bool read_value_format(Words *words, ValueKind kind, Format *format) {
    const char *text = NULL;
    TRY(words_text(words, "format", &text));
    TRY(format_parse(format, text, strlen(text)));
    return check_suits(format, kind, text);
}

/* Takes the format of the next column from *rest, the remainder of a line's format. */
static bool take_line_part(const Layout *layout, const char **rest, Format *format) {
    const char *start = *rest + (layout->keeps_line_spacing ? 0 : strspn(*rest, " \t"));
    size_t length = format_span(start);
    if (length == 0)
        return FAIL("the line format '%s' has fewer conversions than the %d columns",
                    layout->line_format, layout->count);
    *rest = start + length;
    return format_parse(format, start, length);
}

/* The parts are matched with the columns later, since those may still change. */
static bool read_line_format(Layout *layout, Words *words) {
    const char *text = NULL;
    TRY(words_text(words, "line format", &text));
    free(layout->line_format);
    layout->line_format = memory_text(text);
    do {
        Format part;
        TRY(take_line_part(layout, &text, &part));
    } while (*text);
    return true;
}

static void clear_formats(Layout *layout) {
    free(layout->line_format);
    layout->line_format = NULL;
    layout->integer_format = layout->real_format = (Format){0};
    for (int c = 0; c < layout->count; c++)
        layout->columns[c].own_format = (Format){0};
}

bool layout_read_format(Words *words, void *field) {
    Layout *layout = field;
    if (words_accept(words, "none")) {
        clear_formats(layout);
        return true;
    }
    if (words_accept(words, "line"))
        return read_line_format(layout, words);
    if (words_accept(words, "int"))
        return read_value_format(words, VALUE_INTEGER, &layout->integer_format);
    if (words_accept(words, "float"))
        return read_value_format(words, VALUE_REAL, &layout->real_format);
    int first = 0, end = 0;
    if (!read_columns(layout, words, &first, &end))
        return FAIL("format takes line, int, float, none or a column: %s", error_message());
    Words format = *words;
    for (Column *column = layout->columns + first; column < layout->columns + end; column++) {
        *words = format;
        TRY(read_value_format(words, column->kind, &column->own_format));
    }
    return true;
}

bool layout_read_title(Words *words, void *field) {
    Layout *layout = field;
    int first = 0, end = layout->count;
    const char *title = "";
    if (!words_accept(words, "default")) {
        TRY(read_columns(layout, words, &first, &end));
        TRY(words_text(words, "column title", &title));
    }
    for (Column *column = layout->columns + first; column < layout->columns + end; column++) {
        free(column->title);
        column->title = *title && strcmp(title, "default") != 0 ? memory_text(title) : NULL;
    }
    return true;
}

bool layout_resolve(Layout *layout, Format default_integer, Format default_real) {
    const Format defaults[] = {default_integer, default_real, format_of("%s")};
    const Format by_kind[] = {layout->integer_format, layout->real_format, {.text = ""}};
    const char *rest = layout->line_format;
    for (int c = 0; c < layout->count; c++) {
        Column *column = &layout->columns[c];
        column->format = defaults[column->kind];
        if (rest)
            TRY(take_line_part(layout, &rest, &column->format));
        const Format *chosen =
            *column->own_format.text ? &column->own_format : &by_kind[column->kind];
        if (*chosen->text)
            column->format = *chosen;
        else if (rest && !check_suits(&column->format, column->kind, layout->line_format))
            return FAIL_AT("column %d, %s", c + 1, column->name);
        column->follows_space = c > 0 && (*chosen->text || !rest || !layout->keeps_line_spacing);
    }
    return true;
}

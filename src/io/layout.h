/* The columns of a thermo table or a dump, with the titles and formats that the script chose. */
#pragma once

#include "base/words.h"
#include "measure/format.h"

typedef struct {
    char *name, *default_title;
    char *title; /* NULL unless the script chose one */
    ValueKind kind;
    Format own_format;
    /* Set by layout_resolve. */
    Format format;
    bool follows_space;
} Column;

/* All zero is an empty layout. */
typedef struct {
    Column *columns;
    int count;
    bool keeps_line_spacing; /* whether `format line` also sets the space between columns */
    /* The rest is private. */
    char *line_format;
    Format integer_format, real_format;
} Layout;

void layout_add(Layout *layout, const char *name, const char *title, ValueKind kind);
/* Drops all but the first `count` columns. */
void layout_truncate(Layout *layout, int count);
void layout_release(Layout *layout);
const char *layout_title(const Layout *layout, int column);

/* The keywords `format` and `colname` of thermo_modify and dump_modify, as parsers of a Field. */
bool layout_read_format(Words *words, void *layout);
bool layout_read_title(Words *words, void *layout);

/* Gives each column the first that is set of: its own format, that of its kind, its part of the
 * line's, and the default. */
bool layout_resolve(Layout *layout, Format default_integer, Format default_real);

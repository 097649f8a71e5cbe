/* One self-contained web page: its style and its SVG figures are inline, and it has no scripts.
 * The page grows in memory until it is saved. Nothing here is collective.
 *
 * Markup, tags, classes and colours are written as they are. Every other string is escaped. */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct {
    Text text;
} Html;

/* Starts a page with a heading, and a line under it. */
void html_begin(Html *page, const char *title, const char *subtitle);
/* Ends the page, writes it to `path` and releases it. */
bool html_save(Html *page, const char *path);

void html_markup(Html *page, const char *markup, ...) PRINTF_LIKE(2);
/* An element that holds text. `tag` may carry attributes, as in "p class=note". The style knows
 * p.note, p.warning, pre.command, tr.best, td.left, th.left, div.columns (figures abreast)
 * and div.dense (around a wide table, whose cells keep their line breaks). */
void html_element(Html *page, const char *tag, const char *format, ...) PRINTF_LIKE(3);

/* Opens a table, whose headings end with NULL. Rows are html_row, then html_cell for each column.
 * The first column is set left and the others right. */
void html_table_begin(Html *page, const char *const *headings);
void html_row(Html *page, bool highlighted);
#define html_cell(page, ...) html_element(page, "td", __VA_ARGS__)
void html_table_end(Html *page);

/* One of a few colours that stay apart for colour-blind readers too; they repeat. */
const char *html_colour(int index);
/* A key to the colours: name n has html_colour(n). A NULL name is left out. */
void html_legend(Html *page, const char *const *names, int count);

/* A figure's coordinates are pixels from its top left corner. */
enum { HTML_WIDTH = 1040 };

void svg_begin(Html *page, int width, int height);
void svg_end(Html *page);
/* `tip` shows under the pointer. */
void svg_rectangle(Html *page, double x, double y, double width, double height, const char *colour,
                   const char *tip);
/* A faint line of a grid or an axis. */
void svg_rule(Html *page, double x1, double y1, double x2, double y2);
/* `y` is the middle of the letters. `classes` are any of: middle, end (where x is in the text;
 * else its start), faint, strong, inverse (for a coloured ground). */
void svg_text(Html *page, double x, double y, const char *classes, const char *format, ...)
    PRINTF_LIKE(5);
/* 1, 2 or 5 times a power of ten, so that `range` has at most `most_ticks` steps. */
double svg_tick_step(double range, int most_ticks);

#include "io/html.h"

#include "base/memory.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char style[] =
    "body{max-width:1040px;margin:28px auto;padding:0 20px;background:#fff;color:#1c2430;"
    "font:14px/1.45 system-ui,'Segoe UI',Helvetica,Arial,sans-serif}\n"
    "h1{font-size:24px;margin:0;overflow-wrap:anywhere}\n"
    "h2{font-size:16px;margin:26px 0 6px}\n"
    "p{margin:6px 0}\n"
    ".subtitle{color:#5b6675;margin:2px 0 16px}\n"
    ".note{color:#5b6675;font-size:12px}\n"
    ".warning{background:#fff4e0;border-left:4px solid #e69f00;padding:6px 12px}\n"
    ".command{background:#1c2430;color:#f2f5f9;padding:10px 14px;margin:6px 0;border-radius:6px;"
    "white-space:pre-wrap;overflow-wrap:anywhere}\n"
    ".columns{display:flex;flex-wrap:wrap;gap:0 20px}\n"
    "table{border-collapse:collapse;width:100%;margin:8px 0;font-size:13px;"
    "font-variant-numeric:tabular-nums}\n"
    "th,td{padding:5px 8px;text-align:right;border-bottom:1px solid #e3e7ed}\n"
    "th{color:#5b6675;font-size:12px;vertical-align:bottom;border-bottom:2px solid #c5ccd6}\n"
    "th:first-child,td:first-child,th.left,td.left{text-align:left}\n"
    ".dense th,.dense td{padding:5px 4px;white-space:pre}\n"
    ".dense th{font-size:11px}\n"
    ".best{background:#e6f5ef;font-weight:bold}\n"
    ".legend{font-size:12px}\n"
    ".legend span{margin-right:16px;white-space:nowrap}\n"
    ".legend i{display:inline-block;width:11px;height:11px;margin:0 5px -1px 0;border-radius:2px}\n"
    "svg{display:block;max-width:100%;height:auto}\n"
    "text{font-size:12px;fill:#1c2430;dominant-baseline:central;pointer-events:none}\n"
    "text.middle{text-anchor:middle}\n"
    "text.end{text-anchor:end}\n"
    "text.faint{fill:#5b6675;font-size:11px}\n"
    "text.strong{font-weight:bold}\n"
    "text.inverse{fill:#fff;font-size:11px}\n"
    "line.rule{stroke:#e3e7ed}\n";

static char *printed(const char *format, va_list arguments) {
    char *text = NULL;
    if (vasprintf(&text, format, arguments) < 0)
        error_fatal("out of host memory while making a page");
    return text;
}

void html_markup(Html *page, const char *markup, ...) {
    va_list arguments;
    va_start(arguments, markup);
    char *text = printed(markup, arguments);
    va_end(arguments);
    text_append_all(&page->text, text);
    free(text);
}

static void html_text(Html *page, const char *text) {
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        if (found)
            text_append_all(&page->text, entities[found - special]);
        else
            text_append(&page->text, text, 1);
    }
}

/* Writes the text of the element that `tag` opened, and closes it. */
static void finish_element(Html *page, const char *tag, const char *format, va_list arguments) {
    char *text = printed(format, arguments);
    html_text(page, text);
    html_markup(page, "</%.*s>\n", (int)strcspn(tag, " "), tag);
    free(text);
}

void html_element(Html *page, const char *tag, const char *format, ...) {
    html_markup(page, "<%s>", tag);
    va_list arguments;
    va_start(arguments, format);
    finish_element(page, tag, format, arguments);
    va_end(arguments);
}

void html_begin(Html *page, const char *title, const char *subtitle) {
    *page = (Html){0};
    html_markup(page, "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
                      "<meta name=viewport content='width=device-width'>\n");
    html_element(page, "title", "%s", title);
    html_markup(page, "<style>\n%s</style>\n<body>\n", style);
    html_element(page, "h1", "%s", title);
    html_element(page, "p class=subtitle", "%s", subtitle);
}

bool html_save(Html *page, const char *path) {
    html_markup(page, "</body>\n</html>\n");
    FILE *stream = fopen(path, "w");
    bool written = stream && fputs(page->text.chars, stream) >= 0;
    if (stream && fclose(stream) != 0)
        written = false;
    if (!written)
        error_set("cannot write '%s': %s", path, strerror(errno));
    free(page->text.chars);
    *page = (Html){0};
    return written;
}

void html_table_begin(Html *page, const char *const *headings) {
    html_markup(page, "<table>\n<tr>\n");
    for (; *headings; headings++)
        html_element(page, "th", "%s", *headings);
}

void html_row(Html *page, bool highlighted) {
    html_markup(page, "</tr>\n<tr%s>\n", highlighted ? " class=best" : "");
}

void html_table_end(Html *page) {
    html_markup(page, "</tr>\n</table>\n");
}

const char *html_colour(int index) {
    /* The palette of Okabe and Ito, with greys for its yellow and its black. */
    static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                          "#e69f00", "#56b4e9", "#98a2b0", "#4a5462"};
    return colours[index % COUNT_OF(colours)];
}

void html_legend(Html *page, const char *const *names, int count) {
    html_markup(page, "<p class=legend>\n");
    for (int n = 0; n < count; n++) {
        if (!names[n])
            continue;
        html_markup(page, "<span><i style='background:%s'></i>", html_colour(n));
        html_text(page, names[n]);
        html_markup(page, "</span>\n");
    }
    html_markup(page, "</p>\n");
}

void svg_begin(Html *page, int width, int height) {
    html_markup(page, "<svg width='%d' height='%d' viewBox='0 0 %d %d'>\n", width, height, width,
                height);
}

void svg_end(Html *page) {
    html_markup(page, "</svg>\n");
}

void svg_rectangle(Html *page, double x, double y, double width, double height, const char *colour,
                   const char *tip) {
    html_markup(page, "<rect x='%.2f' y='%.2f' width='%.2f' height='%.2f' fill='%s'>", x, y, width,
                height, colour);
    html_element(page, "title", "%s", tip);
    html_markup(page, "</rect>\n");
}

void svg_rule(Html *page, double x1, double y1, double x2, double y2) {
    html_markup(page, "<line class='rule' x1='%.2f' y1='%.2f' x2='%.2f' y2='%.2f'/>\n", x1, y1, x2,
                y2);
}

void svg_text(Html *page, double x, double y, const char *classes, const char *format, ...) {
    html_markup(page, "<text x='%.2f' y='%.2f' class='%s'>", x, y, classes);
    va_list arguments;
    va_start(arguments, format);
    finish_element(page, "text", format, arguments);
    va_end(arguments);
}

double svg_tick_step(double range, int most_ticks) {
    if (!(range > 0))
        return 1;
    double least = range / most_ticks, decade = pow(10, floor(log10(least)));
    return decade * (least <= decade ? 1 : least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
}

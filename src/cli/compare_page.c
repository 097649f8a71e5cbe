/* A comparison as a web page: the table, stacked bars, and a timeline for each row. */
#include "base/memory.h"
#include "cli/compare_table.h"
#include "io/html.h"

#include <inttypes.h>
#include <string.h>

/* In pixels. */
enum {
    NAME_WIDTH = 200,
    AXIS_HEIGHT = 20,
    ROW_HEIGHT = 26,
    BAR_HEIGHT = 20,
    TIME_WIDTH = 390,
    SHARE_WIDTH = 340,
    LANE_HEIGHT = 21,
    LANE_BAR_HEIGHT = 18,
    LANE_NAME_WIDTH = 40,
    TIMELINE_WIDTH = HTML_WIDTH - NAME_WIDTH - LANE_NAME_WIDTH,
    TIMELINE_GAP = 8,
    LETTER_WIDTH = 7,
    PADDING = 6,
    TICK_SPACING = 70
};
static const double MILLISECOND = 1e-3, THINNEST_BAR = 0.5, BAR_GAP = 0.6;
static const double MOST_SHARED_SCALE = 3; /* times the fastest step */
static const char waiting_colour[] = "#e9edf2";

static void write_table(Html *page, const Comparison *comparison) {
    ComparisonTable *table = comparison_table(comparison);
    html_markup(page, "<div class=dense>\n");
    html_table_begin(page, (const char *const[]){NULL});
    for (int c = 0; c < table->column_count; c++)
        html_element(page, "th", "%s\n%s", table->columns[c].heading, table->columns[c].unit);
    for (int row = 0; row < comparison->contender_count; row++) {
        html_row(page, &comparison->contenders[row] == comparison->best);
        for (int c = 0; c < table->column_count; c++)
            html_cell(page, "%s", table->columns[c].cells[row]);
    }
    html_table_end(page);
    html_markup(page, "</div>\n");
    free(table);
}

/* Where a range of values from 0 lies across a figure. */
typedef struct {
    double left, width, range;
} Axis;

static double axis_x(Axis axis, double value) {
    return axis.left + axis.width * value / axis.range;
}

/* Rules from `top` to `bottom`, with their values beneath, in multiples of `unit`. */
static void draw_ticks(Html *page, Axis axis, double top, double bottom, double unit,
                       const char *suffix) {
    double step = svg_tick_step(axis.range / unit, (int)(axis.width / TICK_SPACING));
    for (int tick = 0; tick * step * unit <= axis.range; tick++) {
        double x = axis_x(axis, tick * step * unit);
        const char *classes = x > HTML_WIDTH - TICK_SPACING / 2.0 ? "faint end" : "faint middle";
        svg_rule(page, x, top, x, bottom);
        svg_text(page, x, bottom + AXIS_HEIGHT / 2.0, classes, "%g%s", tick * step,
                 tick > 0 ? suffix : "");
    }
}

static bool fits(const char *label, double width) {
    return (double)strlen(label) * LETTER_WIDTH + PADDING <= width;
}

static void draw_stack(Html *page, Axis axis, double middle, const Contender *contender,
                       bool labelled) {
    double before = 0;
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        double seconds = contender->phase_seconds[phase],
               percent = 100 * seconds / contender->seconds;
        double x = axis_x(axis, before), width = axis_x(axis, before + seconds) - x;
        char *tip = memory_printf("%s: %.3g ms, %.0f%%", phase_names[phase], seconds / MILLISECOND,
                                  percent);
        const char *label = strrchr(tip, ' ') + 1;
        svg_rectangle(page, x, middle - BAR_HEIGHT / 2.0, width, BAR_HEIGHT, html_colour(phase),
                      tip);
        if (labelled && fits(label, width))
            svg_text(page, x + width / 2, middle, "inverse middle", "%s", label);
        free(tip);
        before += seconds;
    }
}

static const char *name_classes(const Comparison *comparison, const Contender *contender) {
    return contender == comparison->best ? "strong" : "";
}

/* The shares keep a fast mode's phases legible beside a slow mode's bar. */
static void draw_bars(Html *page, const Comparison *comparison) {
    Axis time = {NAME_WIDTH, TIME_WIDTH, 0}, share = {HTML_WIDTH - SHARE_WIDTH, SHARE_WIDTH, 1};
    for (int c = 0; c < comparison->contender_count; c++)
        time.range = fmax(time.range, comparison->contenders[c].seconds);
    int bottom = AXIS_HEIGHT + comparison->contender_count * ROW_HEIGHT;
    svg_begin(page, HTML_WIDTH, bottom + AXIS_HEIGHT);
    svg_text(page, time.left, AXIS_HEIGHT / 2.0, "faint", "time per step");
    svg_text(page, share.left, AXIS_HEIGHT / 2.0, "faint", "share of the step");
    draw_ticks(page, time, AXIS_HEIGHT, bottom, MILLISECOND, " ms");
    for (int c = 0; c < comparison->contender_count; c++) {
        const Contender *contender = &comparison->contenders[c];
        double middle = AXIS_HEIGHT + (c + 0.5) * ROW_HEIGHT;
        svg_text(page, 0, middle, name_classes(comparison, contender), "%s", contender->name);
        draw_stack(page, time, middle, contender, false);
        svg_text(page, axis_x(time, contender->seconds) + PADDING, middle,
                 name_classes(comparison, contender), "%.3g ms", contender->seconds / MILLISECOND);
        share.range = contender->seconds;
        draw_stack(page, share, middle, contender, true);
    }
    svg_end(page);
}

static char *bar_label(const TimelineBar *bar) {
    switch (bar->kind) {
    case ACTIVITY_WAIT:
    case ACTIVITY_COPY_WAIT:
        return memory_text("waiting");
    case ACTIVITY_COPY_TO_HOST:
        return memory_printf("%s to host", bar->name);
    case ACTIVITY_COPY_TO_DEVICE:
        return memory_printf("%s to GPU", bar->name);
    default:
        return memory_text(bar->name);
    }
}

static void draw_activity(Html *page, Axis axis, const TimelineBar *bar) {
    bool waits = bar->kind == ACTIVITY_WAIT || bar->kind == ACTIVITY_COPY_WAIT;
    double x = axis_x(axis, bar->start), width = axis_x(axis, bar->end) - x;
    double middle = (bar->lane + 0.5) * LANE_HEIGHT;
    char *label = bar_label(bar);
    char *tip = memory_printf("%s: %.3g ms", label, (bar->end - bar->start) / MILLISECOND);
    svg_rectangle(page, x, middle - LANE_BAR_HEIGHT / 2.0, fmax(width - BAR_GAP, THINNEST_BAR),
                  LANE_BAR_HEIGHT, waits ? waiting_colour : html_colour(bar->phase), tip);
    if (fits(label, width))
        svg_text(page, x + width / 2, middle, waits ? "faint middle" : "inverse middle", "%s",
                 label);
    free(tip);
    free(label);
}

/* Steps of like length share a scale, so that the eye can compare them. */
static double timeline_range(const Comparison *comparison, const Timeline *timeline) {
    double limit = MOST_SHARED_SCALE * comparison->best->timeline.seconds,
           range = timeline->seconds;
    for (int c = 0; c < comparison->contender_count; c++)
        if (comparison->contenders[c].timeline.seconds <= limit)
            range = fmax(range, comparison->contenders[c].timeline.seconds);
    return range;
}

static void draw_timeline(Html *page, const Comparison *comparison, const Contender *contender) {
    const Timeline *timeline = &contender->timeline;
    int lanes = contender->placement.mode == MODE_CPU ? 1 : LANE_COUNT,
        bottom = lanes * LANE_HEIGHT;
    Axis axis = {HTML_WIDTH - TIMELINE_WIDTH, TIMELINE_WIDTH, timeline_range(comparison, timeline)};
    svg_begin(page, HTML_WIDTH, bottom + AXIS_HEIGHT + TIMELINE_GAP);
    svg_text(page, 0, LANE_HEIGHT / 2.0, name_classes(comparison, contender), "%s",
             contender->name);
    svg_text(page, 0, 1.3 * LANE_HEIGHT, "faint", "step %" PRId64 ", %.3g ms", timeline->step,
             timeline->seconds / MILLISECOND);
    draw_ticks(page, axis, 0, bottom, MILLISECOND, " ms");
    for (int lane = 0; lane < lanes; lane++)
        svg_text(page, axis.left - PADDING, (lane + 0.5) * LANE_HEIGHT, "faint end", "%s",
                 lane_names[lane]);
    for (int b = 0; b < timeline->count; b++)
        draw_activity(page, axis, &timeline->bars[b]);
    svg_end(page);
}

static void write_verdict(Html *page, const Comparison *comparison) {
    char *verdict = comparison_verdict(comparison);
    for (int n = 0; n < comparison->note_count; n++)
        html_element(page, "p class=warning", "%s", comparison->notes[n]);
    html_element(page, "p", "%s", verdict);
    html_element(page, "pre class=command", "%s", comparison->command);
    free(verdict);
}

bool comparison_write_page(const Comparison *comparison, const char *path) {
    Html page;
    char *title = memory_printf("duomd compare: %s", comparison->input);
    char *description = comparison_describe(comparison);
    html_begin(&page, title, description);
    free(description);
    free(title);
    write_table(&page, comparison);
    write_verdict(&page, comparison);

    html_element(&page, "h2", "Where the time goes");
    html_legend(&page, phase_names, PHASE_COUNT);
    draw_bars(&page, comparison);

    html_element(&page, "h2", "One step, as it ran");
    for (int c = 0; c < comparison->contender_count; c++)
        if (comparison->contenders[c].timeline.count > 0)
            draw_timeline(&page, comparison, &comparison->contenders[c]);
    html_element(
        &page, "p class=note",
        "Each timeline is a step of median length on rank 0, slowed a little by tracing; point at "
        "a bar for its name. Phases are timed where the atoms live, so work that overlap hides is "
        "in none. Force diff. is the relative RMS difference from cpu in double.");
    return html_save(&page, path);
}

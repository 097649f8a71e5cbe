#include "io/plot.h"

#include "base/portable.h"

#include <stdio.h>

/* Pixels. */
enum { WIDTH = HTML_WIDTH / 2 - 10, HEIGHT = 300 };
enum { LEFT = 72, RIGHT = WIDTH - 52, TOP = 10, BOTTOM = HEIGHT - 44, MOST_X_LABELS = 7 };

typedef struct {
    double x_low, x_high, y_low, y_high;
} Axes;

Label plot_x_label(const Plot *plot, double x) {
    static const char *const units[] = {" B", " KiB", " MiB", " GiB"};
    int unit = plot->x_is_bytes ? int_clamp(ilogb(x) / 10, 0, 3) : 0;
    Label label;
    snprintf(label.text, sizeof label.text, "%.4g%s", ldexp(x, -10 * unit),
             plot->x_is_bytes ? units[unit] : "");
    return label;
}

Label plot_y_label(double y) {
    Label label;
    int decimals = y > 0 ? int_clamp(2 - (int)floor(log10(y)), 0, 9) : 0;
    snprintf(label.text, sizeof label.text, "%.*f", decimals, y);
    return label;
}

/* Tick 0 is 1, and they go on 2, 5, 10, 20. */
static double tick_value(int tick) {
    static const double steps[] = {1, 2, 5};
    int decade = (int)floor(tick / 3.0);
    return steps[tick - 3 * decade] * pow(10, decade);
}

static int tick_below(double value) {
    int tick = 3 * (int)floor(log10(value)) + 3;
    while (tick_value(tick) > value)
        tick--;
    return tick;
}

static Axes fit_axes(const Plot *plot) {
    double low = INFINITY, high = 0;
    for (const Curve *curve = plot->curves; curve < plot->curves + plot->curve_count; curve++)
        for (int i = 0; i < plot->point_count; i++) {
            low = fmin(low, curve->y[i]);
            high = fmax(high, curve->y[i]);
        }
    return (Axes){plot->x[0], plot->x[plot->point_count - 1], tick_value(tick_below(low)),
                  tick_value(tick_below(high) + 1)};
}

static double across(const Axes *axes, double x) {
    return LEFT + (RIGHT - LEFT) * log(x / axes->x_low) / log(axes->x_high / axes->x_low);
}

static double down(const Axes *axes, double y) {
    return BOTTOM - (BOTTOM - TOP) * log(y / axes->y_low) / log(axes->y_high / axes->y_low);
}

static void draw_x_axis(Html *page, const Plot *plot, const Axes *axes) {
    int stride = divide_up(plot->point_count, MOST_X_LABELS);
    for (int i = 0; i < plot->point_count; i++) {
        double x = across(axes, plot->x[i]);
        svg_rule(page, x, TOP, x, BOTTOM);
        if (i % stride == 0)
            svg_text(page, x, BOTTOM + 13, "middle faint", "%s",
                     plot_x_label(plot, plot->x[i]).text);
    }
    svg_text(page, (LEFT + RIGHT) / 2.0, HEIGHT - 11, "middle", "%s", plot->x_title);
}

static void draw_y_axis(Html *page, const Plot *plot, const Axes *axes) {
    enum { MOST_Y_LABELS = 10 };
    int first = tick_below(axes->y_low), last = tick_below(axes->y_high);
    for (int tick = first; tick <= last; tick++) {
        if (last - first >= MOST_Y_LABELS && tick % 3 != 0 && tick != first && tick != last)
            continue;
        double y = down(axes, tick_value(tick));
        svg_rule(page, LEFT, y, RIGHT, y);
        svg_text(page, LEFT - 8, y, "end faint", "%g", tick_value(tick));
    }
    html_markup(page, "<g transform='rotate(-90)'>\n");
    svg_text(page, -(TOP + BOTTOM) / 2.0, 8, "middle", "%s", plot->y_unit);
    html_markup(page, "</g>\n");
}

static void draw_line(Html *page, const Axes *axes, const double *x, const double *y, int count,
                      const char *attributes) {
    html_markup(page, "<polyline fill='none' %s points='", attributes);
    for (int i = 0; i < count; i++)
        html_markup(page, "%.1f,%.1f ", across(axes, x[i]), down(axes, y[i]));
    html_markup(page, "'/>\n");
}

static void draw_roof(Html *page, const Axes *axes, const Curve *curve) {
    double height = curve->roof_height;
    double ridge = fmin(fmax(height / curve->roof_slope, axes->x_low), axes->x_high);
    double x[] = {axes->x_low, ridge, axes->x_high};
    double y[] = {fmin(curve->roof_slope * axes->x_low, height), height, height};
    draw_line(page, axes, x, y, 3, "stroke-dasharray='4 3'");
    html_markup(page, "<g stroke='none'>\n");
    svg_text(page, RIGHT + 7, down(axes, height), "strong", "%s", plot_y_label(height).text);
    html_markup(page, "</g>\n");
}

static void draw_curve(Html *page, const Plot *plot, const Axes *axes, int index) {
    const Curve *curve = &plot->curves[index];
    html_markup(page, "<g stroke='%s' fill='%s'>\n", html_colour(index), html_colour(index));
    if (curve->roof_height > 0)
        draw_roof(page, axes, curve);
    draw_line(page, axes, plot->x, curve->y, plot->point_count, "stroke-width='2'");
    for (int i = 0; i < plot->point_count; i++) {
        html_markup(page, "<circle cx='%.1f' cy='%.1f' r='3'>", across(axes, plot->x[i]),
                    down(axes, curve->y[i]));
        html_element(page, "title", "%s at %s: %s %s", curve->name,
                     plot_x_label(plot, plot->x[i]).text, plot_y_label(curve->y[i]).text,
                     plot->y_unit);
        html_markup(page, "</circle>\n");
    }
    html_markup(page, "</g>\n");
}

void plot_draw(Html *page, const Plot *plot) {
    const char *names[MOST_PLOT_CURVES] = {0};
    for (int c = 0; c < plot->curve_count; c++)
        names[c] = plot->curves[c].name;
    html_markup(page, "<div style='max-width:%dpx'>\n", WIDTH);
    html_element(page, "b", "%s", plot->title);
    html_legend(page, names, plot->curve_count);
    Axes axes = fit_axes(plot);
    svg_begin(page, WIDTH, HEIGHT);
    draw_x_axis(page, plot, &axes);
    draw_y_axis(page, plot, &axes);
    for (int c = 0; c < plot->curve_count; c++)
        draw_curve(page, plot, &axes, c);
    svg_end(page);
    html_markup(page, "</div>\n");
}

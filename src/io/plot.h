/* Curves over common x values, drawn in a page on two logarithmic axes. */
#pragma once

#include "io/html.h"

enum { MOST_PLOT_POINTS = 16, MOST_PLOT_CURVES = 4 };

typedef struct {
    const char *name;
    double y[MOST_PLOT_POINTS];
    double roof_slope, roof_height; /* if not 0, min(slope x, height) is drawn dashed */
} Curve;

/* All values are positive, and x ascends from a power of two to another. */
typedef struct {
    const char *title, *x_title, *y_unit;
    bool x_is_bytes;
    const double *x;
    int point_count, curve_count;
    Curve curves[MOST_PLOT_CURVES];
} Plot;

typedef struct {
    char text[24];
} Label;

/* As in "0.25" or "64 KiB". */
Label plot_x_label(const Plot *plot, double x);
/* To three significant digits or more, with no exponent. */
Label plot_y_label(double y);

/* Two figures fit abreast. */
void plot_draw(Html *page, const Plot *plot);

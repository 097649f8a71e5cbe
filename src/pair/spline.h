/* The cubic spline through some points, with given slopes at its two ends. */
#pragma once

typedef struct {
    int count;           /* at least 2 */
    const double *x, *y; /* borrowed; x rises */
    double *slope;       /* at each point */
} Spline;

Spline spline_fit(int count, const double *x, const double *y, double first_slope,
                  double last_slope);
void spline_release(Spline *spline);

/* The cubic after a point, in the fraction of the way to the next, from its constant term up. */
void spline_cubic(const Spline *spline, int point, double cubic[4]);

typedef struct {
    double value, slope;
} SplineValue;

SplineValue spline_at(const Spline *spline, double x);

#include "pair/spline.h"

#include "base/memory.h"

/* The curvature is continuous at each inner point, which is a tridiagonal system in the slopes. */
Spline spline_fit(int count, const double *x, const double *y, double first_slope,
                  double last_slope) {
    double *slope = memory_zeroed((size_t)count, sizeof *slope);
    double *upper = memory_zeroed((size_t)count, sizeof *upper);
    slope[0] = first_slope;
    slope[count - 1] = last_slope;
    for (int k = 1; k < count - 1; k++) {
        double before = 1 / (x[k] - x[k - 1]), after = 1 / (x[k + 1] - x[k]);
        double source =
            3 * ((y[k] - y[k - 1]) * before * before + (y[k + 1] - y[k]) * after * after);
        double pivot = 2 * (before + after) - before * upper[k - 1];
        upper[k] = after / pivot;
        slope[k] = (source - before * slope[k - 1]) / pivot;
    }
    for (int k = count - 2; k > 0; k--)
        slope[k] -= upper[k] * slope[k + 1];
    free(upper);
    return (Spline){count, x, y, slope};
}

void spline_release(Spline *spline) {
    free(spline->slope);
}

void spline_cubic(const Spline *spline, int point, double cubic[4]) {
    double width = spline->x[point + 1] - spline->x[point];
    double rise = spline->y[point + 1] - spline->y[point];
    double first = spline->slope[point] * width, last = spline->slope[point + 1] * width;
    cubic[0] = spline->y[point];
    cubic[1] = first;
    cubic[2] = 3 * rise - 2 * first - last;
    cubic[3] = first + last - 2 * rise;
}

SplineValue spline_at(const Spline *spline, double x) {
    int low = 0, high = spline->count - 1;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        *(spline->x[middle] > x ? &high : &low) = middle;
    }
    double c[4], width = spline->x[high] - spline->x[low], t = (x - spline->x[low]) / width;
    spline_cubic(spline, low, c);
    return (SplineValue){((c[3] * t + c[2]) * t + c[1]) * t + c[0],
                         ((3 * c[3] * t + 2 * c[2]) * t + c[1]) / width};
}

/* The shape of the stencil on one axis: how much of a charge each of its points gets. */
#pragma once

#include "kspace/settings.h"

/* For each point, a polynomial in the atom's offset t from the middle of its cell. */
typedef struct {
    int order;                                     /* the number of points, and of terms */
    double of_power[HIGHEST_ORDER][HIGHEST_ORDER]; /* [power][point] */
} Window;

/* Hockney and Eastwood's B-spline, which is best for the longest waves. */
Window window_of_spline(int order);

/* How much the aliasing of a wave adds to the square of the force error, at the midpoints of equal
 * steps in frequency, from 0 to a band's edge. */
enum { SPECTRUM_STEPS = 32 };
typedef struct {
    double weight[SPECTRUM_STEPS];
} Spectrum;

/* The window with the least error over a spectrum. `edge` is in cycles per mesh spacing. */
Window window_for_spectrum(int order, const Spectrum *spectrum, double edge);
double window_square_error(const Window *window, const Spectrum *spectrum, double edge);

/* Of the window's Fourier transform U at a frequency f. */
typedef struct {
    double transform;
    double aliases; /* the sum of U^2(f + m) over m != 0 */
} Response;

Response window_response(const Window *window, double frequency);

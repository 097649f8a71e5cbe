#include "system/band.h"

#include <math.h>

void band_factor_series(const Band *band, double series[BAND_TERMS]) {
    double term = 1, sum = 0;
    for (int n = 0; n < BAND_TERMS; n++) {
        term *= pow(band->shape / (2 * (n + 1)), 2);
        series[n] = term;
        sum += term;
    }
    for (int n = 0; n < BAND_TERMS; n++)
        series[n] /= sum;
}

/* The potential is 2 / pi times the integral of S sin(kr) / kr over k. Term by term, that takes the
 * integrals of (1 - x^2)^n x^2m from 0 to 1, which follow from one another by parts. */
void band_potential_series(const Band *band, long double series[BAND_POTENTIAL_TERMS]) {
    double factor[BAND_TERMS];
    band_factor_series(band, factor);
    long double sine_term = M_2_PIl;
    for (int m = 0; m < BAND_POTENTIAL_TERMS; m++) {
        long double integral = 1.0L / (2 * m + 1), moment = 0;
        for (int n = 1; n <= BAND_TERMS; n++) {
            integral *= 2.0L * n / (2 * (n + m) + 1);
            moment += factor[n - 1] * integral;
        }
        series[m] = sine_term * moment;
        sine_term /= -(2 * m + 2) * (2 * m + 3);
    }
}

long double band_potential(const long double *series, int order, long double y) {
    long double sum = 0;
    for (int m = BAND_POTENTIAL_TERMS - 1; m >= order; m--)
        sum = sum * y * y + series[m] * (order == 0 ? 1 : -2 * m);
    return sum;
}

/* The tables of PPPM that do not depend on the box. */
#include "kspace/pppm.h"

#include <string.h>

enum { MOST_ALIASES = 1000 };
/* The aliases of a stencil's transform are summed until their squares fall to this. */
static const double NEGLIGIBLE_ALIAS = 1e-17;

_Static_assert((int)HIGHEST_ORDER < (int)STENCIL_LANES, "a stencil must fit a vector");

/* Cox and de Boor's recursion, on polynomials in the offset t:
 *
 *     (n - 1) w_n[j] = (n - j - 1/2 + t) w_n-1[j - 1] + (j + 1/2 - t) w_n-1[j] */
void pppm_fill_spline(Stencil *stencil) {
    double weight[STENCIL_LANES][STENCIL_LANES] = {{1}}; /* [power][point] */
    for (int n = 2; n <= stencil->order; n++) {
        double next[STENCIL_LANES][STENCIL_LANES] = {{0}};
        for (int power = 0; power < n - 1; power++)
            for (int j = 0; j < n - 1; j++) {
                double term = weight[power][j] / (n - 1);
                next[power][j] += (j + 0.5) * term;
                next[power + 1][j] -= term;
                next[power][j + 1] += (n - j - 1.5) * term;
                next[power + 1][j + 1] += term;
            }
        memcpy(weight, next, sizeof weight);
    }
    for (int power = 0; power < STENCIL_LANES; power++)
        for (int j = 0; j < STENCIL_LANES; j++) {
            stencil->weight.of_power[power][j] = (scalar)weight[power][j];
            if (power > 0)
                stencil->slope.of_power[power - 1][j] = (scalar)(power * weight[power][j]);
        }
}

/* sum_m U(f + m) U(f + m + j), for j = 0, 1 and 2 */
static void sum_overlaps(int order, double frequency, double overlap[3]) {
    int reach = 2 + (int)fmin(pow(NEGLIGIBLE_ALIAS, -0.5 / order), MOST_ALIASES);
    double u[3] = {0, 0, 0};
    for (int m = -reach; m <= reach; m++) {
        u[2] = u[1];
        u[1] = u[0];
        u[0] = stencil_transform(order, frequency + m);
        for (int j = 0; j < 3; j++)
            overlap[j] += u[0] * u[j];
    }
    /* With an even order, an offset of 0 is midway between mesh points. */
    if (order % 2 == 0)
        overlap[1] = -overlap[1];
}

void pppm_fill_axis_tables(scalar *tables, int pitch, int order, int points, bool is_halved) {
    for (int i = 0; i < (is_halved ? points / 2 + 1 : points); i++) {
        int cycles = 2 * i < points ? i : i - points;
        bool is_nyquist = 2 * i == points;
        double frequency = (double)cycles / points, overlap[3] = {0, 0, 0};
        sum_overlaps(order, frequency, overlap);
        tables[(is_nyquist ? AXIS_NYQUIST_CYCLES : AXIS_CYCLES) * pitch + i] = (scalar)cycles;
        tables[AXIS_DECONVOLUTION * pitch + i] =
            (scalar)pow(stencil_transform(order, frequency) / overlap[0], 2);
        tables[AXIS_MULTIPLICITY * pitch + i] = is_halved && i > 0 && !is_nyquist ? 2 : 1;
        for (int j = 0; j < 3; j++)
            tables[(AXIS_OVERLAP + j) * pitch + i] = (scalar)overlap[j];
    }
}

/* The tables of PPPM that do not depend on the box. */
#include "kspace/pppm.h"

enum { MOST_ALIASES = 1000 };
/* The aliases of a stencil's transform are summed until their squares fall to this. */
static const double NEGLIGIBLE_ALIAS = 1e-17;

_Static_assert((int)HIGHEST_ORDER < (int)STENCIL_LANES, "a stencil must fit a vector");

void pppm_fill_spline(Stencil *stencil, const Window *window) {
    for (int power = 0; power < window->order; power++)
        for (int j = 0; j < window->order; j++) {
            double weight = window->of_power[power][j];
            stencil->weight.of_power[power][j] = (scalar)weight;
            if (power > 0)
                stencil->slope.of_power[power - 1][j] = (scalar)(power * weight);
        }
}

Modes pppm_describe_modes(const PppmChoice *choice, int pitch) {
    Modes modes = {.pitch = pitch,
                   .order = choice->order,
                   .points = choice->points,
                   .aliases = choice->aliases,
                   .last_square = NEGLIGIBLE_SQUARE,
                   .has_band = choice->band.edge > 0};
    if (!modes.has_band)
        return modes;
    double series[BAND_TERMS], last_square = pow(choice->band.edge / (2 * choice->g_ewald), 2);
    band_factor_series(&choice->band, series);
    modes.last_square = (scalar)last_square;
    modes.per_last_square = (scalar)(1 / last_square);
    for (int n = 0; n < BAND_TERMS; n++)
        modes.band_series[n] = (scalar)series[n];
    return modes;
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

/* Returns U. Only a B-spline serves ad, which alone needs the overlaps past the first. */
static double find_overlaps(const PppmChoice *choice, double frequency, double overlap[3]) {
    if (choice->band.edge == 0) {
        sum_overlaps(choice->order, frequency, overlap);
        return stencil_transform(choice->order, frequency);
    }
    Response response = window_response(&choice->window, frequency);
    overlap[0] = response.transform * response.transform + response.aliases;
    return response.transform;
}

void pppm_fill_axis_tables(scalar *tables, int pitch, const PppmChoice *choice, int axis) {
    int points = choice->points.at[axis];
    bool is_halved = axis == 2;
    for (int i = 0; i < (is_halved ? points / 2 + 1 : points); i++) {
        int cycles = 2 * i < points ? i : i - points;
        bool is_nyquist = 2 * i == points;
        double overlap[3] = {0, 0, 0};
        double transform = find_overlaps(choice, (double)cycles / points, overlap);
        tables[(is_nyquist ? AXIS_NYQUIST_CYCLES : AXIS_CYCLES) * pitch + i] = (scalar)cycles;
        tables[AXIS_DECONVOLUTION * pitch + i] = (scalar)pow(transform / overlap[0], 2);
        tables[AXIS_MULTIPLICITY * pitch + i] = is_halved && i > 0 && !is_nyquist ? 2 : 1;
        for (int j = 0; j < 3; j++)
            tables[(AXIS_OVERLAP + j) * pitch + i] = (scalar)overlap[j];
    }
}

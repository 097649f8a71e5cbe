/* Hockney and Eastwood's optimal influence function, for one mode of the mesh:
 *
 *     G = sum_m U^2(k_m) exp(-kappa_m^2) (kappa . kappa_m) / (kappa^2 kappa_m^2) / (sum_m
 * U^2(k_m))^2
 *
 * U is the stencil's transform, and k_m the aliases of k. Whatever does not depend on the box is in
 * tables by axis. The rest costs less than reading a stored G, so a barostat costs nothing.
 * A band's factor (system/band.h) takes the place of the Gaussian, and leaves only m = 0. */
#pragma once

#include "kspace/reduced.h"
#include "system/band.h"

/* The tables of an axis, by mesh index. They are 0 beyond the last mode. */
typedef enum {
    /* A mode's signed number of cycles is in one of these two. The one at half the sampling rate is
     * its own opposite, so it has no derivative, and no cross terms with the others. */
    AXIS_CYCLES,
    AXIS_NYQUIST_CYCLES,
    AXIS_DECONVOLUTION, /* U^2 / (sum_m U^2)^2 */
    AXIS_MULTIPLICITY,  /* 2 where the real transform leaves out the opposite mode */
    AXIS_OVERLAP,       /* three tables: sum_m U(k_m) U(k_m+j), for j = 0, 1, 2 */
    AXIS_TABLES = AXIS_OVERLAP + 3
} AxisTable;

typedef struct {
    const scalar *tables; /* [axis][table][pitch] */
    int pitch, order;
    ivec3 points, aliases;
    scalar last_square; /* the kappa^2 from which on G is 0 */
    bool has_band;
    scalar per_last_square, band_series[BAND_TERMS];
} Modes;

PHYSICS const scalar *axis_table(const Modes *modes, int table, int axis) {
    return modes->tables + (ptrdiff_t)(axis * AXIS_TABLES + table) * modes->pitch;
}

PHYSICS scalar axis_value(const Modes *modes, int table, int axis, int index) {
    return axis_table(modes, table, axis)[index];
}

PHYSICS Triple axis_values(const Modes *modes, int table, ivec3 index) {
    return triple_of(axis_value(modes, table, 0, index.x), axis_value(modes, table, 1, index.y),
                     axis_value(modes, table, 2, index.z));
}

/* A mode with kappa^2 beyond NEGLIGIBLE_SQUARE is lost in rounding. */
#ifdef DUOMD_DOUBLE
enum { NEGLIGIBLE_SQUARE = 40, EXP_TERMS = 13, FRACTION_BITS = 52, EXPONENT_BIAS = 1023 };
#else
enum { NEGLIGIBLE_SQUARE = 18, EXP_TERMS = 7, FRACTION_BITS = 23, EXPONENT_BIAS = 127 };
#endif

typedef union {
    scalar value;
    scalar_int bits;
} ScalarPun;

/* `value` or 0, with no branch for a vectoriser to balk at. */
PHYSICS scalar value_if(bool condition, scalar value) {
    ScalarPun pun = {value};
    pun.bits &= -(scalar_int)condition;
    return pun.value;
}

/* exp(-square), or 0 if that is negligible. Unlike libm's, it vectorises. */
PHYSICS scalar gaussian(scalar square) {
    bool counts = square < (scalar)NEGLIGIBLE_SQUARE;
    square = value_if(counts, square);
    int halvings = (int)(square * (scalar)M_LOG2E + (scalar)0.5);
    scalar rest = (scalar)halvings * (scalar)M_LN2 - square, series = 1;
    UNROLL(16)
    for (int n = EXP_TERMS; n > 0; n--)
        series = 1 + rest * (scalar)(1.0 / n) * series;
    ScalarPun power;
    power.bits = (scalar_int)(EXPONENT_BIAS - halvings) << FRACTION_BITS;
    return value_if(counts, series * power.value);
}

typedef struct {
    Triple kappa, nyquist_kappa; /* the wave vector is their sum */
    scalar inverse_square;       /* -d ln G / d kappa^2 - 1, which a Gaussian makes 1 / kappa^2 */
    scalar influence;
} Mode;

/* U^2 of an alias, over U^2 of the mode itself. */
PHYSICS scalar alias_weight(int order, scalar cycles, scalar alias_cycles) {
    scalar ratio = alias_cycles == cycles ? 1 : cycles / alias_cycles, weight = 1;
    for (int i = 0; i < order; i++)
        weight *= ratio * ratio;
    return weight;
}

/* The sum over m != 0 in G, but for the factors that the terms share. */
PHYSICS scalar alias_sum(const Modes *modes, const Basis *basis, Triple own) {
    Triple kappa = wave_vector(basis, own);
    ivec3 reach = modes->aliases, n = modes->points;
    scalar sum = 0;
    for (int x = -reach.x; x <= reach.x; x++)
        for (int y = -reach.y; y <= reach.y; y++)
            for (int z = -reach.z; z <= reach.z; z++) {
                Triple cycles = triple_of(own.x + x * n.x, own.y + y * n.y, own.z + z * n.z);
                Triple alias = wave_vector(basis, cycles);
                scalar square = triple_dot(alias, alias);
                if ((x || y || z) && square < (scalar)NEGLIGIBLE_SQUARE)
                    sum += gaussian(square) * triple_dot(kappa, alias) / square *
                           alias_weight(modes->order, own.x, cycles.x) *
                           alias_weight(modes->order, own.y, cycles.y) *
                           alias_weight(modes->order, own.z, cycles.z);
            }
    return sum;
}

/* Nyquist cycles count with both signs, so that a mode and its opposite have the same G. */
PHYSICS scalar alias_terms(const Modes *modes, const Basis *basis, ivec3 index) {
    Triple a = axis_values(modes, AXIS_CYCLES, index);
    Triple b = axis_values(modes, AXIS_NYQUIST_CYCLES, index);
    int signs = triple_dot(b, b) > 0 ? 2 : 1;
    scalar sum = 0;
    for (int i = 0; i < signs; i++, b = triple_scale(-1, b))
        sum += alias_sum(modes, basis, triple_of(a.x + b.x, a.y + b.y, a.z + b.z));
    return sum / (scalar)signs;
}

PHYSICS bool modes_have_aliases(const Modes *modes) {
    return modes->aliases.x || modes->aliases.y || modes->aliases.z;
}

/* S, and in *decay -d ln S / d kappa^2. */
PHYSICS scalar band_factor(const Modes *modes, scalar square, scalar *decay) {
    scalar u = 1 - square * modes->per_last_square;
    bool counts = u > 0;
    u = value_if(counts, u);
    scalar sum = modes->band_series[BAND_TERMS - 1], slope = 0;
    UNROLL(32)
    for (int n = BAND_TERMS - 2; n >= 0; n--) {
        slope = slope * u + sum;
        sum = sum * u + modes->band_series[n];
    }
    *decay = value_if(counts, (sum + u * slope) * modes->per_last_square / (u * sum));
    return u * sum;
}

/* A loop that knows the two flags as constants can be vectorised. */
PHYSICS Mode mode_of_kind(const Modes *modes, const Basis *basis, ivec3 index, bool has_aliases,
                          bool has_band) {
    Mode mode;
    mode.kappa = wave_vector(basis, axis_values(modes, AXIS_CYCLES, index));
    mode.nyquist_kappa = wave_vector(basis, axis_values(modes, AXIS_NYQUIST_CYCLES, index));
    scalar square =
        triple_dot(mode.kappa, mode.kappa) + triple_dot(mode.nyquist_kappa, mode.nyquist_kappa);
    scalar inverse_square = value_if(square > 0, 1 / square), decay = 1;
    scalar damping = has_band ? band_factor(modes, square, &decay) : gaussian(square);
    if (has_aliases)
        damping += alias_terms(modes, basis, index);
    Triple factor = axis_values(modes, AXIS_DECONVOLUTION, index);
    mode.influence = factor.x * factor.y * factor.z * damping * inverse_square;
    mode.inverse_square = has_band ? inverse_square + (decay - 1) : inverse_square;
    return mode;
}

PHYSICS Mode mode_at(const Modes *modes, const Basis *basis, ivec3 index, bool has_aliases) {
    return mode_of_kind(modes, basis, index, has_aliases, modes->has_band);
}

/* Adds to the energy and the virial, in sums whose slots are `stride` apart. */
PHYSICS void mode_tally(const Modes *modes, const Mode *mode, ivec3 index, Complex density,
                        double *sums, int stride) {
    scalar energy = (scalar)0.5 * axis_value(modes, AXIS_MULTIPLICITY, 2, index.z) *
                    mode->influence * complex_square_norm(density);
    wave_tally(energy, mode->inverse_square, mode->kappa, mode->nyquist_kappa, sums, stride);
}

/* Adds to the harmonics of a unit charge's energy with itself (see analytic_slope). */
PHYSICS void mode_tally_self(const Modes *modes, const Mode *mode, ivec3 index, double *sums,
                             int stride) {
    scalar weight = axis_value(modes, AXIS_MULTIPLICITY, 2, index.z) * mode->influence;
    Triple mean = axis_values(modes, AXIS_OVERLAP, index);
    UNROLL(8)
    for (int j = 0; j < 2; j++) {
        Triple harmonic = axis_values(modes, AXIS_OVERLAP + 1 + j, index);
        sums[(SUM_SELF_ENERGY + j) * stride] += weight * mean.y * mean.z * harmonic.x;
        sums[(SUM_SELF_ENERGY + 2 + j) * stride] += weight * mean.x * mean.z * harmonic.y;
        sums[(SUM_SELF_ENERGY + 4 + j) * stride] += weight * mean.x * mean.y * harmonic.z;
    }
}

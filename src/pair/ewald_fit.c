/* Chebyshev fits of the smooth part of the Ewald split. */
#include "pair/model.h"

enum { NODES = 2 * EWALD_MOST_TERMS };

static const struct {
    double vanishes_at; /* the g r at which erfc(g r) is lost in the rounding of 1 */
    double tolerance;   /* of a dropped term, relative to the function at r = 0 */
} limits[] = {[PRECISION_MIXED] = {4.2, 1e-7}, [PRECISION_DOUBLE] = {6, 1e-15}};

/* (2 / sqrt(pi)) times the integral of u^(2 order) exp(-z u^2) over u from 0 to 1, by the series of
 * the Boys function, whose terms are all positive. With z = (g r)^2, erf(g r) / r is g times order
 * 0, and its force over r is 2 g^3 times order 1. */
static long double boys(int order, long double z) {
    long double term = 1.0L / (2 * order + 1), sum = 0;
    for (int k = 1; sum + term > sum; k++) {
        sum += term;
        term *= 2 * z / (2 * (order + k) + 1);
    }
    return M_2_SQRTPIl * expl(-z) * sum;
}

/* The smooth part's energy (order 0) and force over r (order 1), as sums of the T_k(t). */
typedef struct {
    long double of_order[2][EWALD_MOST_TERMS];
} Expansion;

static long double node_t(int node) {
    return cosl(M_PIl * (node + 0.5L) / NODES);
}

/* r^2 over the cutoff's square. */
static long double node_square(int node) {
    return (node_t(node) + 1) / 2;
}

static void add_node(long double *chebyshev, int node, long double value) {
    long double t = node_t(node), present = 1, previous = t;
    for (int k = 0; k < EWALD_MOST_TERMS; k++) {
        chebyshev[k] += value * present * (k == 0 ? 1 : 2) / NODES;
        long double next = 2 * t * present - previous;
        previous = present;
        present = next;
    }
}

/* Collects powers of t, through T_(k+1) = 2 t T_k - T_(k-1). */
static void to_powers(const long double *chebyshev, int terms, double *powers) {
    long double basis[EWALD_MOST_TERMS][EWALD_MOST_TERMS] = {{1}, {0, 1}};
    for (int k = 2; k < terms; k++)
        for (int power = 0; power <= k; power++)
            basis[k][power] = (power > 0 ? 2 * basis[k - 1][power - 1] : 0) - basis[k - 2][power];
    for (int power = 0; power < terms; power++) {
        long double sum = 0;
        for (int k = terms - 1; k >= power; k--)
            sum += chebyshev[k] * basis[k][power];
        powers[power] = (double)sum;
    }
}

/* Keeps at least `terms`, and drops those of the force from where they are within `tolerance`. */
static void keep_terms(PairModel *model, const Expansion *expansion, double cutoff, int terms,
                       long double tolerance) {
    const long double *force = expansion->of_order[1];
    while (terms + 2 < EWALD_MOST_TERMS && hypotl(force[terms], force[terms + 1]) > tolerance)
        terms = terms == EWALD_FEW_TERMS ? EWALD_USUAL_TERMS : terms + 2;
    model->ewald_terms = terms;
    model->ewald_scale = 2 / (cutoff * cutoff);
    to_powers(expansion->of_order[0], terms, model->ewald_energy);
    to_powers(force, terms, model->ewald_force_over_r);
}

double fit_ewald(PairModel *model, double g_ewald, double cutoff, Precision precision) {
    cutoff = fmin(cutoff, limits[precision].vanishes_at / g_ewald);
    const double factor[] = {g_ewald, 2 * pow(g_ewald, 3)};
    Expansion expansion = {0};
    for (int order = 0; order < 2; order++)
        for (int node = 0; node < NODES; node++)
            add_node(expansion.of_order[order], node,
                     factor[order] * boys(order, node_square(node) * pow(g_ewald * cutoff, 2)));
    keep_terms(model, &expansion, cutoff, EWALD_USUAL_TERMS,
               limits[precision].tolerance * factor[1] * boys(1, 0));
    return cutoff;
}

void fit_band(PairModel *model, const Band *band, double cutoff, Precision precision) {
    long double series[BAND_POTENTIAL_TERMS];
    band_potential_series(band, series);
    const double factor[] = {band->edge, pow(band->edge, 3)};
    Expansion expansion = {0};
    for (int order = 0; order < 2; order++)
        for (int node = 0; node < NODES; node++) {
            long double y = band->edge * cutoff * sqrtl(node_square(node));
            add_node(expansion.of_order[order], node,
                     factor[order] * band_potential(series, order, y));
        }
    long double rounding = limits[precision].tolerance * factor[1] * band_potential(series, 1, 0);
    keep_terms(model, &expansion, cutoff, EWALD_FEWEST_TERMS,
               fmaxl(band->tolerance / pow(cutoff, 3), rounding));
}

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

/* Expands boys(order, z) in the T_k(t), where z runs from 0 to last_z as t runs from -1 to 1. */
static void expand(int order, double last_z, long double chebyshev[EWALD_MOST_TERMS]) {
    for (int node = 0; node < NODES; node++) {
        long double angle = M_PIl * (node + 0.5L) / NODES;
        long double value = boys(order, (cosl(angle) + 1) / 2 * last_z);
        for (int k = 0; k < EWALD_MOST_TERMS; k++)
            chebyshev[k] += value * cosl(k * angle) * (k == 0 ? 1 : 2) / NODES;
    }
}

/* Collects powers of t, through T_(k+1) = 2 t T_k - T_(k-1). */
static void to_powers(const long double *chebyshev, int terms, double factor, double *powers) {
    long double basis[EWALD_MOST_TERMS][EWALD_MOST_TERMS] = {{1}, {0, 1}};
    for (int k = 2; k < terms; k++)
        for (int power = 0; power <= k; power++)
            basis[k][power] = (power > 0 ? 2 * basis[k - 1][power - 1] : 0) - basis[k - 2][power];
    for (int power = 0; power < terms; power++) {
        long double sum = 0;
        for (int k = terms - 1; k >= power; k--)
            sum += chebyshev[k] * basis[k][power];
        powers[power] = (double)(factor * sum);
    }
}

double fit_ewald(PairModel *model, double g_ewald, double cutoff, Precision precision) {
    cutoff = fmin(cutoff, limits[precision].vanishes_at / g_ewald);
    long double energy[EWALD_MOST_TERMS] = {0}, force[EWALD_MOST_TERMS] = {0};
    expand(0, pow(g_ewald * cutoff, 2), energy);
    expand(1, pow(g_ewald * cutoff, 2), force);

    int terms = EWALD_USUAL_TERMS;
    while (terms + 2 < EWALD_MOST_TERMS &&
           fabsl(force[terms]) > limits[precision].tolerance * boys(1, 0))
        terms += 2;
    model->ewald_terms = terms;
    model->ewald_scale = 2 / (cutoff * cutoff);
    to_powers(energy, terms, g_ewald, model->ewald_energy);
    to_powers(force, terms, 2 * pow(g_ewald, 3), model->ewald_force_over_r);
    return cutoff;
}

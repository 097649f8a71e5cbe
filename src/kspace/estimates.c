#include "kspace/estimates.h"

#include "base/memory.h"
#include "kspace/settings.h"

vec3 problem_lengths(const Problem *problem) {
    vec3 length = box_lengths(&problem->box);
    length.z *= problem->stretch;
    return length;
}

vec3 cell_edge_lengths(const Box *box, double stretch) {
    return vec3_of(vec3_norm(box_span(box, vec3_of(1, 0, 0))),
                   vec3_norm(box_span(box, vec3_of(0, 1, 0))),
                   vec3_norm(box_span(box, vec3_of(0, 0, stretch))));
}

static double real_space_prefactor(const Problem *problem) {
    return 2 * problem->strength /
           sqrt(problem->atoms * problem->cutoff * box_volume(&problem->box));
}

double estimate_real_space(const Problem *problem, double g) {
    return real_space_prefactor(problem) * exp(-g * g * problem->cutoff * problem->cutoff);
}

double estimate_g_ewald(const Problem *problem) {
    double ratio = problem->accuracy / real_space_prefactor(problem);
    /* Where any g would do, LAMMPS has a rule of thumb. */
    return (ratio < 1 ? sqrt(-log(ratio)) : 1.35 - 0.15 * log(problem->accuracy)) / problem->cutoff;
}

double estimate_ewald_axis(const Problem *problem, double g, int axis, int kmax) {
    double length = problem_lengths(problem).at[axis], reach = M_PI * kmax / (g * length);
    return 2 * problem->strength * g / length / sqrt(M_PI * kmax * problem->atoms) *
           exp(-reach * reach);
}

/* Deserno and Holm's expansion coefficients, by order. */
static const double ik_coefficients[HIGHEST_ORDER + 1][HIGHEST_ORDER] = {
    [2] = {1. / 50, 5. / 294},
    [3] = {1. / 588, 7. / 1440, 21. / 3872},
    [4] = {1. / 4320, 3. / 1936, 7601. / 2271360, 143. / 28800},
    [5] = {1. / 23232, 7601. / 13628160, 143. / 69120, 517231. / 106536960,
           106640677. / 11737571328},
    [6] = {691. / 68140800, 13. / 57600, 47021. / 35512320, 9694607. / 2095994880,
           733191589. / 59609088000, 326190917. / 11700633600},
    [7] = {1. / 345600, 3617. / 35512320, 745739. / 838397952, 56399353. / 12773376000,
           25091609. / 1560084480, 1755948832039. / 36229939200000, 4887769399. / 37838389248},
};

double estimate_ik_axis(const Problem *problem, double g, int order, int axis, double spacing) {
    double length = problem_lengths(problem).at[axis], series = 0;
    for (int m = 0; m < order; m++)
        series += ik_coefficients[order][m] * pow(spacing * g, 2 * m);
    return problem->strength * pow(spacing * g, order) *
           sqrt(g * length * sqrt(2 * M_PI) * series / problem->atoms) / (length * length);
}

double estimate_of_axes(vec3 errors) {
    return vec3_norm(errors) / sqrt(3);
}

vec3 counts_along_edges(const Box *box, ivec3 counts) {
    vec3 length = box_lengths(box);
    double x = counts.x / length.x, y = counts.y / length.y, z = counts.z / length.z;
    return vec3_of(length.x * x, fabs(box->xy) * x + length.y * y,
                   fabs(box->xz) * x + fabs(box->yz) * y + length.z * z);
}

double stencil_transform(int order, double frequency) {
    return frequency == 0 ? 1 : pow(sin(M_PI * frequency) / (M_PI * frequency), order);
}

enum { ALIAS_REACH = 2, ALIASES = 2 * ALIAS_REACH + 1 };
/* Squared Gaussians below this add nothing to any error that double can reach. */
static const double NEGLIGIBLE_DAMPING = 1e-30;

/* What one axis gives to the sums over the aliases k_m of a wave vector. U is the stencil's
 * transform, and S the Gaussian exp(-k^2 / 4g^2). */
typedef struct {
    double k2[ALIASES], s2[ALIASES]; /* by alias, nearest first */
    double u2_excess, u2_s_excess;   /* the sums of U^2 and U^2 S over their first terms, less 1 */
    double k2_excess;                /* the mean of k_m^2 - k^2, weighted by U^2 */
    int multiplicity;                /* 2 if it stands for -k too */
} AliasSums;

static AliasSums alias_sums(double g, int order, double length, int points, int index) {
    AliasSums sums = {.multiplicity = index == 0 || 2 * index == points ? 1 : 2};
    for (int m = 0; m < ALIASES; m++) {
        double cycles = index + (double)points * (m % 2 ? -(m + 1) / 2 : m / 2);
        sums.k2[m] = pow(2 * M_PI * cycles / length, 2);
        sums.s2[m] = exp(-sums.k2[m] / (2 * g * g));
        double u2 = m == 0 ? 0 : pow(index / cycles, 2 * order), rise = sums.k2[m] - sums.k2[0];
        sums.u2_excess += u2;
        sums.u2_s_excess += u2 * exp(-rise / (4 * g * g));
        sums.k2_excess += u2 * rise;
    }
    sums.k2_excess /= 1 + sums.u2_excess;
    return sums;
}

static AliasSums *alias_sums_new(double g, int order, double length, int points) {
    AliasSums *sums = memory_zeroed(points / 2 + 1, sizeof *sums);
    for (int i = 0; i <= points / 2; i++)
        sums[i] = alias_sums(g, order, length, points, i);
    return sums;
}

/* (1 + a)(1 + b) - 1 */
static double compound(double a, double b) {
    return a + b + a * b;
}

/* sum S^2 / k^2 - (sum U^2 S)^2 / (sum U^2 sum U^2 k^2). On a fine mesh the two nearly cancel, so
 * their first terms are taken out beforehand. */
static double ad_mode_error(const AliasSums *x, const AliasSums *y, const AliasSums *z) {
    double s2 = x->s2[0] * y->s2[0] * z->s2[0], k2 = x->k2[0] + y->k2[0] + z->k2[0], error = 0;
    if (s2 <= NEGLIGIBLE_DAMPING)
        return 0;
    for (int i = 0; i < ALIASES && x->s2[i] > NEGLIGIBLE_DAMPING; i++)
        for (int j = 0; j < ALIASES && x->s2[i] * y->s2[j] > NEGLIGIBLE_DAMPING; j++)
            for (int k = !i && !j;
                 k < ALIASES && x->s2[i] * y->s2[j] * z->s2[k] > NEGLIGIBLE_DAMPING; k++)
                error += x->s2[i] * y->s2[j] * z->s2[k] / (x->k2[i] + y->k2[j] + z->k2[k]);
    double u2_s = compound(compound(x->u2_s_excess, y->u2_s_excess), z->u2_s_excess);
    double u2 = compound(compound(x->u2_excess, y->u2_excess), z->u2_excess);
    double below = compound(compound(u2, u2), (x->k2_excess + y->k2_excess + z->k2_excess) / k2);
    return error + s2 / k2 * (below - compound(u2_s, u2_s)) / (1 + below);
}

double estimate_ad(const Problem *problem, double g, int order, ivec3 points) {
    vec3 length = problem_lengths(problem);
    AliasSums *x = alias_sums_new(g, order, length.x, points.x),
              *y = alias_sums_new(g, order, length.y, points.y),
              *z = alias_sums_new(g, order, length.z, points.z);
    double q = 0;
    for (int i = 0; i <= points.x / 2; i++)
        for (int j = 0; j <= points.y / 2; j++)
            for (int k = i == 0 && j == 0; k <= points.z / 2; k++)
                q += x[i].multiplicity * y[j].multiplicity * z[k].multiplicity *
                     ad_mode_error(&x[i], &y[j], &z[k]);
    free(x);
    free(y);
    free(z);
    return 4 * M_PI * problem->strength * sqrt(fmax(q, 0) / problem->atoms) /
           (length.x * length.y * length.z);
}

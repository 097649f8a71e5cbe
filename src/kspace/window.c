#include "kspace/window.h"

#include <complex.h>

/* Cox and de Boor's recursion, on polynomials in the offset t:
 *
 *     (n - 1) w_n[j] = (n - j - 1/2 + t) w_n-1[j - 1] + (j + 1/2 - t) w_n-1[j] */
Window window_of_spline(int order) {
    Window window = {.order = 1, .of_power = {{1}}};
    for (int n = 2; n <= order; n++) {
        Window next = {.order = n};
        for (int power = 0; power < n - 1; power++)
            for (int j = 0; j < n - 1; j++) {
                double term = window.of_power[power][j] / (n - 1);
                next.of_power[power][j] += (j + 0.5) * term;
                next.of_power[power + 1][j] -= term;
                next.of_power[power][j + 1] += (n - j - 1.5) * term;
                next.of_power[power + 1][j + 1] += term;
            }
        window = next;
    }
    return window;
}

/* Gauss and Legendre's rule for a mean over the offset. */
enum { NODES = 8 };
static const double NODE_OFFSET[NODES] = {
    -0.48014492824876815, -0.39833323870681335, -0.2627662049581645, -0.0917173212478249,
    0.0917173212478249,   0.2627662049581645,   0.39833323870681335, 0.48014492824876815};
static const double NODE_WEIGHT[NODES] = {
    0.05061426814518815, 0.11119051722668725, 0.15685332293894365, 0.181341891689181,
    0.181341891689181,   0.15685332293894365, 0.11119051722668725, 0.05061426814518815};

/* A wave's value at each point of the stencil, and its conjugate at each node. */
typedef struct {
    double complex at_point[HIGHEST_ORDER], at_node[NODES];
} Wave;

static Wave wave_of(int order, double frequency) {
    Wave wave;
    for (int j = 0; j < order; j++)
        wave.at_point[j] = cexp(I * M_PI * frequency * (2 * j + 1 - order));
    for (int node = 0; node < NODES; node++)
        wave.at_node[node] = cexp(-2 * I * M_PI * frequency * NODE_OFFSET[node]);
    return wave;
}

/* The wave that the stencil reads, over the true one, has the mean U and the variance of the
 * aliases. */
static Response response_to(const Window *window, const Wave *wave) {
    double complex of_power[HIGHEST_ORDER] = {0}, ratio[NODES] = {0};
    for (int power = 0; power < window->order; power++)
        for (int j = 0; j < window->order; j++)
            of_power[power] += window->of_power[power][j] * wave->at_point[j];
    Response response = {0, 0};
    for (int node = 0; node < NODES; node++) {
        for (int power = window->order - 1; power >= 0; power--)
            ratio[node] = ratio[node] * NODE_OFFSET[node] + of_power[power];
        ratio[node] *= wave->at_node[node];
        response.transform += NODE_WEIGHT[node] * creal(ratio[node]);
    }
    for (int node = 0; node < NODES; node++) {
        double complex miss = ratio[node] - response.transform;
        response.aliases += NODE_WEIGHT[node] * creal(miss * conj(miss));
    }
    return response;
}

Response window_response(const Window *window, double frequency) {
    Wave wave = wave_of(window->order, frequency);
    return response_to(window, &wave);
}

static double frequency_of_step(int step, double edge) {
    return edge * (step + 0.5) / SPECTRUM_STEPS;
}

double window_square_error(const Window *window, const Spectrum *spectrum, double edge) {
    double sum = 0;
    for (int step = 0; step < SPECTRUM_STEPS; step++) {
        Response response = window_response(window, frequency_of_step(step, edge));
        sum += spectrum->weight[step] * response.aliases / pow(response.transform, 2);
    }
    return sum;
}

/* Normal equations, with several right-hand sides. */
typedef struct {
    long double matrix[HIGHEST_ORDER][HIGHEST_ORDER], sides[HIGHEST_ORDER][NODES];
} Equations;

/* By Gauss and Jordan's elimination, which leaves the solutions in `sides`. */
static void solve(Equations *e, int size) {
    for (int pivot = 0; pivot < size; pivot++)
        for (int row = 0; row < size; row++) {
            long double factor = row == pivot ? 0 : e->matrix[row][pivot] / e->matrix[pivot][pivot];
            for (int column = 0; column < size; column++)
                e->matrix[row][column] -= factor * e->matrix[pivot][column];
            for (int side = 0; side < NODES; side++)
                e->sides[row][side] -= factor * e->sides[pivot][side];
        }
    for (int row = 0; row < size; row++)
        for (int side = 0; side < NODES; side++)
            e->sides[row][side] /= e->matrix[row][row];
}

/* The polynomials that are nearest to the weights, by [point][node], in the sides of `solved`. */
static Window fit_polynomials(int order, const Equations *solved) {
    Equations e = {0};
    for (int node = 0; node < NODES; node++) {
        long double power[HIGHEST_ORDER] = {1};
        for (int k = 1; k < order; k++)
            power[k] = power[k - 1] * NODE_OFFSET[node];
        for (int row = 0; row < order; row++)
            for (int k = 0; k < order; k++) {
                e.matrix[row][k] += NODE_WEIGHT[node] * power[row] * power[k];
                e.sides[row][k] += NODE_WEIGHT[node] * power[row] * solved->sides[k][node];
            }
    }
    solve(&e, order);
    Window window = {.order = order};
    for (int power = 0; power < order; power++)
        for (int j = 0; j < order; j++)
            window.of_power[power][j] = (double)e.sides[power][j];
    return window;
}

/* Asks that the stencil read the wave times `transform`, at every node. */
static void add_wave(Equations *e, int order, const Wave *wave, double transform, double weight) {
    weight /= transform * transform;
    for (int j = 0; j < order; j++) {
        long double re = creal(wave->at_point[j]), im = cimag(wave->at_point[j]);
        for (int k = 0; k < order; k++)
            e->matrix[j][k] +=
                weight * (re * creal(wave->at_point[k]) + im * cimag(wave->at_point[k]));
        for (int node = 0; node < NODES; node++)
            e->sides[j][node] +=
                (re * creal(wave->at_node[node]) - im * cimag(wave->at_node[node])) * weight *
                transform;
    }
}

/* The transform of Kaiser's window, over its value at 0. Its main lobe ends at the first alias of
 * this part of the band, which was found by trial. */
static double kaiser_transform(int order, double edge, double frequency) {
    static const double BULK_OF_BAND = 0.68;
    double shape = M_PI * order * (1 - BULK_OF_BAND * edge);
    double root = sqrt(shape * shape - pow(M_PI * order * frequency, 2));
    return sinh(root) / root * shape / sinh(shape);
}

/* Given the transform, the best weights at each offset solve a least-squares problem (Fessler and
 * Sutton, IEEE Trans. Signal Process. 51, 560). They give the transform for the next round. */
Window window_for_spectrum(int order, const Spectrum *spectrum, double edge) {
    enum { ROUNDS = 3 };
    Wave waves[SPECTRUM_STEPS];
    for (int step = 0; step < SPECTRUM_STEPS; step++)
        waves[step] = wave_of(order, frequency_of_step(step, edge));
    Window window = {0};
    for (int round = 0; round < ROUNDS; round++) {
        Equations e = {0};
        for (int step = 0; step < SPECTRUM_STEPS; step++) {
            double transform = round == 0
                                   ? kaiser_transform(order, edge, frequency_of_step(step, edge))
                                   : response_to(&window, &waves[step]).transform;
            add_wave(&e, order, &waves[step], transform, spectrum->weight[step]);
        }
        solve(&e, order);
        window = fit_polynomials(order, &e);
    }
    return window;
}

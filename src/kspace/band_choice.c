/* Errors are squared here, and are for one charge in each cube of the cutoff's size, which is the
 * unit of length. */
#include "kspace/band_choice.h"

#include "kspace/aliasing.h"

/* The shares of the square error. They leave some room, since the estimates are statistical. */
static const double MESH_SHARE = 0.65, CUTOFF_SHARE = 0.15, FIT_SHARE = 0.05;
/* While more than this share is measured, the mesh's is divided by the second number. */
static const double MEASURED_MESH_SHARE = 0.7, REFINEMENT = 3;
/* A dilute system could do with a larger error than this, were its atoms not in clusters. */
static const double LARGEST_SQUARE_ERROR = 1e-3;
/* The least error beyond the cutoff comes with a shape this much below the edge. */
static const double SHAPE_OVER_EDGE = 0.985;
/* Spreading and gathering this many points of a stencil take as long as transforming one point of
 * the mesh. Between ranks, the mesh costs more by the second factor. */
static const double STENCIL_POINTS_PER_MESH_POINT = 32, SPLIT_MESH_COST = 2;
enum { SHORTEST_STENCIL = 4, MOST_REFINEMENTS = 6 };

/* The integral of the squared force beyond the cutoff. If the potential there is v / r, that is
 * 4 pi times v(1)^2 and the integral of v'^2, and v' is the cosine transform of S. */
static double cutoff_square_error(const Band *band) {
    enum { STEPS = 400 };
    const double step = 0.25;
    long double series[BAND_POTENTIAL_TERMS];
    double factor[BAND_TERMS], shape = band->shape;
    band_potential_series(band, series);
    band_factor_series(band, factor);
    double height = M_2_PI * band->edge * factor[0] / (shape * shape / 4);
    double sum = pow((double)(1 - band->edge * band_potential(series, 0, band->edge)), 2);
    for (int i = 0; i < STEPS; i++) {
        double y = band->edge + (i + 0.5) * step, root = sqrt(y * y - shape * shape);
        sum += pow(height * (sin(root) / root - sin(y) / y), 2) * step / band->edge;
    }
    return 4 * M_PI * sum;
}

/* The error falls about as exp(-edge), so that a few of Newton's steps will do. */
static Band band_for(double square_error) {
    enum { STEPS = 5 };
    Band band = {.edge = 10, .tolerance = sqrt(FIT_SHARE * square_error * 5 / (2 * M_PI))};
    for (int i = 0; i < STEPS; i++) {
        band.shape = SHAPE_OVER_EDGE * band.edge;
        if (band.shape > BAND_LARGEST_SHAPE)
            return (Band){0};
        if (i < STEPS - 1)
            band.edge += log(cutoff_square_error(&band) / (CUTOFF_SHARE * square_error)) / 2;
    }
    return band;
}

/* Hockney and Eastwood's Q for ik is the integral over k of the squared force, (4 pi S / k)^2,
 * times twice the aliases' share of U^2. This is what multiplies that share along one axis. */
static Spectrum spectrum_of(const Band *band) {
    double series[BAND_TERMS], beyond = 0;
    band_factor_series(band, series);
    Spectrum spectrum;
    for (int step = SPECTRUM_STEPS - 1; step >= 0; step--) {
        double x = (step + 0.5) / SPECTRUM_STEPS, factor = 0;
        for (int n = BAND_TERMS - 1; n >= 0; n--)
            factor = (factor + series[n]) * (1 - x * x);
        double shell = factor * factor / x / SPECTRUM_STEPS;
        spectrum.weight[step] = 16 * band->edge * (beyond + shell / 2) / SPECTRUM_STEPS;
        beyond += shell;
    }
    return spectrum;
}

typedef struct {
    Spectrum spectrum;
    vec3 cycles; /* of the band's edge, along each edge of the cell */
    double allowed;
} MeshTask;

typedef struct {
    Window window;
    ivec3 points;
    double square_error;
} Candidate;

/* The coarsest mesh on which the band's edge has at most `frequency` cycles per spacing. */
static ivec3 points_for(const MeshTask *task, double frequency) {
    ivec3 points;
    for (int axis = 0; axis < 3; axis++)
        points.at[axis] = pppm_round_up_points(
            (int)fmin(ceil(task->cycles.at[axis] / frequency), 2 * MOST_MESH_POINTS_ON_AXIS));
    return points;
}

static Candidate candidate_of(const MeshTask *task, int order, ivec3 points) {
    vec3 edge;
    for (int axis = 0; axis < 3; axis++)
        edge.at[axis] = task->cycles.at[axis] / points.at[axis];
    double highest = fmax(edge.x, fmax(edge.y, edge.z));
    Candidate candidate = {window_for_spectrum(order, &task->spectrum, highest), points, 0};
    for (int axis = 0; axis < 3; axis++)
        candidate.square_error +=
            window_square_error(&candidate.window, &task->spectrum, edge.at[axis]);
    return candidate;
}

static bool is_same_mesh(ivec3 a, ivec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* Bisects for the coarsest mesh that holds the band and is accurate enough. Its window has order 0
 * if there is none. */
static Candidate coarsest_mesh(const MeshTask *task, int order) {
    enum { HALVINGS = 7 };
    double passes = 0.125, fails = 0.51;
    Candidate best = {0}, latest = {0};
    for (int i = 0; i < HALVINGS; i++) {
        double frequency = sqrt(passes * fails);
        ivec3 points = points_for(task, fmin(frequency, 0.5));
        if (!is_same_mesh(points, latest.points))
            latest = candidate_of(task, order, points);
        if (latest.square_error <= task->allowed) {
            best = latest;
            passes = frequency;
        } else {
            fails = frequency;
        }
    }
    return best;
}

static Candidate cheapest_mesh(const MeshTask *task, double atoms, int ranks) {
    Candidate best = {0};
    double least = INFINITY;
    for (int order = SHORTEST_STENCIL; order <= HIGHEST_ORDER; order++) {
        double cost = atoms * pow(order, 3) / STENCIL_POINTS_PER_MESH_POINT;
        if (cost >= least)
            break;
        Candidate candidate = coarsest_mesh(task, order);
        vec3 points = vec3_from(candidate.points);
        cost += points.x * points.y * points.z * (ranks > 1 ? SPLIT_MESH_COST : 1);
        if (candidate.window.order > 0 && pppm_mesh_fits(points, ranks) && cost < least) {
            best = candidate;
            least = cost;
        }
    }
    return best;
}

/* The g of the Gaussian whose potential on itself is the band's. */
static double equivalent_g(const Band *band) {
    long double series[BAND_POTENTIAL_TERMS];
    band_potential_series(band, series);
    return band->edge * (double)series[0] / M_2_SQRTPI;
}

static bool is_measured_within(const KspaceRun *run, const Reducer *reducer,
                               const PppmChoice *choice, double accuracy) {
    double error = FOR_PRECISION(aliasing_measure, run->precision)(run, reducer, choice);
    return error <= sqrt(MEASURED_MESH_SHARE) * accuracy;
}

bool band_choose(const KspaceRun *run, const Problem *problem, Reducer reducer, KspaceSplit *split,
                 PppmChoice *choice) {
    double cutoff = split->cutoff;
    double unit = problem->strength / sqrt(problem->atoms * box_volume(&problem->box) * cutoff);
    double square_error =
        fmin(pow(fmin(problem->accuracy, choice->error) / unit, 2), LARGEST_SQUARE_ERROR);
    Band band = square_error > 0 ? band_for(square_error) : (Band){0};
    if (band.edge == 0)
        return false;
    MeshTask task = {.spectrum = spectrum_of(&band)};
    band.edge /= cutoff;
    task.cycles =
        vec3_scale(band.edge / (2 * M_PI), cell_edge_lengths(&problem->box, problem->stretch));
    reducer.g_ewald = equivalent_g(&band);
    bool is_known = run->earlier.band.edge > 0 && run->earlier.cutoff == cutoff &&
                    !kspace_is_outgrown(&run->earlier, run->system);
    for (int step = is_known ? run->earlier.refinements : 0; step <= MOST_REFINEMENTS; step++) {
        task.allowed = MESH_SHARE * square_error / pow(REFINEMENT, step);
        Candidate best = cheapest_mesh(&task, problem->atoms, run->comm->size);
        if (best.window.order == 0)
            return false;
        double square = best.square_error + (CUTOFF_SHARE + FIT_SHARE) * square_error;
        PppmChoice limited = {.g_ewald = reducer.g_ewald,
                              .band = band,
                              .points = best.points,
                              .order = best.window.order,
                              .window = best.window,
                              .diff = DIFF_IK,
                              .error = unit * sqrt(square)};
        if ((is_known && is_same_mesh(best.points, run->earlier.mesh)) ||
            is_measured_within(run, &reducer, &limited, problem->accuracy)) {
            split->refinements = step;
            *choice = limited;
            return true;
        }
    }
    return false;
}

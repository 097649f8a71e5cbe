#include "kspace/pppm_choice.h"

enum { MOST_NEWTON_STEPS = 10000, MOST_ALIASES = 8 };

/* With ad, the spacing starts at this over g, and shrinks by a factor until it is fine enough. */
static const double AD_FIRST_SPACING = 4, AD_SHRINK = 0.95;
/* Newton's method stops at this imbalance, in the script's own unit of force, far short of the
 * root. Its finite difference is in the script's unit too, unless that would be lost in rounding.
 */
static const double NEWTON_TOLERANCE = 1e-5, NEWTON_DIFFERENCE = 1e-6, NEWTON_LEAST_FRACTION = 1e-9;
static const double ALIAS_TOLERANCE = 1e-7;

bool pppm_mesh_fits(vec3 points, int ranks) {
    return fmax(points.x, fmax(points.y, points.z)) <= MOST_MESH_POINTS_ON_AXIS &&
           ceil(points.x / ranks) * points.y * points.z <= MOST_MESH_POINTS_PER_RANK;
}

static bool check_size(vec3 points, int ranks) {
    if (pppm_mesh_fits(points, ranks))
        return true;
    return FAIL(
        "the PPPM mesh of at least %.0f x %.0f x %.0f points is too large (the limits are %d "
        "on an axis and %d on a rank); ask for less accuracy or a smaller mesh, or use a "
        "longer Coulomb cutoff, a higher order or more ranks",
        points.x, points.y, points.z, MOST_MESH_POINTS_ON_AXIS, MOST_MESH_POINTS_PER_RANK);
}

/* The first guess if a spacing of 1 / g will do. Otherwise one more than the least count above the
 * guess that will. */
static double ik_points_on_axis(const Problem *problem, const PppmChoice *choice, int axis) {
    double g = choice->g_ewald, length = problem_lengths(problem).at[axis];
    double points = floor(length * g) + 1;
    if (estimate_ik_axis(problem, g, choice->order, axis, 1 / g) <= problem->accuracy)
        return points;
    do
        points++;
    while (points <= MOST_MESH_POINTS_ON_AXIS &&
           estimate_ik_axis(problem, g, choice->order, axis, length / points) > problem->accuracy);
    return points + 1;
}

static bool set_points(PppmChoice *choice, vec3 points, int ranks) {
    TRY(check_size(points, ranks));
    choice->points = ivec3_of((int)points.x, (int)points.y, (int)points.z);
    return true;
}

static bool choose_ad_points(const Problem *problem, int ranks, PppmChoice *choice) {
    vec3 length = problem_lengths(problem), points;
    double spacing = AD_FIRST_SPACING / choice->g_ewald;
    do {
        for (int axis = 0; axis < 3; axis++)
            points.at[axis] = fmax(floor(length.at[axis] / spacing), 2);
        TRY(set_points(choice, points, ranks));
        spacing *= AD_SHRINK;
    } while (estimate_ad(problem, choice->g_ewald, choice->order, choice->points) >
             problem->accuracy);
    return true;
}

static bool choose_points(const Problem *problem, int ranks, PppmChoice *choice) {
    vec3 points;
    for (int axis = 0; axis < 3; axis++)
        points.at[axis] = ik_points_on_axis(problem, choice, axis);
    /* ad needs a finer mesh than ik, so an absurd one is refused before the slower search. */
    TRY(set_points(choice, points, ranks));
    if (choice->diff == DIFF_AD)
        TRY(choose_ad_points(problem, ranks, choice));
    if (!problem->box.triclinic)
        return true;
    points = counts_along_edges(&problem->box, choice->points);
    for (int axis = 0; axis < 3; axis++)
        points.at[axis] = floor(points.at[axis]) + 1;
    return set_points(choice, points, ranks);
}

int pppm_round_up_points(int points) {
    for (points = int_max(points, 2);; points++) {
        int rest = points;
        for (int factor = 2; factor <= 5; factor++)
            while (rest % factor == 0)
                rest /= factor;
        if (rest == 1)
            return points;
    }
}

/* The period in x, y and z of the wave whose phase is the sum of the three mesh coordinates. */
static vec3 mesh_spacing(const Problem *problem, ivec3 points) {
    const Box *box = &problem->box;
    vec3 length = problem_lengths(problem);
    double x = points.x / length.x, y = (points.y - box->xy * x) / length.y;
    double z = (points.z - problem->stretch * (box->xz * x + box->yz * y)) / length.z;
    return vec3_of(1 / x, 1 / fabs(y), 1 / fabs(z));
}

static double mesh_error(const Problem *problem, const PppmChoice *choice, double g) {
    if (choice->diff == DIFF_AD)
        return estimate_ad(problem, g, choice->order, choice->points);
    vec3 spacing = mesh_spacing(problem, choice->points), errors;
    for (int axis = 0; axis < 3; axis++)
        errors.at[axis] = estimate_ik_axis(problem, g, choice->order, axis, spacing.at[axis]);
    return estimate_of_axes(errors);
}

static double imbalance(const Problem *problem, const PppmChoice *choice, double g) {
    return estimate_real_space(problem, g) - mesh_error(problem, choice, g);
}

/* Moves g towards where the real-space and mesh errors are equal. */
static bool balance_errors(const Problem *problem, PppmChoice *choice) {
    double g = choice->g_ewald, value = imbalance(problem, choice, g);
    for (int step = 0; step < MOST_NEWTON_STEPS; step++) {
        double difference = fmax(NEWTON_DIFFERENCE, NEWTON_LEAST_FRACTION * g);
        g -= value * difference / (imbalance(problem, choice, g + difference) - value);
        if (!(g > 0 && isfinite(g)))
            break;
        value = imbalance(problem, choice, g);
        if (fabs(value) < NEWTON_TOLERANCE) {
            choice->g_ewald = g;
            return true;
        }
    }
    return FAIL("found no Ewald splitting parameter that suits the %d x %d x %d mesh; set one with "
                "'kspace_modify gewald'",
                choice->points.x, choice->points.y, choice->points.z);
}

/* There are none unless the spacing is more than 1.57 / g. */
static ivec3 count_aliases(const Problem *problem, const PppmChoice *choice) {
    ivec3 aliases = ivec3_of(0, 0, 0);
    for (int axis = 0; axis < 3 && choice->diff == DIFF_IK; axis++) {
        double spacing = problem_lengths(problem).at[axis] / choice->points.at[axis];
        double reach = choice->g_ewald * spacing / M_PI * pow(-log(ALIAS_TOLERANCE), 0.25);
        aliases.at[axis] = (int)fmin(reach, MOST_ALIASES);
    }
    return aliases;
}

bool pppm_choose(const Kspace *settings, const Problem *problem, int ranks, PppmChoice *choice) {
    *choice = (PppmChoice){.order = settings->order,
                           .window = window_of_spline(settings->order),
                           .diff = settings->diff};
    choice->g_ewald = settings->g_ewald > 0 ? settings->g_ewald : estimate_g_ewald(problem);
    TRY(settings->mesh.x > 0 ? set_points(choice, vec3_from(settings->mesh), ranks)
                             : choose_points(problem, ranks, choice));
    for (int axis = 0; axis < 3; axis++)
        choice->points.at[axis] = pppm_round_up_points(choice->points.at[axis]);
    TRY(check_size(vec3_from(choice->points), ranks));
    if (settings->g_ewald == 0)
        TRY(balance_errors(problem, choice));
    choice->aliases = count_aliases(problem, choice);
    choice->error = hypot(estimate_real_space(problem, choice->g_ewald),
                          mesh_error(problem, choice, choice->g_ewald));
    return true;
}

void pppm_coarsen(const Problem *problem, double scale, PppmChoice *choice) {
    Problem longer = *problem;
    longer.cutoff *= scale;
    choice->g_ewald /= scale;
    for (int axis = 0; axis < 3; axis++)
        choice->points.at[axis] =
            pppm_round_up_points((int)ceil(choice->points.at[axis] / scale - 1e-9));
    choice->aliases = count_aliases(&longer, choice);
    choice->error = hypot(estimate_real_space(&longer, choice->g_ewald),
                          mesh_error(&longer, choice, choice->g_ewald));
}

double kspace_scale_that_fits(ivec3 mesh, double wanted) {
    int longest = int_max(mesh.x, int_max(mesh.y, mesh.z)), points = (int)(longest / wanted);
    while (points > 2 && pppm_round_up_points(points) != points)
        points--;
    return (double)longest / int_max(points, 2);
}

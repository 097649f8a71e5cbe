#include "pair/reaxff/qeq_solver.h"

#include "base/blow_up.h"
#include "base/memory.h"
#include "pair/reaxff/qeq_solver_kernels.h"

#include <string.h>

/* A second attempt may take this many iterations more than the first. */
enum { EXTRA_RETRY_ITERATIONS = 1000 };

/* A solve aims at this share of its tolerance. At the tolerance itself, the worst charge in zinc
 * oxide is further off than with LAMMPS's two solves; and the margin costs next to no products. */
static const double AIM = 0.5;

struct QeqSolver {
    ReaxRun run;
    QeqMatrix matrix;
    QeqFactor factor;
    double tolerance, chi_norm;
    QeqArgs scalars; /* the host's; the pointers are not set */
    Array response, residual, halfway, direction, product;
    Array net_charge, imbalance, curvature;
};

typedef enum { CONVERGED, TOO_SLOW, NO_MINIMUM, NOT_A_NUMBER } Verdict;

typedef struct {
    Verdict verdict;
    int iterations;
    double residual; /* relative */
} Attempt;

typedef void SumLaunch(Side side, int count, const QeqArgs *arguments, double *sums);

enum { VECTOR_COUNT = 5, ARRAY_COUNT = 8 };

/* The vectors, and then the sums. */
static Array *array_at(QeqSolver *solver, int index) {
    Array *arrays[ARRAY_COUNT] = {&solver->response,  &solver->residual, &solver->halfway,
                                  &solver->direction, &solver->product,  &solver->net_charge,
                                  &solver->imbalance, &solver->curvature};
    return arrays[index];
}

QeqSolver *qeq_solver_new(const ReaxRun *run, QeqMatrix matrix) {
    Qeq *qeq = run->qeq;
    QeqSolver *solver = NEW(QeqSolver);
    *solver = (QeqSolver){
        .run = *run, .matrix = matrix, .tolerance = fmax(qeq->tolerance, matrix.least_residual)};
    qeq_factor_init(&solver->factor);
    for (int k = 0; k < ARRAY_COUNT; k++) {
        *array_at(solver, k) = ARRAY_OF(double, k < VECTOR_COUNT ? "QEq vector" : "QEq sum");
        array_reset(array_at(solver, k), 1);
    }
    if (solver->tolerance > qeq->tolerance && !qeq->told_of_floor)
        log_printf(run->log, "Charges are equilibrated to %g, not %g: rounding hides the rest%s\n",
                   solver->tolerance, qeq->tolerance,
                   run->precision == PRECISION_DOUBLE ? "" : " without --precision double");
    qeq->told_of_floor |= solver->tolerance > qeq->tolerance;
    return solver;
}

void qeq_solver_free(QeqSolver *solver) {
    if (!solver)
        return;
    for (int k = 0; k < ARRAY_COUNT; k++)
        array_release(array_at(solver, k));
    qeq_factor_release(&solver->factor);
    free(solver);
}

/* For one launch, since a sum over ranks passes through the host. */
static QeqArgs arguments_of(QeqSolver *solver) {
    Qeq *qeq = solver->run.qeq;
    Side side = solver->run.side;
    QeqArgs a = solver->scalars;
    a.members = members_of(qeq->atoms, *qeq->group, side);
    a.types = array_read(&qeq->types, side);
    a.factor = array_read(&solver->factor.rows, side);
    a.charge = array_modify(&qeq->atoms->charge, side);
    a.history = array_modify(&qeq->history, side);
    a.response = array_modify(&solver->response, side);
    a.residual = array_modify(&solver->residual, side);
    a.halfway = array_modify(&solver->halfway, side);
    a.direction = array_modify(&solver->direction, side);
    a.product = array_modify(&solver->product, side);
    a.net_charge = array_read(&solver->net_charge, side);
    a.imbalance = array_read(&solver->imbalance, side);
    a.curvature = array_read(&solver->curvature, side);
    return a;
}

static void for_atoms(QeqSolver *solver, void (*launch)(Side, int, const QeqArgs *)) {
    QeqArgs arguments = arguments_of(solver);
    launch(solver->run.side, solver->run.system->atoms.count, &arguments);
}

/* On one rank the sum stays on the solver's side, and the host does not wait. */
static void sum_in_place(QeqSolver *solver, SumLaunch *launch, Array *sum) {
    QeqArgs arguments = arguments_of(solver);
    Side side = solver->run.side;
    launch(side, solver->run.system->atoms.count, &arguments, array_overwrite(sum, side));
    comm_sum_array(solver->run.comm, sum);
}

static void sum_to_host(QeqSolver *solver, SumLaunch *launch, double *sums, int width) {
    QeqArgs arguments = arguments_of(solver);
    Side side = solver->run.side;
    launch(side, solver->run.system->atoms.count, &arguments, kernel_mailbox(side));
    kernel_collect(side, sums, width);
    comm_sum(solver->run.comm, sums, width);
}

bool qeq_solver_refresh(QeqSolver *solver) {
    const ReaxRun *run = &solver->run;
    for (int k = 0; k < VECTOR_COUNT; k++)
        array_reset(array_at(solver, k), (size_t)run->system->atoms.count);
    qeq_factor_build(&solver->factor, run);
    double sums[GROUP_SUMS];
    for_atoms(solver, begin_qeq_response_launch);
    sum_to_host(solver, end_qeq_response_launch, sums, GROUP_SUMS);
    if (sums[MEMBER_COUNT] == 0)
        return FAIL("the group of fix qeq/reaxff has no atoms");
    if (sums[WITHOUT_PARAMETERS] > 0)
        return FAIL(
            "the group of fix qeq/reaxff has %.0f atoms whose type is NULL or has no eta and "
            "gamma above 0; leave them out of the group, or give their parameters in a file",
            sums[WITHOUT_PARAMETERS]);
    solver->scalars.member_count = sums[MEMBER_COUNT];
    solver->scalars.response_sum = sums[RESPONSE_SUM];
    /* If every chi is 0, the residual is measured as if each were 1 eV. */
    solver->chi_norm = sqrt(sums[CHI_SQUARED] > 0 ? sums[CHI_SQUARED] : sums[MEMBER_COUNT]);
    return true;
}

static void multiply(QeqSolver *solver) {
    solver->matrix.multiply(solver->matrix.context, &solver->direction, &solver->product);
}

/* Extrapolations from as many solutions as are known. The last three are cubics, fitted by least
 * squares, which damps the errors of those solutions. A parabola would be cheaper by a quarter of a
 * product, but its error is odd in time, and so heats the system steadily. */
static const double extrapolations[HISTORY_LENGTH + 1][HISTORY_LENGTH] = {
    {0},
    {1},
    {2, -1},
    {3, -3, 1},
    {4, -6, 4, -1},
    {3.2, -2.8, -0.8, 2.2, -0.8},
    {8.0 / 3, -4.0 / 3, -4.0 / 3, 1.0 / 3, 4.0 / 3, -2.0 / 3}};

static bool begin(QeqSolver *solver, int known) {
    const QeqField *field = solver->run.qeq->field;
    memcpy(solver->scalars.weights, extrapolations[known], sizeof *extrapolations);
    solver->scalars.rho = 0;
    sum_in_place(solver, guess_charge_launch, &solver->net_charge);
    for_atoms(solver, neutralise_guess_launch);
    multiply(solver);
    TRY(!field || field->add_potential(field->context, solver->run.side, &solver->product));
    sum_in_place(solver, begin_qeq_residual_launch, &solver->imbalance);
    return true;
}

static void iterate(QeqSolver *solver, double rho) {
    QeqArgs *scalars = &solver->scalars;
    scalars->beta = scalars->rho > 0 ? rho / scalars->rho : 0;
    scalars->rho = rho;
    for_atoms(solver, turn_qeq_direction_launch);
    multiply(solver);
    sum_in_place(solver, measure_qeq_curvature_launch, &solver->curvature);
    sum_in_place(solver, advance_charge_launch, &solver->imbalance);
}

static Attempt converge(QeqSolver *solver, int64_t most_iterations) {
    double aim = fmax(AIM * solver->tolerance, solver->matrix.least_residual);
    for (int iterations = 0;; iterations++) {
        double sums[RESIDUAL_SUMS];
        sum_to_host(solver, measure_qeq_residual_launch, sums, RESIDUAL_SUMS);
        double residual = sqrt(sums[NORM_SQUARED]) / solver->chi_norm;
        Verdict verdict = !isfinite(residual)             ? NOT_A_NUMBER
                          : sums[NOT_CONVEX] > 0          ? NO_MINIMUM
                          : residual <= solver->tolerance ? CONVERGED
                                                          : TOO_SLOW;
        bool can_improve = verdict == TOO_SLOW || (verdict == CONVERGED && residual > aim);
        if (!can_improve || iterations >= most_iterations)
            return (Attempt){verdict, iterations, residual};
        iterate(solver, sums[RHO]);
    }
}

static bool solve_again(QeqSolver *solver, Attempt first) {
    static const char *const causes[] = {
        [TOO_SLOW] = "raise maxiter or the tolerance",
        [NO_MINIMUM] =
            "the energy has no minimum, since atoms are too close or an eta is too small",
        [NOT_A_NUMBER] = "two atoms may be in the same place"};
    Qeq *qeq = solver->run.qeq;
    TRY(begin(solver, 0));
    Attempt second = converge(solver, (int64_t)qeq->most_iterations + EXTRA_RETRY_ITERATIONS);
    if (second.verdict != CONVERGED)
        return FAIL_BLOWN_UP(
            BEFORE_FORCES, 0,
            "charge equilibration did not converge, even from a cold start: the residual is "
            "%.3g after %d iterations, and the tolerance %g; %s",
            second.residual, second.iterations, solver->tolerance, causes[second.verdict]);
    if (!qeq->quiet && !qeq->told_of_retry)
        log_warn(
            solver->run.log,
            "charge equilibration had a residual of %.3g after %d iterations, and took %d more "
            "from a cold start; a larger maxiter saves such retries",
            first.residual, first.iterations, second.iterations);
    qeq->told_of_retry = true;
    qeq->iterations += second.iterations;
    return true;
}

/* A run is set up where the last one ended, so that solve repeats the newest of the history. */
bool qeq_solver_run(QeqSolver *solver, const ForceStep *step) {
    Qeq *qeq = solver->run.qeq;
    if (step->step % qeq->interval != 0)
        return true;
    bool repeats = step->first && qeq->remembered > 0;
    TRY(begin(solver, repeats ? 1 : qeq->remembered));
    Attempt attempt = converge(solver, qeq->most_iterations);
    qeq->iterations = attempt.iterations;
    TRY(attempt.verdict == CONVERGED || solve_again(solver, attempt));
    solver->scalars.replaces_newest = repeats;
    for_atoms(solver, remember_charge_launch);
    qeq->remembered = int_min(qeq->remembered + !repeats, HISTORY_LENGTH);
    return true;
}

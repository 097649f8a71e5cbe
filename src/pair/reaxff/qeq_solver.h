/* Finding the charges of pair/reaxff/qeq.h during one run, on the nonbonded term's side.
 *
 * It is one conjugate gradient solve, projected so that every iterate is neutral (Gould, Hribar and
 * Nocedal, SIAM J. Sci. Comput. 23, 1376 (2001)) and preconditioned by qeq_factor.h. It starts from
 * a cubic fitted to the last six solutions, and stops when sqrt(sum of r_i^2 / H_ii) / |chi| is
 * within half the tolerance. The host waits once for each product. */
#pragma once

#include "pair/reaxff/qeq.h"
#include "pair/reaxff/run.h"

typedef struct {
    /* Sets `product` to H, without its diagonal, times `vector`. Both have a double for each owned
     * atom. Collective. */
    void (*multiply)(void *context, Array *vector, Array *product);
    void *context;
    double least_residual; /* a tolerance below this is lost in rounding */
} QeqMatrix;

typedef struct QeqSolver QeqSolver;

/* The types of run->qeq must be loaded. */
QeqSolver *qeq_solver_new(const ReaxRun *run, QeqMatrix matrix);
void qeq_solver_free(QeqSolver *solver);

/* After each rebuild. Collective, as is the next. */
bool qeq_solver_refresh(QeqSolver *solver);
/* Sets the charges of the group's owned atoms, if this step is due. */
bool qeq_solver_run(QeqSolver *solver, const ForceStep *step);

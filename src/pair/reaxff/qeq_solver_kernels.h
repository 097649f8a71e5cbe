/* The vector work of a charge solve, in the order in which it runs. M is the preconditioner G^T G.
 * Only the members of the group have items in the vectors, but `direction` is 0 for the others. */
#pragma once

#include "accel/kernel.h"
#include "pair/reaxff/qeq_factor.h"
#include "system/members.h"

typedef struct {
    Members members;
    const QeqType *types;
    const FactorRow *factor;
    double *charge;
    ChargeHistory *history;
    double *response; /* M 1 */
    double *residual; /* -chi - H q, but for a constant */
    double *halfway;  /* G times the residual, less the constant that makes M's answer neutral */
    double *direction, *product;
    /* Sums over all ranks: the guess's net charge, response . residual, direction . H direction */
    const double *net_charge, *imbalance, *curvature;
    double member_count, response_sum;
    double weights[HISTORY_LENGTH]; /* of the history, in the guess */
    double rho, beta;               /* halfway . halfway, and its ratio to the one before */
    bool replaces_newest;           /* in the history */
} QeqArgs;

PHYSICS const QeqType *member_type(const QeqArgs *a, int i) {
    return &a->types[members_type(&a->members, i) - 1];
}

PHYSICS void begin_qeq_response(const QeqArgs *a, int i) {
    const FactorRow *row = &a->factor[i];
    double total = row->diagonal;
    for (int k = 0; k < row->earlier; k++)
        total += row->value[k];
    a->halfway[i] = total;
}
KERNEL(begin_qeq_response, QeqArgs)

enum { MEMBER_COUNT, RESPONSE_SUM, CHI_SQUARED, WITHOUT_PARAMETERS, GROUP_SUMS };

PHYSICS void end_qeq_response(const QeqArgs *a, int i, double *sums) {
    if (!members_include(&a->members, i))
        return;
    const QeqType *type = member_type(a, i);
    a->response[i] = factor_transposed_times(a->factor, i, a->halfway);
    sums[MEMBER_COUNT] += 1;
    sums[RESPONSE_SUM] += a->response[i];
    sums[CHI_SQUARED] += type->chi * type->chi;
    sums[WITHOUT_PARAMETERS] += !(type->hardness > 0 && type->shield > 0);
}
SUM_KERNEL(end_qeq_response, QeqArgs, GROUP_SUMS)

PHYSICS void guess_charge(const QeqArgs *a, int i, double *net_charge) {
    double guess = 0;
    for (int age = 0; age < HISTORY_LENGTH; age++)
        guess += a->weights[age] * a->history[i].charge[age];
    a->direction[i] = members_include(&a->members, i) ? guess : 0;
    *net_charge += a->direction[i];
}
SUM_KERNEL(guess_charge, QeqArgs, 1)

/* Extrapolation would make the rounding in the net charge grow without limit. */
PHYSICS void neutralise_guess(const QeqArgs *a, int i) {
    if (members_include(&a->members, i))
        a->charge[i] = a->direction[i] -= *a->net_charge / a->member_count;
}
KERNEL(neutralise_guess, QeqArgs)

PHYSICS void begin_qeq_residual(const QeqArgs *a, int i, double *imbalance) {
    if (!members_include(&a->members, i))
        return;
    const QeqType *type = member_type(a, i);
    a->residual[i] = -type->chi - type->hardness * a->charge[i] - a->product[i];
    *imbalance += a->response[i] * a->residual[i];
}
SUM_KERNEL(begin_qeq_residual, QeqArgs, 1)

/* The part of the residual that is the same for all atoms, which the constraint takes up. */
PHYSICS double chemical_potential(const QeqArgs *a) {
    return *a->imbalance / a->response_sum;
}

enum { NORM_SQUARED, RHO, NOT_CONVEX, RESIDUAL_SUMS };

PHYSICS void measure_qeq_residual(const QeqArgs *a, int i, double *sums) {
    if (!members_include(&a->members, i))
        return;
    double potential = chemical_potential(a), residual = a->residual[i] - potential;
    double halfway = a->halfway[i] = factor_times(a->factor, i, a->residual, potential);
    sums[NORM_SQUARED] += residual * residual / member_type(a, i)->hardness;
    sums[RHO] += halfway * halfway;
    sums[NOT_CONVEX] += a->rho > 0 && *a->curvature <= 0;
}
SUM_KERNEL(measure_qeq_residual, QeqArgs, RESIDUAL_SUMS)

PHYSICS void turn_qeq_direction(const QeqArgs *a, int i) {
    if (!members_include(&a->members, i))
        return;
    a->residual[i] -= chemical_potential(a);
    a->direction[i] = factor_transposed_times(a->factor, i, a->halfway) + a->beta * a->direction[i];
}
KERNEL(turn_qeq_direction, QeqArgs)

PHYSICS void measure_qeq_curvature(const QeqArgs *a, int i, double *curvature) {
    if (!members_include(&a->members, i))
        return;
    a->product[i] += member_type(a, i)->hardness * a->direction[i];
    *curvature += a->direction[i] * a->product[i];
}
SUM_KERNEL(measure_qeq_curvature, QeqArgs, 1)

PHYSICS void advance_charge(const QeqArgs *a, int i, double *imbalance) {
    if (!members_include(&a->members, i))
        return;
    double alpha = a->rho / *a->curvature;
    a->charge[i] += alpha * a->direction[i];
    a->residual[i] -= alpha * a->product[i];
    *imbalance += a->response[i] * a->residual[i];
}
SUM_KERNEL(advance_charge, QeqArgs, 1)

PHYSICS void remember_charge(const QeqArgs *a, int i) {
    double *history = a->history[i].charge;
    for (int age = HISTORY_LENGTH - 1; age > 0 && !a->replaces_newest; age--)
        history[age] = history[age - 1];
    history[0] = a->charge[i];
}
KERNEL(remember_charge, QeqArgs)

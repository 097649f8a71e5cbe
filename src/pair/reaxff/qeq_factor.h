/* A factorised sparse approximate inverse of the QEq matrix: Kolotilina and Yeremin, SIAM J. Matrix
 * Anal. Appl. 14, 45 (1993). G is lower triangular, and G^T G is close to the inverse of H.
 *
 * Two atoms are coupled if each is among the other's nearest, across periodic faces too, and both
 * are this rank's. So applying G needs no exchange. */
#pragma once

#include "pair/reaxff/qeq.h"
#include "pair/reaxff/run.h"

enum { MOST_COUPLED_ATOMS = 16 };

/* The first `earlier` entries are the atom's row of G, and the others its column. */
typedef struct {
    int earlier, count;
    float diagonal;
    int atom[MOST_COUPLED_ATOMS];
    float value[MOST_COUPLED_ATOMS];
} FactorRow;

typedef struct {
    Array rows;             /* FactorRow, for each owned atom */
    Array origins, nearest; /* private */
} QeqFactor;

void qeq_factor_init(QeqFactor *factor);
void qeq_factor_release(QeqFactor *factor);
/* From the spots of a grid that was just laid, on the run's side. Collective. */
void qeq_factor_build(QeqFactor *factor, const ReaxRun *run);

/* Item i of G (vector - shift). */
PHYSICS double factor_times(const FactorRow *rows, int i, const double *vector, double shift) {
    const FactorRow *row = &rows[i];
    double total = row->diagonal * (vector[i] - shift);
    for (int k = 0; k < row->earlier; k++)
        total += row->value[k] * (vector[row->atom[k]] - shift);
    return total;
}

/* Item i of G^T vector. */
PHYSICS double factor_transposed_times(const FactorRow *rows, int i, const double *vector) {
    const FactorRow *row = &rows[i];
    double total = row->diagonal * vector[i];
    for (int k = row->earlier; k < row->count; k++)
        total += row->value[k] * vector[row->atom[k]];
    return total;
}

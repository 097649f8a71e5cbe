/* The passes behind measure/averages/bin_sums.h. */
#pragma once

#include "accel/exact_sum.h"
#include "accel/kernel.h"
#include "measure/averages/bin_sums.h"

PHYSICS bool bin_term_counts(const BinTerm *term, int i) {
    return term->bins[i] > 0 && members_include(&term->members, i);
}

PHYSICS double bin_term_value(const BinTerm *term, int i) {
    double product = 1;
    for (int k = 0; k < term->factor_count; k++)
        product *= atom_read(&term->factors[k], i);
    return product;
}

PHYSICS void largest_bin_term(const BinTerm *term, int i, double *largest) {
    if (bin_term_counts(term, i))
        raise_to(largest, fabs(bin_term_value(term, i)));
}
MAX_KERNEL(largest_bin_term, BinTerm, 1)

typedef struct {
    BinTerm term;
    const double *largest;
    ExactSum *sums;
    int copies;
    size_t stride;
} BinAddArgs;

PHYSICS void add_atom_to_bin(const BinAddArgs *a, int i) {
    if (bin_term_counts(&a->term, i))
        exact_sum_add(a->sums + (size_t)(i % a->copies) * a->stride + (a->term.bins[i] - 1),
                      bin_term_value(&a->term, i), *a->largest);
}
KERNEL(add_atom_to_bin, BinAddArgs)

typedef struct {
    const double *partial;
    double *totals;
    int bins, columns, copies;
    size_t stride;
} BinTotalArgs;

PHYSICS void total_bin_copies(const BinTotalArgs *a, int item) {
    int column = item / a->bins, bin = item % a->bins;
    double total = 0;
    for (int copy = 0; copy < a->copies; copy++)
        total += a->partial[((size_t)column * a->copies + copy) * a->stride + bin];
    a->totals[(size_t)bin * a->columns + column] = total;
}
KERNEL(total_bin_copies, BinTotalArgs)

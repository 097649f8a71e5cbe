/* Each atom's sums over time, for fix ave/atom. */
#pragma once

#include "accel/kernel.h"
#include "measure/atom_properties.h"
#include "system/members.h"

typedef struct {
    Members members;
    AtomReader value;
    double *sums; /* this input's column */
    int columns;
    bool is_first;
} AtomSumArgs;

PHYSICS void add_atom_sample(const AtomSumArgs *a, int i) {
    double *sum = a->sums + (size_t)i * a->columns;
    *sum =
        (a->is_first ? 0 : *sum) + (members_include(&a->members, i) ? atom_read(&a->value, i) : 0);
}
KERNEL(add_atom_sample, AtomSumArgs)

typedef struct {
    const double *sums;
    double *means;
    int columns, samples;
} AtomMeanArgs;

PHYSICS void divide_atom_sums(const AtomMeanArgs *a, int i) {
    for (size_t k = (size_t)i * a->columns; k < (size_t)(i + 1) * a->columns; k++)
        a->means[k] = a->sums[k] / a->samples;
}
KERNEL(divide_atom_sums, AtomMeanArgs)

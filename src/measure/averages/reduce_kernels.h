/* Sums and extremes of one per-atom value over a set of atoms. */
#pragma once

#include "accel/kernel.h"
#include "md/atom_set.h"
#include "measure/atom_properties.h"

typedef enum { TAKE_VALUE, TAKE_SQUARE, TAKE_MAGNITUDE } Transform;

enum { REDUCED_VALUE, REDUCED_COUNT, REDUCED_SIZE };

typedef struct {
    AtomView atoms;
    AtomReader value;
    Transform transform;
    double sign; /* -1 turns a minimum into a maximum */
    /* If `is_keyed`, only the atoms whose `key` is `wanted` count. */
    bool is_keyed;
    AtomReader key;
    double wanted;
} ReduceArgs;

PHYSICS bool is_reduced(const ReduceArgs *a, int i) {
    return atom_is_in_set(&a->atoms, i) && (!a->is_keyed || atom_read(&a->key, i) == a->wanted);
}

PHYSICS double reduced_term(const ReduceArgs *a, int i) {
    double value = atom_read(&a->value, i);
    return a->transform == TAKE_SQUARE      ? value * value
           : a->transform == TAKE_MAGNITUDE ? fabs(value)
                                            : value;
}

PHYSICS void reduce_to_sum(const ReduceArgs *a, int i, double *totals) {
    if (!is_reduced(a, i))
        return;
    totals[REDUCED_VALUE] += reduced_term(a, i);
    totals[REDUCED_COUNT] += 1;
}
SUM_KERNEL(reduce_to_sum, ReduceArgs, REDUCED_SIZE)

PHYSICS void reduce_to_extreme(const ReduceArgs *a, int i, double *totals) {
    if (!is_reduced(a, i))
        return;
    raise_to(&totals[REDUCED_VALUE], a->sign * reduced_term(a, i));
    totals[REDUCED_COUNT] = 1;
}
MAX_KERNEL(reduce_to_extreme, ReduceArgs, REDUCED_SIZE)

/* Adding AtomSums where the atoms live. */
#pragma once

#include "accel/kernel.h"

/* Adds the first `width` of each atom's three sums to the atom's item, which has `stride` values.
 */
typedef struct {
    const scalar *sums;
    double *items;
    int width, stride;
    double scale;
} AddAtomSumArgs;

PHYSICS void add_atom_sum(const AddAtomSumArgs *a, int i) {
    for (int k = 0; k < a->width; k++)
        a->items[(size_t)i * a->stride + k] += a->scale * a->sums[3 * (size_t)i + k];
}
KERNEL(add_atom_sum, AddAtomSumArgs)

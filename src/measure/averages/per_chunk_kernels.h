/* Each atom's place relative to its chunk. */
#pragma once

#include "accel/kernel.h"
#include "md/atom_set.h"

/* A chunk's row of first moments: its mass, and then the sum of mass times a vector. */
enum { MOMENT_MASS, MOMENT_VECTOR, MOMENT_COLUMNS = MOMENT_VECTOR + 3 };

PHYSICS vec3 chunk_mean(const double *moments, int chunk) {
    const double *row = moments + (size_t)(chunk - 1) * MOMENT_COLUMNS, *sum = row + MOMENT_VECTOR;
    double mass = row[MOMENT_MASS];
    return mass > 0 ? vec3_of(sum[0] / mass, sum[1] / mass, sum[2] / mass) : vec3_of(0, 0, 0);
}

typedef struct {
    AtomView atoms;
    const int *chunks;
    const double *moments; /* of the unwrapped positions */
    vec3 *arms;
} ArmArgs;

PHYSICS void find_arm_in_chunk(const ArmArgs *a, int i) {
    int chunk = a->chunks[i];
    a->arms[i] = chunk > 0 ? vec3_sub(atom_unwrapped(&a->atoms, i), chunk_mean(a->moments, chunk))
                           : vec3_of(0, 0, 0);
}
KERNEL(find_arm_in_chunk, ArmArgs)

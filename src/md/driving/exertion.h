/* How the kernel of a fix puts a force on an atom, and what it sums on the way. */
#pragma once

#include "md/group_measures.h"

/* The slots of a forcing's sums: f_ID, the virial, and f_ID[i]. */
enum { SUM_ENERGY, SUM_VIRIAL, SUM_VECTOR = SUM_VIRIAL + TENSOR_SIZE, SUM_COUNT = SUM_VECTOR + 6 };

typedef struct {
    vec3 *force;
    double *atom_virial; /* TENSOR_SIZE for each atom; NULL unless they are wanted */
} Exertion;

/* For a force that acts on atom i from `arm` away. */
PHYSICS void exertion_tally(const Exertion *exertion, int i, vec3 force, vec3 arm, double energy,
                            double *sums) {
    sums[SUM_ENERGY] += energy;
    tensor_add_outer(sums + SUM_VIRIAL, force, arm);
    if (exertion->atom_virial)
        tensor_add_outer(exertion->atom_virial + (size_t)i * TENSOR_SIZE, force, arm);
}

PHYSICS void exert(const Exertion *exertion, int i, vec3 force, vec3 arm, double energy,
                   double *sums) {
    exertion->force[i] = vec3_add(exertion->force[i], force);
    exertion_tally(exertion, i, force, arm, energy, sums);
}

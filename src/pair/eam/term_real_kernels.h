/* The embedded-atom loops for LIST_ATOMS, in which an item sums one atom's row, and the work on
 * single atoms that any list needs. */
#pragma once

#include "accel/kernel.h"
#include "pair/eam/loop.h"
#include "pair/site.h"

PHYSICS EamPair row_pair(const EamLoopArgs *a, int i, int j, RealVector *apart) {
    const Site *sites = (const Site *)a->sites;
    Both element = {a->elements[i], a->elements[a->is_alloy ? j : i]};
    *apart = site_difference(sites[i], sites[j]);
    return eam_pair(a, j != i, *apart, element);
}

PHYSICS void sum_eam_density_row(const EamLoopArgs *a, int i) {
    const NeighborQuad *quads = list_first_quad(&a->list, i);
    real density = 0;
    for (int q = 0; q < a->list.lengths[i]; q++) {
        NeighborQuad neighbors = quads[(size_t)q * QUAD_STRIDE];
        UNROLL(4)
        for (int k = 0; k < 4; k++) {
            RealVector apart;
            EamPair pair = row_pair(a, i, neighbors.atom[k], &apart);
            density += eam_densities(a, &pair).own;
        }
    }
    a->sums[3 * (size_t)i] = density;
}
KERNEL(sum_eam_density_row, EamLoopArgs)

PHYSICS void sum_eam_row(const EamLoopArgs *a, AtomSum sum, int i, real *tally) {
    const NeighborQuad *quads = list_first_quad(&a->list, i);
    RealVector total = {0, 0, 0};
    for (int q = 0; q < a->list.lengths[i]; q++) {
        NeighborQuad neighbors = quads[(size_t)q * QUAD_STRIDE];
        UNROLL(4)
        for (int k = 0; k < 4; k++) {
            RealVector apart;
            EamPair pair = row_pair(a, i, neighbors.atom[k], &apart);
            Both slope = {a->slopes[i], a->slopes[neighbors.atom[k]]};
            total =
                real_vector_add(total, eam_interact(a, sum, &pair, apart, slope, R(0.5), tally));
        }
    }
    a->sums[3 * (size_t)i] = total.x;
    a->sums[3 * (size_t)i + 1] = total.y;
    a->sums[3 * (size_t)i + 2] = total.z;
}

PHYSICS void sum_eam_force_row(const EamLoopArgs *a, int i) {
    sum_eam_row(a, SUM_FORCE, i, NULL);
}
KERNEL(sum_eam_force_row, EamLoopArgs)

PHYSICS void tally_eam_row(const EamLoopArgs *a, int i, double *totals) {
    real tally[PAIR_TALLY_SIZE] = {0};
    sum_eam_row(a, a->sum, i, tally);
    for (int k = 0; k < PAIR_TALLY_SIZE; k++)
        totals[k] += tally[k];
}
SUM_KERNEL(tally_eam_row, EamLoopArgs, PAIR_TALLY_SIZE)

typedef struct {
    const scalar_int *types;
    const scalar *element_of;
    scalar *elements;
} EamElementArgs;

PHYSICS void set_eam_element(const EamElementArgs *a, int i) {
    a->elements[i] = a->element_of[a->types[i]];
}
KERNEL(set_eam_element, EamElementArgs)

typedef struct {
    Splines embedding;
    scalar highest_density;
    const scalar *elements;
    const scalar *densities; /* three apart */
    scalar *slopes;
    scalar *energies; /* three apart, to add to; or NULL */
} EmbedArgs;

PHYSICS SplineValue embedding_of(const EmbedArgs *a, int i) {
    SplineValue embedding = {0, 0};
    if (a->elements[i] < 0)
        return embedding;
    real density = a->densities[3 * (size_t)i];
    embedding =
        spline_at(&a->embedding, a->elements[i], spline_place(&a->embedding, true, density));
    if (density > a->highest_density)
        embedding.value += embedding.slope * (density - a->highest_density);
    return embedding;
}

PHYSICS void embed_atom(const EmbedArgs *a, int i) {
    a->slopes[i] = embedding_of(a, i).slope;
}
KERNEL(embed_atom, EmbedArgs)

PHYSICS void sum_embedding_energy(const EmbedArgs *a, int i, double *total) {
    real energy = embedding_of(a, i).value;
    *total += energy;
    if (a->energies)
        a->energies[3 * (size_t)i] += energy;
}
SUM_KERNEL(sum_embedding_energy, EmbedArgs, 1)

/* The term's own tally: that of the pairs, and then the embedding energy. */
enum { EMBEDDING_ENERGY = PAIR_TALLY_SIZE, EAM_TALLY_SIZE };

typedef struct {
    const double *from;
    double *tally;
    TallyLevel level;
} AddEamTallyArgs;

PHYSICS void add_eam_tally(const AddEamTallyArgs *a, int item) {
    (void)item;
    for (int k = VIRIAL; k < VIRIAL + TENSOR_SIZE; k++)
        a->tally[k] += a->from[k] * (QUANTUM * QUANTUM);
    if (a->level == TALLY_ENERGY)
        a->tally[ENERGY_VDW] += a->from[ENERGY_VDW] + a->from[EMBEDDING_ENERGY];
}
KERNEL(add_eam_tally, AddEamTallyArgs)

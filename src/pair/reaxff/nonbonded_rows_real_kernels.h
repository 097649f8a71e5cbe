/* The loops over ReaxFF's pairs for LIST_ATOMS, which need no atomic adds. The four items of a row
 * read neighbours that lie side by side. The QEq matrix is not stored: it would double the memory,
 * and a GPU works an element out about as fast as it would read one. */
#pragma once

#include "accel/kernel.h"
#include "pair/reaxff/nonbonded_loop.h"
#include "pair/site.h"

/* An item's part of a row. */
typedef struct {
    int atom, length;
    Site site;
    const int *neighbors;
    const scalar *parameters; /* of the atom's type with type 0 */
} RowPart;

PHYSICS RowPart row_part_of(const NonbondedLoopArgs *a, int item) {
    int i = item / ROW_PARTS;
    Site site = ((const Site *)a->sites)[i];
    RowPart part = {i, a->list.lengths[i], site,
                    list_first_quad(&a->list, i)->atom + item % ROW_PARTS,
                    a->parameters + (size_t)site.type * a->type_count * NONBONDED_PARAMETERS};
    return part;
}

/* Past the end of the row it gives the atom itself. A list is streamed, to leave the cache to the
 * sites. */
PHYSICS int row_part_neighbor(const RowPart *part, int quad) {
    if (quad >= part->length)
        return part->atom;
    const int *address = part->neighbors + (size_t)quad * QUAD_STRIDE * ROW_PARTS;
#ifdef __CUDA_ARCH__
    return __ldcs(address);
#else
    return *address;
#endif
}

PHYSICS void multiply_qeq_row(const NonbondedLoopArgs *a, int item) {
    enum { BATCH = 4 }; /* neighbours whose loads are in flight together */
    RowPart part = row_part_of(a, item);
    real potential = 0;
    for (int first = 0; first < part.length; first += BATCH) {
        int neighbor[BATCH];
        UNROLL(4)
        for (int k = 0; k < BATCH; k++)
            neighbor[k] = row_part_neighbor(&part, first + k);
        UNROLL(4)
        for (int k = 0; k < BATCH; k++) {
            int j = neighbor[k];
            Site other = ((const Site *)a->sites)[j];
            potential +=
                a->charges[j] *
                qeq_element(&a->form.qeq_taper, j != part.atom,
                            length_squared(site_difference(part.site, other)),
                            part.parameters[other.type * NONBONDED_PARAMETERS + QEQ_SHIELD]);
        }
    }
    a->parts[item] = potential;
}
KERNEL(multiply_qeq_row, NonbondedLoopArgs)

PHYSICS void sum_row_part(const NonbondedLoopArgs *a, int item, real *tally) {
    RowPart part = row_part_of(a, item);
    real charge = a->charges[part.atom];
    RealVector sum = {0, 0, 0};
    int next = row_part_neighbor(&part, 0);
    for (int quad = 1; quad <= part.length; quad++) {
        int j = next;
        next = row_part_neighbor(&part, quad);
        Site other = ((const Site *)a->sites)[j];
        real parameters[NONBONDED_PARAMETERS];
        load_pieces(part.parameters + other.type * NONBONDED_PARAMETERS, NONBONDED_PARAMETERS,
                    parameters);
        RealVector apart = site_difference(part.site, other);
        Shielding shielding = {0, 0};
        if (a->form.is_shielded) {
            shielding.power = shielding_power(length_squared(apart), a->form.p_vdw);
            shielding.root =
                shielding_root(shielding.power, parameters[VDW_SHIELD], a->form.inverse_p_vdw);
        }
        /* The pair is in its other atom's row too, so it counts half. */
        sum = real_vector_add(sum, nonbonded_interact(&a->form, a->sum, j != part.atom, apart,
                                                      shielding, charge * a->charges[j], parameters,
                                                      R(0.5), tally));
    }
    ((RealVector *)a->parts)[item] = sum;
}

PHYSICS void sum_nonbonded_row(const NonbondedLoopArgs *a, int item) {
    sum_row_part(a, item, NULL);
}
KERNEL(sum_nonbonded_row, NonbondedLoopArgs)

PHYSICS void tally_nonbonded_row(const NonbondedLoopArgs *a, int item, double *totals) {
    real tally[PAIR_TALLY_SIZE] = {0};
    sum_row_part(a, item, tally);
    for (int k = 0; k < PAIR_TALLY_SIZE; k++)
        totals[k] += tally[k];
}
SUM_KERNEL(tally_nonbonded_row, NonbondedLoopArgs, PAIR_TALLY_SIZE)

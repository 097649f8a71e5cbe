/* What pair loops sum for each atom, in the including file's precision. */
#pragma once

#include "pair/loop.h"

/* What a loop sums for each atom: always three values. */
typedef enum {
    SUM_FORCE,         /* over QUANTUM */
    SUM_ENERGY,        /* and two zeros */
    SUM_NORMAL_VIRIAL, /* xx, yy and zz, over QUANTUM^2 */
    SUM_SHEAR_VIRIAL,  /* xy, xz and yz, likewise */
    SUM_KINDS
} AtomSum;

/* One atom's half of a pair's energy or virial. */
PHYSICS RealVector half_share(AtomSum sum, real energy, RealVector apart, RealVector force) {
    RealVector alone = {energy, real_of(0), real_of(0)};
    RealVector normal = {apart.x * force.x, apart.y * force.y, apart.z * force.z};
    RealVector shear = {apart.x * force.y, apart.x * force.z, apart.y * force.z};
    return real_vector_scale(real_of(R(0.5)), sum == SUM_ENERGY          ? alone
                                              : sum == SUM_NORMAL_VIRIAL ? normal
                                                                         : shear);
}

/* The array of the step that a sum goes to; NULL if the step does not want it. */
Array *WITH_PRECISION(atom_sum_destination)(AtomSum sum, const ForceStep *step);
/* For a many-body term's `finish`: adds each sum that the step wants, of three scalars for each
 * owned atom, in the script's units. */
void WITH_PRECISION(atom_sums_add)(Array sums[SUM_KINDS], const ForceStep *step);
/* The same without the forces, for the first `count` atoms and ghosts. */
void WITH_PRECISION(atom_sums_add_shares)(Array sums[SUM_KINDS], const ForceStep *step, int count,
                                          double energy_unit);

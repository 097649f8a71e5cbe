/* From the atoms to the reduced problem, and from its solution to forces, energy and virial.
 *
 * The slab correction is Yeh and Berkowitz's (J. Chem. Phys. 111, 3155), with Ballenegger, Arnold
 * and Cerda's terms for a net charge (J. Chem. Phys. 131, 094107). */
#pragma once

#include "accel/kernel.h"
#include "kspace/reduced.h"

/* The sums of q z and q z^2 over all atoms. */
enum { MOMENT_DIPOLE, MOMENT_SECOND, MOMENT_COUNT };

typedef struct {
    Frame *frame;
    const Box *box;
    Reducer reducer;
} SetFrameArgs;

PHYSICS void set_frame(const SetFrameArgs *a, int i) {
    a->frame[i] = frame_of(a->box, &a->reducer);
}
KERNEL(set_frame, SetFrameArgs)

typedef struct {
    Charge *charges;
    const vec3 *position;
    const double *charge;
    const Frame *frame;
    vec3 shift;
    double per_charge_unit;
} ReduceChargeArgs;

PHYSICS void reduce_charge(const ReduceChargeArgs *a, int i) {
    const vec3 *gradient = a->frame->gradient;
    vec3 r = vec3_sub(a->position[i], a->frame->origin);
    Charge charge = {{fraction_of(a->shift.x + vec3_dot(gradient[0], r)),
                      fraction_of(a->shift.y + gradient[1].y * r.y + gradient[1].z * r.z),
                      fraction_of(a->shift.z + gradient[2].z * r.z)},
                     (scalar)(a->charge[i] * a->per_charge_unit)};
    a->charges[i] = charge;
}
KERNEL(reduce_charge, ReduceChargeArgs)

PHYSICS void sum_slab_moments(const ReduceChargeArgs *a, int i, double *totals) {
    double z = a->position[i].z - a->frame->origin.z;
    totals[MOMENT_DIPOLE] += a->charge[i] * z;
    totals[MOMENT_SECOND] += a->charge[i] * z * z;
}
SUM_KERNEL(sum_slab_moments, ReduceChargeArgs, MOMENT_COUNT)

typedef struct {
    vec3 *force;
    const Triple *slopes;
    const vec3 *position;
    const double *charge;
    const Frame *frame;
    const double *moments; /* NULL without the slab correction */
    double coulomb, net_charge;
    bool forces_unset, no_z_force;
} AddLongRangeForceArgs;

PHYSICS void add_long_range_force(const AddLongRangeForceArgs *a, int i) {
    const vec3 *gradient = a->frame->gradient;
    Triple slope = a->slopes[i];
    vec3 force = vec3_scale(
        -a->frame->energy_unit,
        vec3_of(slope.x * gradient[0].x, slope.x * gradient[0].y + slope.y * gradient[1].y,
                slope.x * gradient[0].z + slope.y * gradient[1].z + slope.z * gradient[2].z));
    if (a->moments) {
        double z = a->position[i].z - a->frame->origin.z;
        force.z -= 4 * M_PI * a->coulomb / a->frame->volume * a->charge[i] *
                   (a->moments[MOMENT_DIPOLE] - a->net_charge * z);
    }
    if (a->no_z_force)
        force.z = 0;
    a->force[i] = a->forces_unset ? force : vec3_add(a->force[i], force);
}
KERNEL(add_long_range_force, AddLongRangeForceArgs)

typedef struct {
    double *virial, *part_virial, *energy;
    const double *sums;
    const Frame *frame;
    const double *moments;
    Reducer reducer;
    double net_charge, charge_squares;
    bool adds_corrections;
} TallyLongRangeArgs;

/* Each Gaussian's energy with its own charge, that of the background which cancels a net charge,
 * and the slab's. As in LAMMPS, none of them has a part in the virial. */
PHYSICS double energy_corrections(const TallyLongRangeArgs *a) {
    double g = a->reducer.g_ewald, volume = a->frame->volume, net = a->net_charge;
    double energy = -g * a->charge_squares / sqrt(M_PI) - M_PI * net * net / (2 * g * g * volume);
    if (a->moments) {
        double dipole = a->moments[MOMENT_DIPOLE], reach = net * a->frame->height;
        energy += 2 * M_PI / volume *
                  (dipole * dipole - net * a->moments[MOMENT_SECOND] - reach * reach / 12);
    }
    return a->reducer.coulomb * energy;
}

/* One item for each component of the virial, and one for the energy. */
PHYSICS void tally_long_range(const TallyLongRangeArgs *a, int slot) {
    double value = a->frame->energy_unit * a->sums[slot];
    if (slot == SUM_ENERGY) {
        *a->energy += value + (a->adds_corrections ? energy_corrections(a) : 0);
        return;
    }
    a->virial[slot] += value;
    a->part_virial[slot] += value;
}
KERNEL(tally_long_range, TallyLongRangeArgs)

typedef struct {
    double *energy, *virial;
    double *corrections; /* the atom's own energy, which is `energy` unless that is a site's */
    const Triple *shares[SHARE_KINDS];
    const vec3 *position;
    const double *charge;
    const Frame *frame;
    const double *moments;
    Reducer reducer;
    double net_charge;
} ShareLongRangeArgs;

/* An atom's terms of the sums in energy_corrections. */
PHYSICS double atom_energy_corrections(const ShareLongRangeArgs *a, int i) {
    double g = a->reducer.g_ewald, volume = a->frame->volume, net = a->net_charge;
    double potential = -g * a->charge[i] / sqrt(M_PI) - M_PI * net / (2 * g * g * volume);
    if (a->moments) {
        double z = a->position[i].z - a->frame->origin.z, height = a->frame->height;
        potential += 2 * M_PI / volume *
                     (z * a->moments[MOMENT_DIPOLE] -
                      (a->moments[MOMENT_SECOND] + net * z * z) / 2 - net * height * height / 12);
    }
    return a->reducer.coulomb * a->charge[i] * potential;
}

PHYSICS void share_long_range(const ShareLongRangeArgs *a, int i) {
    double unit = a->frame->energy_unit;
    Triple normal = a->shares[SHARE_NORMAL][i], shear = a->shares[SHARE_SHEAR][i];
    double virial[TENSOR_SIZE] = {normal.x, normal.y, normal.z, shear.x, shear.y, shear.z};
    for (int k = 0; k < TENSOR_SIZE; k++)
        a->virial[(size_t)i * TENSOR_SIZE + k] += unit * virial[k];
    a->energy[i] += unit * a->shares[SHARE_ENERGY][i].x;
    a->corrections[i] += atom_energy_corrections(a, i);
}
KERNEL(share_long_range, ShareLongRangeArgs)

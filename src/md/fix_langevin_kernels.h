/* The friction and the random force of a Langevin bath. */
#pragma once

#include "accel/kernel.h"
#include "base/philox.h"
#include "md/bias.h"

/* For one atom type. */
typedef struct {
    double friction;     /* force / velocity */
    double noise_width;  /* of the uniform random force, at a temperature of 1 */
    double inverse_mass; /* acceleration / force */
} BathCoupling;

/* A sum of random forces: x, y, z and then the number of atoms. */
enum { NOISE_ATOM_COUNT = 3, NOISE_SIZE };

typedef struct {
    Members members;
    const BathCoupling *coupling; /* by type */
    const int64_t *id;
    const vec3 *velocity;
    vec3 *force;
    double sqrt_temperature;
    int64_t step;
    uint32_t seed;
    bool planar;
} BathArgs;

/* The random force on atom i, at the temperature that is the square of `sqrt_temperature`. */
PHYSICS vec3 bath_noise(const BathArgs *a, int i, double sqrt_temperature) {
    double width = sqrt_temperature * a->coupling[members_type(&a->members, i)].noise_width;
    vec3 noise = vec3_scale(width, philox_centred(a->seed, a->id[i], a->step));
    return vec3_of(noise.x, noise.y, a->planar ? 0 : noise.z);
}

PHYSICS vec3 bath_force(const BathArgs *a, int i, vec3 noise, vec3 velocity) {
    return vec3_add_scaled(noise, -a->coupling[members_type(&a->members, i)].friction, velocity);
}

/* A bath without any option. */
PHYSICS void add_bath_force(const BathArgs *a, int i) {
    if (!members_include(&a->members, i))
        return;
    vec3 noise = bath_noise(a, i, a->sqrt_temperature);
    a->force[i] = vec3_add(a->force[i], bath_force(a, i, noise, a->velocity[i]));
}
KERNEL(add_bath_force, BathArgs)

typedef struct {
    BathArgs bath;
    Bias bias;
    const double *temperature; /* by atom; NULL for the one of `bath` */
    const double *total_noise; /* to cancel; NULL to leave it */
    double velocity_lag;       /* the time by which the velocities are behind the forces */
} FullBathArgs;

/* As in LAMMPS, a bias that takes the whole of a velocity component takes its noise too. */
PHYSICS vec3 full_bath_noise(const FullBathArgs *a, int i, vec3 thermal) {
    double root = a->temperature ? sqrt(fmax(a->temperature[i], 0.0)) : a->bath.sqrt_temperature;
    vec3 noise = bath_noise(&a->bath, i, root);
    for (int axis = 0; axis < 3 && a->bias.kind != BIAS_NONE; axis++)
        noise.at[axis] = thermal.at[axis] == 0 ? 0 : noise.at[axis];
    return noise;
}

PHYSICS void sum_bath_noise(const FullBathArgs *a, int i, double *totals) {
    if (!members_include(&a->bath.members, i))
        return;
    sums_add_vector(totals, 0,
                    full_bath_noise(a, i, bias_remove(&a->bias, i, a->bath.velocity[i])));
    totals[NOISE_ATOM_COUNT] += 1;
}
SUM_KERNEL(sum_bath_noise, FullBathArgs, NOISE_SIZE)

/* The bath's power, at the velocity that the coming kick will give, and the number of atoms whose
 * target temperature is not valid. */
enum { BATH_POWER, BATH_FAULTS, BATH_SUM_COUNT };

PHYSICS void add_full_bath_force(const FullBathArgs *a, int i, double *totals) {
    const BathArgs *bath = &a->bath;
    if (!members_include(&bath->members, i))
        return;
    vec3 velocity = bath->velocity[i], thermal = bias_remove(&a->bias, i, velocity);
    vec3 noise = full_bath_noise(a, i, thermal);
    if (a->total_noise)
        noise = vec3_add_scaled(noise, -1 / a->total_noise[NOISE_ATOM_COUNT],
                                sums_vector(a->total_noise, 0));
    vec3 added = bath_force(bath, i, noise, thermal), total = vec3_add(bath->force[i], added);
    double gain = a->velocity_lag * bath->coupling[members_type(&bath->members, i)].inverse_mass;
    totals[BATH_POWER] += vec3_dot(added, vec3_add_scaled(velocity, gain, total));
    totals[BATH_FAULTS] += a->temperature && !(a->temperature[i] >= 0);
    bath->force[i] = total;
}
SUM_KERNEL(add_full_bath_force, FullBathArgs, BATH_SUM_COUNT)

/* What the bath has done to this rank's atoms in this run. */
typedef struct {
    double latest[BATH_SUM_COUNT];
    double previous_power, work, faults;
} BathWork;

typedef struct {
    BathWork *tally;
    double interval; /* since the previous power */
} AddBathWorkArgs;

/* One item: the trapezoidal rule. */
PHYSICS void add_bath_work(const AddBathWorkArgs *a, int i) {
    BathWork *tally = &a->tally[i];
    tally->work += a->interval * (tally->previous_power + tally->latest[BATH_POWER]) / 2;
    tally->previous_power = tally->latest[BATH_POWER];
    tally->faults += tally->latest[BATH_FAULTS];
}
KERNEL(add_bath_work, AddBathWorkArgs)

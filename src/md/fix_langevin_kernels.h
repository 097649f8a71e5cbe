/* The friction and the random force of a Langevin bath. */
#pragma once

#include "accel/kernel.h"
#include "base/philox.h"
#include "system/members.h"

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
    const double *total_noise; /* to cancel; NULL to leave it */
    double sqrt_temperature;
    double velocity_lag; /* the time by which the velocities are behind the forces */
    int64_t step;
    uint32_t seed;
    bool planar;
} BathArgs;

PHYSICS vec3 bath_noise(const BathArgs *a, int i) {
    double width = a->sqrt_temperature * a->coupling[members_type(&a->members, i)].noise_width;
    vec3 noise = vec3_scale(width, philox_centred(a->seed, a->id[i], a->step));
    return vec3_of(noise.x, noise.y, a->planar ? 0 : noise.z);
}

PHYSICS void sum_bath_noise(const BathArgs *a, int i, double *totals) {
    if (!members_include(&a->members, i))
        return;
    vec3 noise = bath_noise(a, i);
    for (int axis = 0; axis < 3; axis++)
        totals[axis] += noise.at[axis];
    totals[NOISE_ATOM_COUNT] += 1;
}
SUM_KERNEL(sum_bath_noise, BathArgs, NOISE_SIZE)

PHYSICS vec3 bath_force(const BathArgs *a, int i) {
    vec3 noise = bath_noise(a, i);
    const double *total = a->total_noise;
    if (total)
        noise = vec3_add_scaled(noise, -1 / total[NOISE_ATOM_COUNT],
                                vec3_of(total[0], total[1], total[2]));
    return vec3_add_scaled(noise, -a->coupling[members_type(&a->members, i)].friction,
                           a->velocity[i]);
}

PHYSICS void add_bath_force(const BathArgs *a, int i) {
    if (members_include(&a->members, i))
        a->force[i] = vec3_add(a->force[i], bath_force(a, i));
}
KERNEL(add_bath_force, BathArgs)

/* Also sums the bath's power, at the velocity that the coming kick will give. */
PHYSICS void add_bath_force_and_power(const BathArgs *a, int i, double *power) {
    if (!members_include(&a->members, i))
        return;
    vec3 bath = bath_force(a, i), total = vec3_add(a->force[i], bath);
    double gain = a->velocity_lag * a->coupling[members_type(&a->members, i)].inverse_mass;
    *power += vec3_dot(bath, vec3_add_scaled(a->velocity[i], gain, total));
    a->force[i] = total;
}
SUM_KERNEL(add_bath_force_and_power, BathArgs, 1)

/* What the bath has done to this rank's atoms in this run. */
typedef struct {
    double power, previous_power, work;
} BathWork;

typedef struct {
    BathWork *tally;
    double interval; /* since the previous power */
} AddBathWorkArgs;

/* One item: the trapezoidal rule. */
PHYSICS void add_bath_work(const AddBathWorkArgs *a, int i) {
    BathWork *tally = &a->tally[i];
    tally->work += a->interval * (tally->previous_power + tally->power) / 2;
    tally->previous_power = tally->power;
}
KERNEL(add_bath_work, AddBathWorkArgs)

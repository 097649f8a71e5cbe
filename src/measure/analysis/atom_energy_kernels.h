/* Each atom's energies and stress, and the heat flux that they carry. */
#pragma once

#include "accel/kernel.h"
#include "md/bias.h"
#include "system/atom_shares.h"

typedef struct {
    AtomView atoms;
    const double *parts[FORCE_PART_COUNT]; /* the energies or the virials to add up */
    int part_count;
    const vec3 *velocity; /* NULL leaves the kinetic part out */
    Bias bias;
    double energy_per_mv2, pressure_per_energy;
    double *values; /* 0 outside the group */
} AtomEnergyArgs;

PHYSICS double sum_of_parts(const AtomEnergyArgs *a, size_t place) {
    double sum = 0;
    for (int part = 0; part < a->part_count; part++)
        sum += a->parts[part][place];
    return sum;
}

PHYSICS void measure_atom_energy(const AtomEnergyArgs *a, int i) {
    a->values[i] = atom_is_in_set(&a->atoms, i) ? sum_of_parts(a, (size_t)i) : 0;
}
KERNEL(measure_atom_energy, AtomEnergyArgs)

PHYSICS void measure_atom_kinetic(const AtomEnergyArgs *a, int i) {
    double mass = atom_is_in_set(&a->atoms, i) ? atom_mass(&a->atoms, i) : 0;
    a->values[i] = a->energy_per_mv2 / 2 * mass * vec3_dot(a->velocity[i], a->velocity[i]);
}
KERNEL(measure_atom_kinetic, AtomEnergyArgs)

/* A stress times a volume, of the opposite sign to the pressure. */
PHYSICS void measure_atom_stress(const AtomEnergyArgs *a, int i) {
    bool is_member = atom_is_in_set(&a->atoms, i);
    double kinetic[TENSOR_SIZE] = {0};
    if (a->velocity && is_member) {
        vec3 velocity = bias_remove(&a->bias, i, a->velocity[i]);
        double mass = a->energy_per_mv2 * atom_mass(&a->atoms, i);
        tensor_add_outer(kinetic, vec3_scale(mass, velocity), velocity);
    }
    UNROLL(6)
    for (int k = 0; k < TENSOR_SIZE; k++) {
        size_t place = (size_t)i * TENSOR_SIZE + k;
        a->values[place] =
            is_member ? -a->pressure_per_energy * (kinetic[k] + sum_of_parts(a, place)) : 0;
    }
}
KERNEL(measure_atom_stress, AtomEnergyArgs)

enum { FLUX_TOTAL = 0, FLUX_CONVECTIVE = 3, FLUX_SIZE = 6 };

typedef struct {
    Members members;
    const vec3 *velocity;
    const double *kinetic, *potential, *stress;
    double energy_per_pressure;
} HeatFluxArgs;

/* J = sum of e v - S v (Irving and Kirkwood, J. Chem. Phys. 18, 817). */
PHYSICS void sum_heat_flux(const HeatFluxArgs *a, int i, double *totals) {
    if (!members_include(&a->members, i))
        return;
    const double *s = a->stress + (size_t)i * TENSOR_SIZE;
    vec3 v = a->velocity[i], carried = vec3_scale(a->kinetic[i] + a->potential[i], v);
    vec3 work = vec3_of(vec3_dot(vec3_of(s[XX], s[XY], s[XZ]), v),
                        vec3_dot(vec3_of(s[XY], s[YY], s[YZ]), v),
                        vec3_dot(vec3_of(s[XZ], s[YZ], s[ZZ]), v));
    UNROLL(3)
    for (int axis = 0; axis < 3; axis++) {
        totals[FLUX_TOTAL + axis] += carried.at[axis] - a->energy_per_pressure * work.at[axis];
        totals[FLUX_CONVECTIVE + axis] += carried.at[axis];
    }
}
SUM_KERNEL(sum_heat_flux, HeatFluxArgs, FLUX_SIZE)

/* Heat exchange: a reservoir gains heat by scaling its velocities about its centre of mass
 * (Ikeshoji and Hafskjold, Mol. Phys. 81, 251 (1994)). The enhanced form also moves its atoms, by
 * the leading error of that splitting (Wirnsberger, Frenkel and Dellago, J. Chem. Phys. 143, 124104
 * (2015)). Energies here are masses times squared velocities. */
#pragma once

#include "accel/kernel.h"
#include "md/group_measures.h"

/* A reservoir's sums begin as a group's do, up to its force. */
enum { RESERVOIR_KINETIC = GROUP_FORCE + 3, RESERVOIR_POWER, RESERVOIR_SUM_COUNT };

typedef struct {
    AtomView atoms;
    const vec3 *velocity;
    const vec3 *force; /* NULL unless the atoms are to be moved */
} SumReservoirArgs;

PHYSICS void sum_reservoir(const SumReservoirArgs *a, int i, double *sums) {
    if (!atom_is_in_set(&a->atoms, i))
        return;
    vec3 momentum = vec3_scale(atom_mass(&a->atoms, i), a->velocity[i]);
    sums[GROUP_COUNT] += 1;
    sums[GROUP_MASS] += atom_mass(&a->atoms, i);
    sums_add_vector(sums, GROUP_MOMENTUM, momentum);
    sums[RESERVOIR_KINETIC] += vec3_dot(momentum, a->velocity[i]) / 2;
    if (a->force) {
        sums_add_vector(sums, GROUP_FORCE, a->force[i]);
        sums[RESERVOIR_POWER] += vec3_dot(a->force[i], a->velocity[i]);
    }
}
SUM_KERNEL(sum_reservoir, SumReservoirArgs, RESERVOIR_SUM_COUNT)

/* The kinetic energy about the centre of mass. One atom has none, whatever rounding leaves. */
PHYSICS double reservoir_heat(const double *sums) {
    vec3 drift = group_velocity(sums);
    double heat = sums[RESERVOIR_KINETIC] - sums[GROUP_MASS] * vec3_dot(drift, drift) / 2;
    return sums[GROUP_COUNT] > 1 ? heat : 0;
}

typedef struct {
    double scale;       /* of the latest exchange */
    int64_t fault_step; /* the first on which there was too little heat; 0 if there was none */
} HeatState;

typedef struct {
    const double *sums;
    double gain;
    int64_t step;
    HeatState *state;
} ChooseHeatScaleArgs;

PHYSICS void choose_heat_scale(const ChooseHeatScaleArgs *a, int i) {
    (void)i;
    double heat = reservoir_heat(a->sums);
    bool can_scale = heat > 0 && heat + a->gain > 0;
    a->state->scale = can_scale ? sqrt(1 + a->gain / heat) : 1;
    if (!can_scale && a->gain != 0 && a->state->fault_step == 0)
        a->state->fault_step = a->step;
}
KERNEL(choose_heat_scale, ChooseHeatScaleArgs)

typedef struct {
    AtomView atoms;
    const double *sums;
    const HeatState *state;
    vec3 *velocity;
    /* The rest is for the enhanced form; `position` is NULL without it. */
    vec3 *position;
    const vec3 *force;
    double flux, timestep; /* as if one step brought all the heat of an exchange */
    double acceleration_per_force;
} ExchangeHeatArgs;

/* With the flux F, the heat K, and u = v - v_cm, all before the exchange:
 *
 *     error = F / (2 K^2) (F / 48 + sum of f_j . u_j / 6) u - F / (12 K) (f / m - f_cm / M) */
PHYSICS vec3 splitting_error(const ExchangeHeatArgs *a, int i, vec3 relative) {
    vec3 total_force = sums_vector(a->sums, GROUP_FORCE);
    double rate = a->flux / reservoir_heat(a->sums);
    double power = a->acceleration_per_force *
                   (a->sums[RESERVOIR_POWER] - vec3_dot(total_force, group_velocity(a->sums)));
    vec3 acceleration = vec3_add_scaled(vec3_scale(1 / atom_mass(&a->atoms, i), a->force[i]),
                                        -group_inverse_mass(a->sums), total_force);
    double growth = rate / (2 * reservoir_heat(a->sums)) * (a->flux / 48 + power / 6);
    return vec3_add_scaled(vec3_scale(growth, relative), -rate / 12 * a->acceleration_per_force,
                           acceleration);
}

PHYSICS void exchange_heat(const ExchangeHeatArgs *a, int i) {
    if (a->state->scale == 1 || !atom_is_in_set(&a->atoms, i))
        return;
    vec3 drift = group_velocity(a->sums), relative = vec3_sub(a->velocity[i], drift);
    a->velocity[i] = vec3_add_scaled(drift, a->state->scale, relative);
    if (a->position)
        a->position[i] = vec3_add_scaled(a->position[i], -a->timestep * a->timestep * a->timestep,
                                         splitting_error(a, i, relative));
}
KERNEL(exchange_heat, ExchangeHeatArgs)

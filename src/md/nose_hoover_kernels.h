/* A step of fix nvt, npt or nph, split as by Tuckerman et al. (J. Phys. A 39, 5629, 2006):
 *
 *     barostat's chain, thermostat, barostat, scale v, kick, dilate, drift, dilate,
 *     forces, kick, scale v, barostat, thermostat, barostat's chain.
 *
 * The chains and the barostat advance in kernels of one item, so that their state stays where the
 * atoms are. They leave maps for the kernels over atoms to apply. */
#pragma once

#include "accel/kernel.h"
#include "md/motion.h"
#include "md/nose_hoover.h"
#include "system/kinetic.h"

typedef struct {
    double thermostat_scale; /* of velocities, in the latest half step */
    Triangle velocity_map;   /* the barostat's, before the first kick and after the second */
    Dilation before_drift, after_drift;
} NoseHooverMaps;

typedef struct {
    NoseHooverSettings settings;
    NoseHooverState *state;
    NoseHooverMaps *maps;
    /* NULL without a barostat. `new_box` is the same box, at the beginning of a step only. */
    const Box *box;
    Box *new_box;
    const double *virial;
    /* Kinetic sums. At the beginning of a step they are NULL, unless a barostat moves only part of
     * the atoms: then they are over all atoms, and over that part. */
    const double *measured, *measured_group;
    double timestep, progress;
    double thermal_energy; /* kT */
    bool resets_reference;
} ReservoirArgs;

PHYSICS Triangle kinetic_tensor(const double *sums) {
    return triangle_of(sums[XX], sums[YY], sums[ZZ], sums[XY], sums[XZ], sums[YZ]);
}

/* Half a step of the thermostat. It only scales velocities, so they need not be measured again. */
PHYSICS void advance_thermostat(const ReservoirArgs *a) {
    NoseHooverState *state = a->state;
    double scale = chain_half_step(&state->thermostat, a->settings.chain, a->timestep,
                                   kinetic_trace(state->kinetic.at));
    state->kinetic = triangle_scale(scale * scale, state->kinetic);
    a->maps->thermostat_scale = scale;
}

/* Half a step of the strain rate, where `kinetic` is the sum over all atoms. */
PHYSICS void advance_strain_rate(const ReservoirArgs *a, const Triangle *kinetic) {
    const BarostatSettings *settings = &a->settings.barostat;
    Triangle load = barostat_load(settings, kinetic, a->virial);
    /* The two differ only if the fix moves part of the atoms. This is LAMMPS's choice. */
    double trace = settings->isotropic ? kinetic_trace(a->state->kinetic.at)
                                       : barostat_driven_trace(settings, kinetic);
    barostat_kick(&a->state->barostat, settings, a->box, &load, trace, a->timestep);
}

/* The kinetic tensor of all atoms, once the thermostat has scaled its group. */
PHYSICS Triangle kinetic_after_thermostat(const ReservoirArgs *a) {
    if (!a->measured)
        return a->state->kinetic;
    double gain = a->maps->thermostat_scale * a->maps->thermostat_scale - 1;
    Triangle kinetic;
    for (int k = 0; k < TENSOR_SIZE; k++)
        kinetic.at[k] = a->measured[k] + gain * a->measured_group[k];
    return kinetic;
}

PHYSICS void begin_reservoirs(const ReservoirArgs *a, int item) {
    (void)item;
    const BarostatSettings *settings = &a->settings.barostat;
    Barostat *barostat = &a->state->barostat;
    if (a->box)
        barostat_thermalise(barostat, settings, a->timestep);
    nose_hoover_aim(a->state, &a->settings, a->thermal_energy);
    advance_thermostat(a);
    if (!a->box)
        return;

    if (a->resets_reference)
        barostat_set_reference(barostat, a->box);
    barostat_aim(barostat, settings, a->progress);
    Triangle kinetic = kinetic_after_thermostat(a);
    advance_strain_rate(a, &kinetic);
    a->maps->velocity_map = barostat_velocity_map(barostat, settings, a->timestep);
    a->maps->before_drift =
        cell_dilate(a->new_box, &settings->cell, &barostat->rate, a->timestep / 2);
    a->maps->after_drift =
        cell_dilate(a->new_box, &settings->cell, &barostat->rate, a->timestep / 2);
}
KERNEL(begin_reservoirs, ReservoirArgs)

PHYSICS void end_reservoirs(const ReservoirArgs *a, int item) {
    (void)item;
    a->state->kinetic = kinetic_tensor(a->measured);
    if (a->box) {
        advance_strain_rate(a, &a->state->kinetic);
        barostat_thermalise(&a->state->barostat, &a->settings.barostat, a->timestep);
    }
    advance_thermostat(a);
}
KERNEL(end_reservoirs, ReservoirArgs)

typedef struct {
    Motion motion;
    const NoseHooverMaps *maps;
    vec3 *position;     /* for the first half of the step */
    const double *mass; /* by type, for the second */
    double energy_per_mv2;
    bool has_barostat; /* which dilates and measures all atoms, not only the group's */
} CoupledMotionArgs;

PHYSICS void scale_kick_and_drift(const CoupledMotionArgs *a, int i) {
    const Motion *motion = &a->motion;
    vec3 position = a->position[i];
    if (a->has_barostat)
        position = dilation_apply(&a->maps->before_drift, position);
    if (members_include(&motion->members, i)) {
        vec3 velocity = vec3_scale(a->maps->thermostat_scale, motion->velocity[i]);
        if (a->has_barostat)
            velocity = triangle_apply(&a->maps->velocity_map, velocity);
        velocity = motion_kick(motion, i, velocity);
        position = motion_drift(motion, position, velocity);
        motion->velocity[i] = velocity;
    }
    a->position[i] = a->has_barostat ? dilation_apply(&a->maps->after_drift, position) : position;
}
KERNEL(scale_kick_and_drift, CoupledMotionArgs)

PHYSICS void kick_scale_and_measure(const CoupledMotionArgs *a, int i, double *totals) {
    const Motion *motion = &a->motion;
    vec3 velocity = motion->velocity[i];
    if (members_include(&motion->members, i)) {
        velocity = motion_kick(motion, i, velocity);
        if (a->has_barostat)
            velocity = triangle_apply(&a->maps->velocity_map, velocity);
        motion->velocity[i] = velocity;
    } else if (!a->has_barostat) {
        return;
    }
    kinetic_add(totals, a->energy_per_mv2 * a->mass[members_type(&motion->members, i)], velocity);
}
SUM_KERNEL(kick_scale_and_measure, CoupledMotionArgs, KINETIC_SIZE)

PHYSICS void apply_thermostat(const CoupledMotionArgs *a, int i) {
    if (members_include(&a->motion.members, i))
        a->motion.velocity[i] = vec3_scale(a->maps->thermostat_scale, a->motion.velocity[i]);
}
KERNEL(apply_thermostat, CoupledMotionArgs)

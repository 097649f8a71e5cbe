/* A step of fix nvt, npt or nph, split as by Tuckerman et al. (J. Phys. A 39, 5629, 2006):
 *
 *     barostat's chain, thermostat, barostat, scale v, kick, dilate, drift, dilate,
 *     forces, kick, scale v, barostat, thermostat, barostat's chain.
 *
 * The chains and the barostat advance in kernels of one item, so that their state stays where the
 * atoms are. They leave maps for the kernels over atoms to apply. With a plain temperature those
 * kernels are fused. With a bias, each scaling of v and each measurement is a pass of its own. */
#pragma once

#include "accel/kernel.h"
#include "md/manometer.h"
#include "md/motion.h"
#include "md/nose_hoover.h"
#include "md/thermometer.h"

typedef struct {
    double thermostat_scale; /* of velocities, in the latest half step */
    double owed_scale;       /* that of the end of the last step, if it was put off; else 1 */
    Triangle thermal_map;    /* the same as a matrix, with the drag of a flow */
    Triangle velocity_map;   /* the barostat's, before the first kick and after the second */
    Dilation before_drift, after_drift;
} NoseHooverMaps;

typedef struct {
    NoseHooverSettings settings;
    NoseHooverState *state;
    NoseHooverMaps *maps;
    /* NULL without a barostat or a flow. `new_box` is the same box, under a barostat at the
     * beginning of a step only. */
    const Box *box;
    Box *new_box;
    Triangle box_rate; /* of the flow */
    const double *tally;
    unsigned virial_parts;
    /* Kinetic sums. At the beginning of a fused step they are NULL, unless other fixes may have
     * changed velocities under a barostat: then they are over all atoms, and over the group. */
    const double *measured, *measured_group;
    /* If the pressure has a kinetic part of its own: its sums, or NULL for none. */
    bool measures_pressure_apart;
    const double *measured_for_pressure;
    bool recounts; /* the degrees of freedom, at the end of a step */
    FreedomRule freedom;
    double timestep, progress;
    double thermal_energy; /* kT */
    bool resets_reference;
    const double *owed_sums; /* if the reservoirs have yet to end the last step: its `measured` */
} ReservoirArgs;

/* Half a step of the thermostat. It only scales velocities, so they need not be measured again. */
PHYSICS void advance_thermostat(const ReservoirArgs *a) {
    NoseHooverState *state = a->state;
    double scale = chain_half_step(&state->thermostat, a->settings.chain, a->timestep,
                                   kinetic_trace(state->kinetic.at));
    state->kinetic = triangle_scale(scale * scale, state->kinetic);
    a->maps->thermostat_scale = scale;
    a->maps->thermal_map = triangle_diagonal(scale);
    if (!a->settings.follows_flow)
        return;
    /* SLLOD: dv/dt has the term -(grad u) v (Evans and Morriss, Phys. Rev. A 30, 1528, 1984). */
    Triangle gradient = triangle_product(a->box_rate, triangle_inverse(cell_matrix(a->box)));
    for (int k = 0; k < TENSOR_SIZE; k++)
        a->maps->thermal_map.at[k] -= a->timestep / 2 * gradient.at[k];
}

/* Half a step of the strain rate, where `kinetic` is the thermometer's. */
PHYSICS void advance_strain_rate(const ReservoirArgs *a, const Triangle *kinetic) {
    const BarostatSettings *settings = &a->settings.barostat;
    Triangle pushing =
        a->measures_pressure_apart ? kinetic_tensor(a->measured_for_pressure) : *kinetic;
    Triangle virial = virial_of_parts(a->tally, a->virial_parts);
    Triangle load = barostat_load(settings, &pushing, virial.at);
    /* The two differ only if other fixes move atoms too. This is LAMMPS's choice. */
    double trace = settings->isotropic ? kinetic_trace(a->state->kinetic.at)
                                       : barostat_driven_trace(settings, kinetic);
    barostat_kick(&a->state->barostat, settings, a->box, &load, trace, a->timestep);
}

/* The kinetic tensor of all atoms, once the thermostat has scaled its group. */
PHYSICS Triangle kinetic_after_thermostat(const ReservoirArgs *a) {
    if (!a->measured)
        return a->state->kinetic;
    if (!a->measured_group) /* it was measured after the scaling */
        return kinetic_tensor(a->measured);
    double gain = a->maps->thermostat_scale * a->maps->thermostat_scale - 1;
    Triangle kinetic;
    for (int k = 0; k < TENSOR_SIZE; k++)
        kinetic.at[k] = a->measured[k] + gain * a->measured_group[k];
    return kinetic;
}

PHYSICS void begin_chains(const ReservoirArgs *a, int item) {
    (void)item;
    a->maps->owed_scale = a->owed_sums ? a->maps->thermostat_scale : 1;
    if (a->settings.has_barostat)
        barostat_thermalise(&a->state->barostat, &a->settings.barostat, a->timestep);
    nose_hoover_aim(a->state, &a->settings, a->thermal_energy);
    advance_thermostat(a);
}
KERNEL(begin_chains, ReservoirArgs)

PHYSICS void begin_barostat(const ReservoirArgs *a, int item) {
    (void)item;
    const BarostatSettings *settings = &a->settings.barostat;
    Barostat *barostat = &a->state->barostat;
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
    for (int k = 0; k < TENSOR_SIZE; k++)
        barostat->strain.at[k] += a->timestep * barostat->rate.at[k];
}
KERNEL(begin_barostat, ReservoirArgs)

PHYSICS void end_with_sums(const ReservoirArgs *a, const double *measured) {
    a->state->kinetic = kinetic_tensor(measured);
    if (a->recounts)
        nose_hoover_recount(a->state, freedom_of(&a->freedom, measured));
    if (a->settings.has_barostat) {
        advance_strain_rate(a, &a->state->kinetic);
        barostat_thermalise(&a->state->barostat, &a->settings.barostat, a->timestep);
    }
    advance_thermostat(a);
}

PHYSICS void end_reservoirs(const ReservoirArgs *a, int item) {
    (void)item;
    end_with_sums(a, a->measured);
}
KERNEL(end_reservoirs, ReservoirArgs)

PHYSICS void begin_reservoirs(const ReservoirArgs *a, int item) {
    if (a->owed_sums)
        end_with_sums(a, a->owed_sums);
    begin_chains(a, item);
    if (a->settings.has_barostat)
        begin_barostat(a, item);
}
KERNEL(begin_reservoirs, ReservoirArgs)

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
        vec3 velocity = vec3_scale(a->maps->thermostat_scale,
                                   vec3_scale(a->maps->owed_scale, motion->velocity[i]));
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

typedef struct {
    Motion motion;
    Members dilated;
    const NoseHooverMaps *maps; /* NULL without a barostat */
    vec3 *position;
} DilatedDriftArgs;

PHYSICS void kick_and_drift_dilated(const DilatedDriftArgs *a, int i) {
    bool dilates = a->maps && members_include(&a->dilated, i);
    vec3 position = a->position[i];
    if (dilates)
        position = dilation_apply(&a->maps->before_drift, position);
    if (members_include(&a->motion.members, i)) {
        a->motion.velocity[i] = motion_kick(&a->motion, i, a->motion.velocity[i]);
        position = motion_drift(&a->motion, position, a->motion.velocity[i]);
    }
    a->position[i] = dilates ? dilation_apply(&a->maps->after_drift, position) : position;
}
KERNEL(kick_and_drift_dilated, DilatedDriftArgs)

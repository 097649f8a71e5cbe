/* The definition of a temperature: a group, its degrees of freedom, and the bias that is taken off
 * its velocities. Temperature computes own one each; scope_thermometer finds it by their ID. Every
 * function that takes a FixStep is collective, and works on the step's side. */
#pragma once

#include "md/bias.h"
#include "md/fix.h"
#include "system/kinetic.h"

typedef struct Thermometer {
    GroupMask group;
    BiasKind bias;
    bool is_thermal[3]; /* for BIAS_AXES */
    Slope slope;        /* for BIAS_SLOPE */
    char *region_id;    /* for BIAS_OUTSIDE; owned */
    /* Degrees of freedom to leave out besides those of constraints. Unless it is given, the centre
     * of mass takes one for each dimension. */
    bool has_extra;
    double extra;
    bool is_dynamic; /* whether atoms are counted at each reading, and not once a run */
    /* The rest is private. */
    bool in_run;
    double atoms_at_start;
    Region *region;
    int dimension;
    Array group_sums, sums;
} Thermometer;

/* Turns a kinetic sum into degrees of freedom. */
typedef struct {
    double per_atom, per_constraint, extra;
    double atom_count; /* if negative, that of the sum */
} FreedomRule;

/* Never negative. */
PHYSICS double freedom_of(const FreedomRule *rule, const double *sums) {
    double atom_count = rule->atom_count < 0 ? sums[KINETIC_ATOM_COUNT] : rule->atom_count;
    return fmax(rule->per_atom * atom_count -
                    rule->per_constraint * sums[KINETIC_CONSTRAINT_COUNT] - rule->extra,
                0.0);
}

typedef struct {
    double sums[KINETIC_SIZE]; /* of the thermal velocities */
    double degrees_of_freedom, temperature;
} ThermometerReading;

#ifndef __CUDACC__

Thermometer thermometer_of(GroupMask group, BiasKind bias);
void thermometer_release(Thermometer *thermometer);
bool thermometer_begin_run(Thermometer *thermometer, const FixStep *step);
void thermometer_end_run(Thermometer *thermometer);
/* What measuring asks of a step, for the sake of a region that varies. */
Demand thermometer_demand(const Thermometer *thermometer, const Scope *scope);

/* Whether the degrees of freedom may change within a run. */
bool thermometer_recounts(const Thermometer *thermometer);
FreedomRule thermometer_freedom(const Thermometer *thermometer, System *system);
/* Brings the bias up to date, and gives it for kernels. */
bool thermometer_bias(Thermometer *thermometer, const FixStep *step, Bias *bias);
/* The bias with the centre of mass's velocity and the region as they last were. */
Bias thermometer_latest_bias(Thermometer *thermometer, const FixStep *step);
/* Brings the bias up to date, and makes `sums` the kinetic sum of the thermal velocities over all
 * ranks. On one rank it neither copies nor waits. */
bool thermometer_sum(Thermometer *thermometer, const FixStep *step, Array *sums);
/* The same as numbers on the host. */
bool thermometer_read(Thermometer *thermometer, const FixStep *step, ThermometerReading *reading);
/* Applies a linear map, which lies on the step's side, to the thermal velocities of `group`, with
 * the latest bias. */
void thermometer_transform(Thermometer *thermometer, const FixStep *step, GroupMask group,
                           const Triangle *map);

#endif

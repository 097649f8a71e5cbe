/* Setting the velocities of a group. Every function is collective. */
#pragma once

#include "md/thermometer.h"
#include "setup/selection.h"
#include "system/slope.h"

typedef enum { DISTRIBUTION_UNIFORM, DISTRIBUTION_GAUSSIAN } Distribution;

/* Where an atom's random numbers come from: one stream in the order of the IDs, a stream for each
 * rank, or a stream for each position. */
typedef enum { LOOP_ALL, LOOP_LOCAL, LOOP_GEOM } VelocityLoop;

/* How a temperature is taken. */
typedef struct {
    Thermometer *thermometer; /* NULL for the plain temperature of the group */
    bool keeps_bias;          /* whether only the thermal part of each velocity changes */
} Thermometry;

typedef struct {
    double temperature;
    Thermometry thermometry;
    int seed;
    Distribution distribution;
    VelocityLoop loop;
    bool zero_linear, zero_angular;
    bool add; /* to the velocities that the atoms have */
} Thermalisation;

/* The step is one between runs, on the host. */
bool velocity_create(const FixStep *step, GroupMask group, const Thermalisation *how);
bool velocity_scale(const FixStep *step, GroupMask group, double temperature, Thermometry by);
void velocity_set(System *system, GroupMask group, int axis, AtomValues values, bool add);
void velocity_ramp(System *system, GroupMask group, const Slope *slope, bool add);
bool velocity_zero_linear(System *system, const Comm *comm, GroupMask group);
/* About the centre of mass of the unwrapped positions. */
bool velocity_zero_angular(System *system, const Comm *comm, GroupMask group);

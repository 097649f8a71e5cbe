/* Setting the velocities of a group. Every function is collective. */
#pragma once

#include "setup/selection.h"
#include "system/slope.h"

typedef enum { DISTRIBUTION_UNIFORM, DISTRIBUTION_GAUSSIAN } Distribution;

/* Where an atom's random numbers come from: one stream in the order of the IDs, a stream for each
 * rank, or a stream for each position. */
typedef enum { LOOP_ALL, LOOP_LOCAL, LOOP_GEOM } VelocityLoop;

typedef struct {
    double temperature;
    int seed;
    Distribution distribution;
    VelocityLoop loop;
    bool zero_linear, zero_angular;
    bool add; /* to the velocities that the atoms have */
} Thermalisation;

bool velocity_create(System *system, const Comm *comm, GroupMask group, const Thermalisation *how);
bool velocity_scale(System *system, const Comm *comm, GroupMask group, double temperature);
void velocity_set(System *system, GroupMask group, int axis, AtomValues values, bool add);
void velocity_ramp(System *system, GroupMask group, const Slope *slope, bool add);
bool velocity_zero_linear(System *system, const Comm *comm, GroupMask group);
/* About the centre of mass of the unwrapped positions. */
bool velocity_zero_angular(System *system, const Comm *comm, GroupMask group);

/* Giving a group back the kinetic energy that it had. */
#pragma once

#include "accel/kernel.h"
#include "system/kinetic.h"
#include "system/members.h"

typedef struct {
    Members members;
    const double *before, *after; /* kinetic sums */
    vec3 *velocity;
} RestoreKineticEnergyArgs;

PHYSICS void restore_kinetic_energy(const RestoreKineticEnergyArgs *a, int i) {
    double left = kinetic_trace(a->after);
    if (members_include(&a->members, i) && left > 0)
        a->velocity[i] = vec3_scale(sqrt(kinetic_trace(a->before) / left), a->velocity[i]);
}
KERNEL(restore_kinetic_energy, RestoreKineticEnergyArgs)

/* The sum behind system/kinetic.h. */
#pragma once

#include "accel/kernel.h"
#include "system/kinetic.h"
#include "system/members.h"

typedef struct {
    Members members;
    const vec3 *velocity;
    const double *mass;     /* by type */
    const int *constraints; /* or NULL */
    double energy_per_mv2;
} SumKineticArgs;

PHYSICS void sum_kinetic(const SumKineticArgs *a, int i, double *totals) {
    if (!members_include(&a->members, i))
        return;
    if (a->constraints)
        totals[KINETIC_CONSTRAINT_COUNT] += a->constraints[i];
    kinetic_add(totals, a->energy_per_mv2 * a->mass[members_type(&a->members, i)], a->velocity[i]);
}
SUM_KERNEL(sum_kinetic, SumKineticArgs, KINETIC_SIZE)

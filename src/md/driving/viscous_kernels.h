/* Friction against a medium at rest. */
#pragma once

#include "accel/kernel.h"
#include "system/members.h"

typedef struct {
    Members members;
    const double *friction; /* by type: force / velocity */
    const vec3 *velocity;
    vec3 *force;
} AddViscousDragArgs;

PHYSICS void add_viscous_drag(const AddViscousDragArgs *a, int i) {
    if (members_include(&a->members, i))
        a->force[i] = vec3_add_scaled(a->force[i], -a->friction[members_type(&a->members, i)],
                                      a->velocity[i]);
}
KERNEL(add_viscous_drag, AddViscousDragArgs)

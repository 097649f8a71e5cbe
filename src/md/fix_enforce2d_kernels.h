/* Keeping atoms in the plane. */
#pragma once

#include "accel/kernel.h"
#include "system/members.h"

typedef struct {
    Members members;
    vec3 *velocity, *force;
} FlattenArgs;

PHYSICS void flatten(const FlattenArgs *a, int i) {
    if (members_include(&a->members, i))
        a->velocity[i].z = a->force[i].z = 0;
}
KERNEL(flatten, FlattenArgs)

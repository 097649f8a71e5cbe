/* The pass over the atoms behind box_carry_atoms. */
#pragma once

#include "accel/kernel.h"
#include "md/dilation.h"
#include "system/members.h"

typedef struct {
    Members members;
    const Dilation *dilation;
    vec3 *position;
} DilateAtomsArgs;

PHYSICS void dilate_atoms(const DilateAtomsArgs *a, int i) {
    if (members_include(&a->members, i))
        a->position[i] = dilation_apply(a->dilation, a->position[i]);
}
KERNEL(dilate_atoms, DilateAtomsArgs)

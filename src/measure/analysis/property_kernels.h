/* Copying a property of the atoms into one column of a compute's values. */
#pragma once

#include "accel/kernel.h"
#include "measure/atom_properties.h"
#include "system/members.h"

typedef struct {
    AtomReader reader;
    Members members;
    double *column; /* 0 outside the group */
    int stride;
} CopyPropertyArgs;

PHYSICS void copy_atom_property(const CopyPropertyArgs *a, int i) {
    a->column[(size_t)i * a->stride] =
        members_include(&a->members, i) ? atom_read(&a->reader, i) : 0;
}
KERNEL(copy_atom_property, CopyPropertyArgs)

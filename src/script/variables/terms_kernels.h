/* The passes over the atoms behind x[5], rmask(), ke() and atomfile variables. */
#pragma once

#include "accel/kernel.h"
#include "md/atom_set.h"
#include "measure/atom_properties.h"

enum { PICKED_VALUE, PICKED_FOUND, PICKED_LARGEST_ID, PICKED_SIZE };

typedef struct {
    AtomReader from;
    const int64_t *id;
    int64_t wanted;
} PickAtomArgs;

PHYSICS void pick_atom_value(const PickAtomArgs *a, int i, double *picked) {
    raise_to(&picked[PICKED_LARGEST_ID], (double)a->id[i]);
    if (a->id[i] != a->wanted)
        return;
    raise_to(&picked[PICKED_VALUE], atom_read(&a->from, i));
    raise_to(&picked[PICKED_FOUND], 1);
}
MAX_KERNEL(pick_atom_value, PickAtomArgs, PICKED_SIZE)

typedef struct {
    AtomView atoms;
    double *mask;
} MaskAtomSetArgs;

PHYSICS void mask_atom_set(const MaskAtomSetArgs *a, int i) {
    a->mask[i] = atom_is_in_set(&a->atoms, i);
}
KERNEL(mask_atom_set, MaskAtomSetArgs)

typedef struct {
    AtomView atoms;
    const vec3 *velocity;
} SumSetKineticArgs;

PHYSICS void sum_atom_set_kinetic(const SumSetKineticArgs *a, int i, double *total) {
    if (atom_is_in_set(&a->atoms, i))
        *total += atom_mass(&a->atoms, i) * vec3_dot(a->velocity[i], a->velocity[i]) / 2;
}
SUM_KERNEL(sum_atom_set_kinetic, SumSetKineticArgs, 1)

typedef struct {
    int64_t id;
    double value;
} AtomValue;

typedef struct {
    const AtomValue *table; /* in the order of the ids */
    int64_t table_size;
    const int64_t *id;
    double *values;
} LookUpAtomArgs;

PHYSICS void look_up_atom_value(const LookUpAtomArgs *a, int i) {
    int64_t low = 0, high = a->table_size;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (a->table[middle].id < a->id[i])
            low = middle + 1;
        else
            high = middle;
    }
    a->values[i] = low < a->table_size && a->table[low].id == a->id[i] ? a->table[low].value : 0;
}
KERNEL(look_up_atom_value, LookUpAtomArgs)

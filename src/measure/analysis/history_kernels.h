/* Comparing each atom's position or velocity with the one that it started from. */
#pragma once

#include "accel/kernel.h"
#include "md/group_measures.h"
#include "md/origins.h"

/* Sums over the group: one for each axis, and the atoms. */
enum { HISTORY_ATOM_COUNT = 3, HISTORY_SUMS };
enum { HISTORY_COLUMNS = 4 };

typedef struct {
    AtomView atoms;
    const vec3 *velocity; /* NULL if the origins are positions */
    Origin *origins;
    /* Unless the group's sums are NULL, positions are relative to its centre of mass. */
    const double *group_sums;
    double pull; /* how far each origin moves towards its atom */
    double *displacements;
} HistoryArgs;

PHYSICS vec3 present_value(const HistoryArgs *a, int i) {
    if (a->velocity)
        return a->velocity[i];
    vec3 position = atom_unwrapped(&a->atoms, i);
    if (!a->group_sums)
        return position;
    return vec3_sub(position, group_centre(a->group_sums));
}

PHYSICS vec3 displacement_of(const HistoryArgs *a, int i) {
    return vec3_sub(present_value(a, i), a->origins[i].value);
}

PHYSICS void take_atom_origin(const HistoryArgs *a, int i) {
    if (a->origins[i].is_set != 0)
        return;
    a->origins[i].value = present_value(a, i);
    a->origins[i].is_set = 1;
}
KERNEL(take_atom_origin, HistoryArgs)

PHYSICS void pull_atom_origin(const HistoryArgs *a, int i) {
    a->origins[i].value = vec3_add_scaled(a->origins[i].value, a->pull, displacement_of(a, i));
}
KERNEL(pull_atom_origin, HistoryArgs)

PHYSICS void measure_displacement(const HistoryArgs *a, int i) {
    vec3 moved = atom_is_in_set(&a->atoms, i) ? displacement_of(a, i) : vec3_of(0, 0, 0);
    double *row = a->displacements + (size_t)i * HISTORY_COLUMNS;
    for (int axis = 0; axis < 3; axis++)
        row[axis] = moved.at[axis];
    row[3] = vec3_norm(moved);
}
KERNEL(measure_displacement, HistoryArgs)

/* Of the velocity with its origin, or of the displacement with itself. */
PHYSICS void sum_history_products(const HistoryArgs *a, int i, double *totals) {
    if (!atom_is_in_set(&a->atoms, i))
        return;
    vec3 first = a->velocity ? a->velocity[i] : displacement_of(a, i);
    vec3 second = a->velocity ? a->origins[i].value : first;
    UNROLL(3)
    for (int axis = 0; axis < 3; axis++)
        totals[axis] += first.at[axis] * second.at[axis];
    totals[HISTORY_ATOM_COUNT] += 1;
}
SUM_KERNEL(sum_history_products, HistoryArgs, HISTORY_SUMS)

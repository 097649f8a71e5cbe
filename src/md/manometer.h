/* The definition of a pressure: the temperature that gives its kinetic part, and the forces whose
 * virial counts. Pressure computes own one each; scope_manometer finds it by their ID. */
#pragma once

#include "base/triangle.h"
#include "system/force_term.h"

enum { ALL_FORCE_PARTS = (1 << FORCE_PART_COUNT) - 1 };

typedef struct Manometer {
    char *temperature; /* a compute's ID, owned; may be NULL without `has_kinetic` */
    bool has_kinetic;
    unsigned parts; /* a bit for each ForcePart */
} Manometer;

/* The sum of r (x) f over some parts of the forces. The pair's is what the others leave. */
PHYSICS Triangle virial_of_parts(const double *tally, unsigned parts) {
    int has_pair = (int)(parts >> PART_PAIR & 1);
    Triangle virial;
    for (int k = 0; k < TENSOR_SIZE; k++)
        virial.at[k] = has_pair * tally[VIRIAL + k];
    for (int part = PART_BOND; part < FORCE_PART_COUNT; part++) {
        int weight = (int)(parts >> part & 1) - has_pair;
        for (int k = 0; k < TENSOR_SIZE && weight != 0; k++)
            virial.at[k] += weight * tally[part_virial_slot(part) + k];
    }
    return virial;
}

/* Tail corrections go as 1 / volume, and follow a box that is changed after the forces. */
PHYSICS void tally_follow_box(double *tally, const Box *before, const Box *after) {
    double gain = box_volume(before) / box_volume(after) - 1;
    for (int axis = 0; axis < 3; axis++)
        tally[VIRIAL + axis] += gain * tally[TAIL_VIRIAL];
    tally[TAIL_VIRIAL] += gain * tally[TAIL_VIRIAL];
    tally[ENERGY_TAIL] += gain * tally[ENERGY_TAIL];
}

/* The pass over the atoms behind longest_bond. */
#pragma once

#include "accel/kernel.h"
#include "comm/locator.h"

typedef struct {
    TopologyView topology;
    LocatorView locator;
    const Box *box;
    const vec3 *position;
} MeasureBondsArgs;

PHYSICS void measure_bonds(const MeasureBondsArgs *a, int i, double *longest_squared) {
    Slice partners = pattern_of(&a->topology, i)->partners;
    for (int k = 0; k < partners.count; k++) {
        int offset = a->topology.partners[partners.first + k].offset;
        int j = locate(&a->locator, a->topology.id[i] + offset);
        vec3 apart = box_nearest_image(a->box, vec3_sub(a->position[j], a->position[i]));
        raise_to(longest_squared, vec3_dot(apart, apart));
    }
}
MAX_KERNEL(measure_bonds, MeasureBondsArgs, 1)

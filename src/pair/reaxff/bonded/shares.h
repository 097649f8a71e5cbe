/* Splitting the virial of an angle, a torsion or a hydrogen bond equally among its atoms, on steps
 * that want per-atom values. */
#pragma once

#include "pair/reaxff/bonded/network.h"

typedef struct {
    int count, atom[4];
} Sharers;

PHYSICS void share_energy(const Network *n, Sharers sharers, double energy) {
    UNROLL(4)
    for (int k = 0; k < sharers.count; k++)
        share_pool_add_energy(&n->shares, sharers.atom[k], energy / sharers.count);
}

PHYSICS void share_virial(const Network *n, Sharers sharers, vec3 arm, vec3 by_arm) {
    double virial[TENSOR_SIZE] = {0};
    add_virial(virial, arm, by_arm);
    UNROLL(4)
    for (int k = 0; k < sharers.count; k++)
        share_pool_add_virial(&n->shares, sharers.atom[k], 1.0 / sharers.count, virial);
}

/* For the slope that note_turning_slope notes. */
PHYSICS void share_turning_virial(const Network *n, Sharers sharers, vec3 direction,
                                  vec3 by_direction) {
    share_virial(n, sharers, direction, across(by_direction, direction));
}

/* Splitting the virial of an angle, a torsion or a hydrogen bond equally among its atoms, on steps
 * that want per-atom values. These are the only atomic adds, and no force depends on them. */
#pragma once

#include "pair/reaxff/bonded/network.h"

typedef struct {
    int count, atom[4];
} Sharers;

PHYSICS void share_value(Sharers sharers, double *by_atom, int stride, double value) {
    UNROLL(4)
    for (int k = 0; k < sharers.count; k++) {
        ATOMIC_ADD(&by_atom[(size_t)sharers.atom[k] * stride], value / sharers.count);
    }
}

PHYSICS void share_virial(const Network *n, Sharers sharers, vec3 arm, vec3 by_arm) {
    double virial[TENSOR_SIZE] = {0};
    add_virial(virial, arm, by_arm);
    for (int k = 0; k < TENSOR_SIZE; k++)
        share_value(sharers, n->atom_virial + k, TENSOR_SIZE, virial[k]);
}

/* For the slope that add_turning_slope notes. */
PHYSICS void share_turning_virial(const Network *n, Sharers sharers, int end, vec3 by_direction) {
    vec3 direction = direction_from(bond_at(n, end), end);
    share_virial(n, sharers, direction, across(by_direction, direction));
}

/* Each atom's energy and stress, from the force terms' per-atom tallies. */
#pragma once

#include "accel/kernel.h"
#include "system/kinetic.h"

typedef struct {
    const GroupMask *groups;
    GroupMask group;
    const double *tallied; /* the energy or the virial; NULL leaves it out */
    double *values;        /* 0 outside the group */
    /* The rest is for the stress. */
    const vec3 *velocity; /* NULL leaves the kinetic part out */
    const int *type;
    const double *mass;
    double energy_per_mv2, pressure_per_energy;
} AtomTallyArgs;

PHYSICS void measure_atom_energy(const AtomTallyArgs *a, int i) {
    a->values[i] = a->tallied && a->groups[i] & a->group ? a->tallied[i] : 0;
}
KERNEL(measure_atom_energy, AtomTallyArgs)

/* A stress times a volume, of the opposite sign to the pressure. */
PHYSICS void measure_atom_stress(const AtomTallyArgs *a, int i) {
    double kinetic[KINETIC_SIZE] = {0};
    if (a->velocity)
        kinetic_add(kinetic, a->mass[a->type[i]] * a->energy_per_mv2, a->velocity[i]);
    for (int k = 0; k < TENSOR_SIZE; k++) {
        size_t place = (size_t)i * TENSOR_SIZE + k;
        double energy = kinetic[k] + (a->tallied ? a->tallied[place] : 0);
        a->values[place] = a->groups[i] & a->group ? -a->pressure_per_energy * energy : 0;
    }
}
KERNEL(measure_atom_stress, AtomTallyArgs)

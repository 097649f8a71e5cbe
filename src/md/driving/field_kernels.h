/* An external field, which pulls on each atom in proportion to 1, its charge or its mass. */
#pragma once

#include "accel/kernel.h"
#include "md/driving/exertion.h"
#include "md/driving/parameters.h"

typedef enum { COUPLES_TO_ATOM, COUPLES_TO_CHARGE, COUPLES_TO_MASS } Coupling;

typedef struct {
    AtomView atoms;
    Exertion exertion;
    Coupling coupling;
    const double *charge; /* only for COUPLES_TO_CHARGE */
    double force_per_field;
    GivenVector field;
    /* If one is set, it gives the energy: as it is, or per unit of what the field couples to. */
    Given energy, potential;
    bool ignores_place; /* as LAMMPS does in a variable electric field: no F x, and no virial */
} FieldArgs;

PHYSICS double field_weight(const FieldArgs *a, int i) {
    return a->force_per_field * (a->coupling == COUPLES_TO_CHARGE ? a->charge[i]
                                 : a->coupling == COUPLES_TO_MASS ? atom_mass(&a->atoms, i)
                                                                  : 1);
}

PHYSICS vec3 field_force(const FieldArgs *a, int i) {
    return vec3_scale(field_weight(a, i), given_vector_for(&a->field, i));
}

/* Sums the forces as they were for fix addforce, and what is added to them for the others. */
PHYSICS void apply_field(const FieldArgs *a, int i, double *total) {
    if (!atom_is_in_set(&a->atoms, i))
        return;
    vec3 before = a->exertion.force[i], added = field_force(a, i);
    a->exertion.force[i] = vec3_add(before, added);
    sums_add_vector(total, 0, a->coupling == COUPLES_TO_ATOM ? before : added);
}
SUM_KERNEL(apply_field, FieldArgs, 3)

/* The energy and the virial. As in LAMMPS, gravity does not unwrap positions. */
PHYSICS void tally_field(const FieldArgs *a, int i, double *sums) {
    if (!atom_is_in_set(&a->atoms, i))
        return;
    vec3 force = field_force(a, i);
    vec3 place = a->ignores_place                 ? vec3_of(0, 0, 0)
                 : a->coupling == COUPLES_TO_MASS ? a->atoms.position[i]
                                                  : atom_unwrapped(&a->atoms, i);
    double energy = a->energy.is_set      ? given_for(&a->energy, i)
                    : a->potential.is_set ? field_weight(a, i) * given_for(&a->potential, i)
                                          : -vec3_dot(force, place);
    exertion_tally(&a->exertion, i, force, place, energy, sums);
}
SUM_KERNEL(tally_field, FieldArgs, SUM_VECTOR)

typedef struct {
    FieldArgs field;
    double *sums;
} PotentialArgs;

PHYSICS void add_field_potential(const PotentialArgs *a, int i) {
    const FieldArgs *f = &a->field;
    if (!atom_is_in_set(&f->atoms, i))
        return;
    a->sums[i] += f->potential.is_set
                      ? given_for(&f->potential, i)
                      : -vec3_dot(given_vector_for(&f->field, i), atom_unwrapped(&f->atoms, i));
}
KERNEL(add_field_potential, PotentialArgs)

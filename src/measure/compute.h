/* A compute measures a group on demand: a number, a vector, values for each atom, or several of
 * these. Scripts refer to them as c_ID and c_ID[i], with i from 1. */
#pragma once

#include "measure/atom_properties.h"
#include "measure/gauge.h"

typedef struct Compute Compute;

/* A style leaves out what it does not give. All are collective, and fail on all ranks together. */
typedef struct {
    bool (*scalar)(Compute *compute, Gauge *gauge, double *value);
    bool (*vector)(Compute *compute, Gauge *gauge, double *values); /* sets `vector_size` of them */
    /* Fills `atom_values`, which has an item for each owned atom, on the side where they live. */
    bool (*per_atom)(Compute *compute, Gauge *gauge);
} ComputeMethods;

/* A style's own struct begins with this one, and is released with free(). */
struct Compute {
    const ComputeMethods *methods;
    char *id;
    GroupMask group;
    int vector_size;
    int atom_columns;      /* 0 for one value an atom, which goes without an index */
    bool is_extensive;     /* thermo divides the number and the vector by the count of atoms */
    bool needs_atom_tally; /* the simulation's atom_energy and atom_virial */
    Array atom_values;
    Compute *next;
};

/* Takes the words after the style's name. *compute is the caller's to free even after a failure. */
typedef bool ComputeConstructor(Words *words, Simulation *simulation, Compute **compute);
ComputeConstructor compute_pair_new, compute_atom_energy_new, compute_atom_stress_new;

/* Adds a compute to the gauge, from the words of `compute` from the style's name on. */
bool compute_add(Gauge *gauge, const char *id, GroupMask group, Words *words);
bool compute_remove(Gauge *gauge, const char *id);

bool compute_is_reference(const char *name);

typedef enum { COMPUTE_GLOBAL, COMPUTE_PER_ATOM } ComputeScope;

/* Checks a reference, and calls `add` with each name that it stands for: itself, or those of a
 * range such as c_ID[*] or c_ID[2*4]. */
bool compute_expand(Gauge *gauge, const char *reference, ComputeScope scope,
                    void (*add)(void *context, const char *name, const Compute *compute),
                    void *context);

/* The value of a global reference. Formulas take it as it is; `as_thermo` divides an extensive one
 * by the count of atoms if the gauge does. Collective. */
bool compute_value(Gauge *gauge, const char *name, bool as_thermo, double *value);
/* Measures a per-atom reference. The property is good until the atoms or the computes change, and
 * borrows `name`. Collective. */
bool compute_atom_property(Gauge *gauge, const char *name, AtomProperty *property);

/* Adding atoms to the box. Their IDs follow the largest so far, in the order that LAMMPS gives them
 * on one rank, whatever the number of ranks and threads. Every function is collective. */
#pragma once

#include "comm/comm.h"
#include "system/lattice.h"
#include "system/region.h"
#include "system/system.h"

/* On the lattice's sites within the box and the region, which may be NULL. `types` has one entry
 * for each site of the basis. */
bool create_atoms_on_lattice(System *system, const Comm *comm, const Lattice *lattice,
                             const Region *region, const int *types);

/* Adds nothing if the position, wrapped if `remap`, is outside the box. */
bool create_atom_at(System *system, const Comm *comm, int type, vec3 position, bool remap);

typedef struct {
    int type, seed;
    int64_t count;
    const Region *region; /* may be NULL */
    int most_tries;       /* for each atom; one that finds no place is left out */
} Scatter;

bool create_atoms_at_random(System *system, const Comm *comm, const Scatter *scatter);

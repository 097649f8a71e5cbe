/* Adding atoms to the box. Their IDs follow the largest so far, in the order that LAMMPS gives them
 * on one rank, whatever the number of ranks and threads. Every function is collective. */
#pragma once

#include "setup/molecule.h"
#include "system/lattice.h"
#include "system/region.h"
#include "system/system.h"

/* On the lattice's sites within the box and the region, which may be NULL. `types` has one entry
 * for each site of the basis. */
bool create_atoms_on_lattice(System *system, const Comm *comm, const Lattice *lattice,
                             const Region *region, const int *types);

/* Adds nothing if the position, wrapped if `remap`, is outside the box. */
bool create_atom_at(System *system, const Comm *comm, int type, vec3 position, bool remap);

/* A test of positions that all ranks make together. Without `admits`, all pass. */
typedef struct {
    bool (*admits)(void *context, vec3 position, bool *admitted);
    void *context;
} Sieve;

/* Which of a lattice's sites get an atom: of those that pass the sieve, all without a seed, and
 * else `count` of them, or if that is negative the share `ratio`. */
typedef struct {
    Sieve sieve;
    int seed;
    int64_t count;
    double ratio;
} Thinning;

/* Applies it to the atoms from index `first` on, whose IDs start at `first_id`. */
bool create_atoms_thin(System *system, const Comm *comm, const Thinning *thinning, int first,
                       int64_t first_id);

typedef struct {
    int type, seed;
    int64_t count;
    const Region *region; /* may be NULL */
    Sieve sieve;
    int most_tries;   /* for each atom; one that finds no place is left out */
    double clearance; /* from all other atoms; may be 0 */
    /* If there is a clearance, and each atom is the centre of a copy of a molecule: its stamp, and
     * the turns with which this rank's copies fit. The caller frees those. */
    const Stamp *stamp;
    matrix3 *turns;
} Scatter;

bool create_atoms_at_random(System *system, const Comm *comm, Scatter *scatter);

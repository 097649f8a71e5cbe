/* ReaxFF's bonded term alone, on random atoms, with a made-up force field whose energies can be
 * turned on one by one. Type 1 is like hydrogen, type 2 like carbon, and type 3 is heavy. */
#pragma once

#include "md/neighborhood.h"
#include "pair/reaxff/run.h"
#include "support/random_box.h"

typedef enum {
    WITH_BOND = 1 << 0,
    WITH_TRIPLE_BOND = 1 << 1,
    WITH_LONE_PAIR = 1 << 2,
    WITH_C2 = 1 << 3,
    WITH_OVERCOORDINATION = 1 << 4,
    WITH_UNDERCOORDINATION = 1 << 5,
    WITH_ANGLE = 1 << 6,
    WITH_PENALTY = 1 << 7,
    WITH_ANGLE_CONJUGATION = 1 << 8,
    WITH_TORSION = 1 << 9,
    WITH_TORSION_CONJUGATION = 1 << 10,
    WITH_HYDROGEN_BOND = 1 << 11,
    WITH_EVERYTHING = (1 << 12) - 1
} Energies;

enum { RIG_TYPES = 3 };

typedef struct {
    RandomBox *box;
    System *system;
    ReaxModel model; /* may be changed until the first evaluation */
    Neighborhood neighborhood;
    ForceTerm *term;
    bool per_atom; /* whether to find atom_energy and atom_virial */
    Array tally, atom_energy, atom_virial;
} BondedRig;

/* A tilted periodic box of atoms about `spacing` apart. */
BondedRig *bonded_rig_new(Side side, ivec3 sites, double spacing, Energies energies);
void bonded_rig_free(BondedRig *rig);

/* Rebuilds, which reorders the atoms, and evaluates. */
bool bonded_rig_rebuild(BondedRig *rig);
/* Evaluates with the lists as they are. Ghosts' shares are returned to their owners. */
bool bonded_rig_evaluate(BondedRig *rig);
double bonded_rig_tally(BondedRig *rig, int slot);

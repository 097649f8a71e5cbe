/* What the bonded kernels sum: each has a few of the energies of terms.h, in their order. */
#pragma once

#include "neigh/grid.h"
#include "pair/reaxff/terms.h"

enum {
    ATOM_SUMS = REAX_LONE_PAIR + 1,
    ANGLE_SUMS = REAX_ANGLE_CONJUGATION + 1 - REAX_ANGLE,
    TORSION_SUMS = REAX_TORSION_CONJUGATION + 1 - REAX_TORSION,
    HYDROGEN_BOND_SUMS = TENSOR_SIZE + 1 /* the virial along H...Z, and then the energy */
};

typedef struct {
    double atoms[ATOM_SUMS], bond_energy;
    double angles[ANGLE_SUMS], torsions[TORSION_SUMS], hydrogen_bonds[HYDROGEN_BOND_SUMS];
    double virial[ATOM_KINDS][TENSOR_SIZE]; /* along bonds */
} BondedSums;

/* The roll is the order in which LAMMPS on one rank holds atoms before its first run: by ID, except
 * that the last atom takes the place of each deleted one. It decides new IDs and which of two
 * overlapping atoms goes, whatever the number of ranks. Both functions are collective. */
#pragma once

#include "comm/comm.h"
#include "system/atoms.h"

/* Deals the atoms out in the order of the roll: rank 0 gets the first share, and so on. */
void roll_call(Atoms *atoms, const Comm *comm);
/* After roll_call, takes the atoms whose int in `doomed` is not 0 off the roll. The others stay in
 * its order. */
void roll_strike(Atoms *atoms, const Comm *comm, const int *doomed);

/* The roll is the order in which LAMMPS on one rank holds atoms before its first run: by ID, except
 * that the last atom takes the place of each deleted one. It decides new IDs and which of two
 * overlapping atoms goes, whatever the number of ranks. Edits that need it work on rank 0. */
#pragma once

#include "comm/comm.h"
#include "system/system.h"

/* Moves all atoms to rank 0, in the order of the roll; bonding_deal_atoms shares them out again.
 * Collective. */
bool roll_call(System *system, const Comm *comm);
/* Takes the atoms whose int in `doomed` is not 0 off the roll, after roll_call. Collective. */
void roll_strike(System *system, const Comm *comm, const int *doomed);

/* An atom's index, and a number to sort or to find it by. */
typedef struct {
    int64_t key;
    int index;
} Keyed;

void keyed_sort(Keyed *items, int count);
/* This rank's atoms by rising ID. The caller frees them. */
Keyed *keyed_by_id(Atoms *atoms);
/* The index that goes with a key among sorted items, or -1. */
int keyed_find(const Keyed *items, int count, int64_t key);

/* Copying the running pair energies within a tally. */
#pragma once

#include "accel/kernel.h"
#include "system/force_term.h"

typedef struct {
    double *tally;
    int slot;
    double sign;
} NotePairEnergyArgs;

/* Item 0 is the van der Waals energy, and 1 the Coulomb energy. */
PHYSICS void note_pair_energy(const NotePairEnergyArgs *a, int i) {
    a->tally[a->slot + i] += a->sign * a->tally[ENERGY_VDW + i];
}
KERNEL(note_pair_energy, NotePairEnergyArgs)

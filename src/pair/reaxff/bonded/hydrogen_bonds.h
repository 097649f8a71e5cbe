#pragma once

#include "pair/reaxff/bonded/network.h"

/* Notes the slopes of the owned hydrogens' bonds. `sums` gets HYDROGEN_BOND_SUMS values. */
void hydrogen_bonds_add(Side side, const Network *network, double *sums);

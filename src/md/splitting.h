/* Whether a run may divide the Coulomb sum between the pair style and kspace in its own way. */
#pragma once

#include "md/simulation.h"

/* The sum is the same for every splitting only if each pair of charges gets the real-space term. A
 * pair that a script excludes, or gives to another sub-style, keeps its long-range part, and so
 * needs the splitting that LAMMPS would have. So does a compute of either part. For a simulation
 * with kspace. Collective. */
bool splitting_is_free(Simulation *simulation);

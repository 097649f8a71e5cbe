/* How far the forces of a mode are from those of the cpu mode in double precision. */
#pragma once

#include "md/simulation.h"

/* The relative RMS difference is known on rank 0, and is NaN if there are no forces. This moves the
 * atoms a little, resets the step, and leaves the simulation in the cpu mode. Collective; all ranks
 * fail together.
 */
bool compare_forces(Simulation *simulation, double *difference);

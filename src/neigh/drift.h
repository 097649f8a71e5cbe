/* How much of the lists' skin has been used up since they were built. */
#pragma once

#include "neigh/grid.h"

/* Launches the measurement. The box was `built_in` at the rebuild. */
void drift_measure(Grid *grid, const Box *built_in);

/* Waits for it. Returns a bound on how much closer than `distance` two atoms can be now, if they
 * were further apart at the rebuild. It is infinite if a position is not finite.
 *
 * What atoms have moved along with a deforming box counts only as strain over `distance`, so a
 * barostat does not bring rebuilds on as the box gets larger. */
double drift_collect(Grid *grid, double distance);

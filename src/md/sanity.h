/* Stopping a run whose numbers are no longer finite. */
#pragma once

#include "md/simulation.h"

/* Fails, as a blow-up, unless the tally and every position, force and velocity is finite.
 * Collective. */
bool sanity_check(Simulation *simulation);

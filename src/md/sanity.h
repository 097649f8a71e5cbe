/* Stopping a run whose numbers are no longer finite. */
#pragma once

#include "md/simulation.h"

/* Fails, naming an atom if one is to blame, unless the tally and every force and velocity is
 * finite. Collective. */
bool sanity_check(Simulation *simulation);

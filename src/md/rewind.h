/* A blow-up throws atoms far from where it began. This puts them back for a look, from what a run
 * keeps anyway, so that a healthy step pays nothing. */
#pragma once

#include "md/neighborhood.h"

/* For a run that has failed, before its neighborhood is released; that may be all zero. If the
 * positions are wrecked, it restores the latest that are known, and says which in base/blow_up.h.
 * Velocities stay. So does the error message. Collective. */
void rewind_failed_run(Simulation *simulation, Neighborhood *neighborhood);

/* Whether an atom would cover more than the lists' reach in one step, or has no finite velocity. */
bool is_runaway(const Simulation *simulation, vec3 velocity);

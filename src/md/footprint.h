/* Whether a run's ghosts and lists can fit, judged before any is made. A cutoff or skin in the
 * wrong units would otherwise take minutes to fill the memory. */
#pragma once

#include "md/simulation.h"

/* Fails only if even a low estimate is too much. A GPU's memory is not judged, since it refuses a
 * request at once. It needs `pair_cutoff`. Collective. */
bool footprint_check(Simulation *simulation, Mode mode);

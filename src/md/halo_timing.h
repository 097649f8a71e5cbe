/* What --time-halo asks for: how much of the halo's cost the force terms hide. */
#pragma once

#include "md/forces.h"

/* Logs, for each transport that can run, the time of the forces without the halo, of the halo
 * alone, and of both as a step has them. The atoms stand still, and their forces are left
 * undefined. Collective. */
bool halo_timing_report(Forces *forces);

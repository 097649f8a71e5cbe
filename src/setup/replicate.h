/* Repeating the system along the edges of its box. */
#pragma once

#include "comm/comm.h"
#include "system/system.h"

/* Copy (i, j, k) of an atom gets its ID plus the largest ID times i + copies.x (j + copies.y k).
 * Atoms are unwrapped before they are copied, so that molecules stay whole. Collective. */
bool replicate(System *system, const Comm *comm, ivec3 copies);

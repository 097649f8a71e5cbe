/* Repeating the system along the edges of its box. */
#pragma once

#include "base/log.h"
#include "comm/comm.h"
#include "system/system.h"

/* Copy (i, j, k) of an atom gets its ID plus the largest ID times i + copies.x (j + copies.y k),
 * and likewise for a molecule ID above 0. Atoms are unwrapped before they are copied, so that
 * molecules stay whole; image flags that disagree with the bonds are repaired first, with a
 * warning. If `ignores_images`, atoms are copied where they lie in the box. Bonds that still cross
 * a face join neighbouring copies. Collective. */
bool replicate(System *system, const Comm *comm, Log *log, ivec3 copies, bool ignores_images);

/* Trading a strongly tilted box for an upright one that repeats into the same lattice. */
#pragma once

#include "system/system.h"

/* Takes a box length off each tilt that is well past half of it, and adjusts the image counts on
 * `side` so that unwrapped positions stay. Atoms must be wrapped afterwards. */
void box_flip(System *system, Side side);

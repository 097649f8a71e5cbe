/* Trading a strongly tilted box for an upright one that repeats into the same lattice. */
#pragma once

#include "system/system.h"

/* How many lengths of the box to add to each tilt: -1, 0 or 1. */
typedef struct {
    int xy, xz, yz;
} BoxFlips;

/* Those that bring back each tilt that is over `largest_tilt`, in box lengths. */
BoxFlips box_flips_for(const Box *box, double largest_tilt);
/* Makes those flips, and adjusts the image counts on `side` so that unwrapped positions stay. Atoms
 * must be wrapped afterwards. */
void box_flip(System *system, Side side, double largest_tilt);

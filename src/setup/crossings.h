/* Bonds that cross the faces along which a system is about to be repeated. A bond is taken to join
 * the nearest images of its atoms. The caller's rank holds all atoms, or none. */
#pragma once

#include "system/patterns.h"
#include "system/system.h"

typedef struct {
    int repaired;      /* atoms whose image flags disagreed with their bonds */
    bool wraps_around; /* whether some bonds close a loop through the box, as in a crystal */
    /* If they do: the terms of all copies, which are stored one after the other with the copy along
     * z changing fastest. The caller releases them. */
    TermLists terms;
} Crossings;

/* If `repairs_images`, first changes image flags so that molecules unwrap whole. Fails if a bonded
 * atom has been lost. */
bool crossings_trace(Crossings *crossings, System *system, ivec3 copies, bool repairs_images);

/* How a constraint fix switches off the bonds and angles that it holds. It points Fix.ties at a
 * column of Ties that travels with the atoms, fills it before the force terms are first refreshed,
 * and leaves it alone during a run. */
#pragma once

#include "base/portable.h"

enum { MOST_TIES = 3 };

typedef struct {
    /* The id offsets of the atoms to which this one has a constrained bond; 0 is none. A cluster's
     * centre lists its satellites, and each satellite lists the centre. */
    int partner[MOST_TIES];
    int holds_angle; /* whether the angle between this atom's partners is constrained too */
} Ties;

PHYSICS bool ties_include(const Ties *ties, int offset) {
    return offset == ties->partner[0] || offset == ties->partner[1] || offset == ties->partner[2];
}

/* A rank's atoms, and copies of all atoms and periodic images that may be within a distance of
 * them, on the host. It does not rest on the run's bricks or ghosts, so it has any reach, and works
 * between runs too. */
#pragma once

#include "comm/comm.h"
#include "system/system.h"

typedef struct {
    vec3 position;
    int64_t id, molecule;
    int type;
    GroupMask groups;
} AtomCopy;

typedef struct {
    AtomCopy *atoms; /* the owned ones first, in their order; the caller frees them */
    int count;
} Surroundings;

/* Collective; all ranks fail together, and then there is nothing to free. */
bool surroundings_gather(System *system, const Comm *comm, double reach, Surroundings *found);

/* How far the halo must reach, on every side of a brick, for each rank to have the partners of its
 * atoms' bonds, other terms and special pairs.
 *
 * Ghosts follow their atoms between rebuilds, so only the distances at a rebuild count. The reach
 * starts short, and grows whenever a partner is not found, up to a limit. */
#pragma once

#include "accel/reply.h"
#include "comm/locator.h"
#include "md/simulation.h"

typedef struct {
    double reach; /* stays 0 on one rank, which owns every partner */
    /* The rest is private. */
    Simulation *simulation;
    double list_cutoff, limit;
    bool is_settled; /* whether all partners have been found once */
    int64_t reviewed_atoms;
    Reply survey;
} BondedReach;

/* `list_cutoff` is how far special pairs can matter; 0 if there is no pair style. */
void bonded_reach_init(BondedReach *bonded, Simulation *simulation, double list_cutoff);

/* After each build of the locator: launches the search for partners. Returns whether the review may
 * wait, as it can then find only a bond that is too long. */
bool bonded_reach_survey(BondedReach *bonded, Locator *locator);
/* Sets *has_grown if the ghosts must be found again, and fails if two atoms are bonded beyond the
 * limit, or one of them is gone. Collective. */
bool bonded_reach_review(BondedReach *bonded, Locator *locator, bool *has_grown);

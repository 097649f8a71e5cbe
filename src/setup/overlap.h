/* Finding the atoms that lie too near to others. */
#pragma once

#include "comm/comm.h"
#include "neigh/exclusion_rules.h"
#include "system/system.h"

/* Two atoms overlap if they are nearer than the cutoff, one is in each group, and neither
 * `special_bonds` nor a rule excludes their pair. The one in the first group goes. */
typedef struct {
    double cutoff; /* 0 if overlaps do not matter */
    GroupMask groups[2];
    const ExclusionRules *rules;
} Overlap;

/* Sets doomed[i] to whether atom i goes, if all are visited in turn. They must be in the order of
 * the roll (setup/roll.h). Collective. */
bool overlap_doom(const Overlap *overlap, System *system, const Comm *comm, int *doomed);

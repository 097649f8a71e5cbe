/* Deleting atoms. Every function is collective. */
#pragma once

#include "base/log.h"
#include "neigh/exclusion_rules.h"
#include "setup/selection.h"

/* Two atoms overlap if they are nearer than the cutoff, one is in each group, and neither
 * `special_bonds` nor a rule excludes their pair. The one in the first group goes. */
typedef struct {
    double cutoff; /* 0 if overlaps do not matter */
    GroupMask groups[2];
    const ExclusionRules *rules;
} Overlap;

typedef struct {
    Picked picked;
    /* If there is a seed, each picked atom goes only with this probability. */
    int seed;
    double probability;
    Overlap overlap;
    bool whole_molecules;
    bool drops_terms; /* also those that a remaining atom holds */
    enum { KEEP_IDS, NUMBER_BY_ROLL, NUMBER_BY_ID } numbering;
} Deletion;

bool deletion_apply(const Deletion *deletion, System *system, const Comm *comm, Log *log);

/* Keeping each rank's atoms, ghosts and their order fit for the lists during a run: deciding when
 * to rebuild, and rebuilding. */
#pragma once

#include "md/balance/balance.h"
#include "md/bonded_reach.h"
#include "neigh/exclusions.h"
#include "pair/term.h"

typedef struct {
    Simulation *simulation;
    double cutoff; /* the longest of any term; 0 if none needs neighbours */
    double skin;
    bool is_many_body; /* see PairNeeds */
    ListKind list_kind;
    Grid grid;
    Halo halo;
    bool is_bonded; /* whether the system has terms, and so the locator is kept */
    Locator locator;
    Exclusions exclusions;
    /* At the latest check: the steps since a rebuild, and how much of the skin was used up. */
    int64_t age;
    double drift;
    /* Set by the step loop, if forces may be launched before the verdicts on the lists are in. */
    bool may_presume;
    bool was_stale; /* whether the latest forces came from lists that were wrongly presumed good */
    /* The rest is private. */
    Balancer balancer;
    Routes migration;
    BondedReach bonded;
    Array is_spare;
    Box built_in;
    int64_t built_step;
    double drift_rise; /* between the latest two checks */
    bool has_sorted, check_is_pending, review_is_pending;
    bool may_be_dangerous; /* under `check no`: the coming rebuild reads the drift */
} Neighborhood;

/* How many atoms are within `reach` of one, if they fill the box evenly. */
double expected_neighbors(System *system, double reach);

void neighborhood_init(Neighborhood *neighborhood, Simulation *simulation, PairNeeds needs,
                       double skin);
/* Leaves the atoms without ghosts. */
void neighborhood_release(Neighborhood *neighborhood);

/* Whether a step has a check or a rebuild, for either of which all ranks meet. */
bool neighborhood_is_due(const Neighborhood *neighborhood, int64_t step);
/* Whether the atoms, as they are now, need a rebuild. Collective. If it `may_presume`, and the
 * drift so far makes that unlikely, it says no and puts the check off. */
bool neighborhood_is_stale(Neighborhood *neighborhood, bool may_presume);
/* Launch such a check, if there is one, and wait for it to set `was_stale`. */
void neighborhood_begin_check(Neighborhood *neighborhood);
void neighborhood_end_check(Neighborhood *neighborhood);
/* Wraps, balances, migrates and sorts the atoms, and finds their ghosts. Collective. */
bool neighborhood_rebuild(Neighborhood *neighborhood);
/* Fails if that presumed wrongly that no bond is too long. */
bool neighborhood_confirm(Neighborhood *neighborhood);
/* NULL unless the system is bonded. */
Locator *neighborhood_locator(Neighborhood *neighborhood);
bool neighborhood_has_ghosts(const Neighborhood *neighborhood);
/* Whether bonded terms can reach other ranks' atoms. */
bool neighborhood_has_bonded_ghosts(const Neighborhood *neighborhood);
/* Whether terms put forces on ghosts, which must then be returned. */
bool neighborhood_has_ghost_forces(const Neighborhood *neighborhood);

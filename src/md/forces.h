/* The force terms of a run, and computing them so that the two sides work at the same time. */
#pragma once

#include "md/neighborhood.h"

/* What a step needs besides forces. */
typedef struct {
    TallyLevel level;
    bool per_atom; /* energies and virials; only at TALLY_ENERGY */
} Demand;

typedef struct {
    Simulation *simulation;
    Neighborhood neighborhood;
    PairRun pair_run;
} Forces;

/* Checks the script's styles, makes their terms, and builds the first lists. `forces` must not move
 * afterwards, and is to be released even if this fails. All these functions are collective. */
bool forces_init(Forces *forces, Simulation *simulation);
void forces_release(Forces *forces);

bool forces_rebuild(Forces *forces);
/* Between rebuilds: moves the ghosts after their atoms. */
void forces_update_ghosts(Forces *forces);
/* Sets atoms.force and, at a level above TALLY_FORCES, the simulation's tally. */
bool forces_compute(Forces *forces, Demand demand);
/* The same at TALLY_ENERGY, for the start of a run. */
bool forces_compute_first(Forces *forces, bool per_atom);

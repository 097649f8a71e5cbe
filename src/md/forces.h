/* The force terms of a run, and computing them so that the two sides work at the same time. */
#pragma once

#include "md/charge_sites.h"

typedef struct {
    Simulation *simulation;
    Neighborhood neighborhood;
    ChargeSites sites;
    PairNeeds needs; /* with the script's cutoffs */
    Knobs knobs;
    KspaceSplit kspace;
    PairRun pair_run;
    bool ghosts_lag; /* whether forces_compute is to move the ghosts, behind the interior's work */
    bool images_lag; /* or to have the first term move them */
    bool halo_is_timed;  /* then it carries positions and forces, whatever the terms */
    bool omits_halo;     /* for timing: it neither moves the ghosts nor returns their forces */
    bool is_being_tuned; /* then a GPU runs its terms in turn, so that each has a time of its own */
} Forces;

/* Checks the script's styles, and sets `needs`. `forces` must not move afterwards, and is to be
 * released even if something fails. All these functions are collective. */
bool forces_init(Forces *forces, Simulation *simulation);
void forces_release(Forces *forces);

/* What a term, and a fix, is called with during the run. */
ForceStep forces_term_step(Forces *forces, TallyLevel level);
FixStep forces_fix_step(Forces *forces, TallyLevel level);

/* Places the work, makes the terms, and builds their first lists. */
bool forces_begin(Forces *forces, Knobs knobs);
/* The same in the middle of a run, in place of a rebuild. It logs nothing. */
bool forces_change_knobs(Forces *forces, Knobs knobs);
/* Once the atoms have moved: rebuilds the lists, or else moves the ghosts after their atoms. They
 * may get there only during the next forces_compute, and only in the eyes of its terms. So each
 * forces_compute needs this call before it. */
bool forces_update(Forces *forces, bool rebuild);
/* Sets atoms.force and, at a level above TALLY_FORCES, the simulation's tally. */
bool forces_compute(Forces *forces, Demand demand);
/* After that, if the neighbourhood `may_presume`: takes the verdicts on a rebuild, and mends the
 * lists and the forces if need be. */
bool forces_confirm(Forces *forces, Demand demand);
/* As forces_compute at TALLY_ENERGY, for the start of a run. */
bool forces_compute_first(Forces *forces, bool per_atom);

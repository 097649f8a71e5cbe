/* ReaxFF's nonbonded term by itself, on random atoms with made-up parameters, in a tilted box that
 * is thinner than the cutoff. */
#pragma once

#include "md/neighborhood.h"
#include "pair/reaxff/qeq.h"
#include "support/random_box.h"

typedef struct {
    RandomBox *box;
    System *system;
    ReaxModel model; /* shielded, without a wall; a test may change it before the start */
    Neighborhood neighborhood;
    ForceTerm *term;
} NonbondedRig;

NonbondedRig *nonbonded_rig_new(int type_count, Side side, Precision precision);
void nonbonded_rig_free(NonbondedRig *rig);

/* Adds `fix ID GROUP ...`, given from the style's name on as one line. */
bool nonbonded_rig_fix(NonbondedRig *rig, GroupMask group, const char *line);
/* Sorts the atoms, finds their ghosts, and makes the term. */
bool nonbonded_rig_start(NonbondedRig *rig);
/* Sets the atoms' forces, and the simulation's tally and per-atom energies and virials. */
bool nonbonded_rig_compute(NonbondedRig *rig, int64_t step, TallyLevel level);

/* The seventh-order taper, as a plain polynomial. */
double plain_taper(double r, double start, double end);

/* The forces and the tally that a run ended with, held through the set-up of one that continues it.
 * Computing them anew would give others, if they depend on velocities or the box changed after. */
#pragma once

#include "md/simulation.h"

typedef struct {
    Array forces; /* they travel with the atoms */
    double tally[TALLY_SIZE];
} LastForces;

/* `last` must not move until it is let go. */
bool last_forces_hold(LastForces *last, Simulation *simulation);
/* Puts them in the place of those of the set-up. */
void last_forces_restore(LastForces *last, Simulation *simulation);
void last_forces_let_go(LastForces *last, Simulation *simulation);

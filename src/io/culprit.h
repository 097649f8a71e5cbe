/* Choosing the atom to name after a blow-up. By the time one is noticed, thousands of atoms may
 * have no finite force, but most blow-ups begin with two atoms that are too close. */
#pragma once

#include "md/simulation.h"

typedef struct {
    int64_t atom, neighbor; /* ids; 0 if there is none with a finite position */
    int type, neighbor_type;
    double distance; /* to the nearest periodic image */
} Culprit;

/* The suspects are the runaways and, if `has_forces`, the atoms without a finite force. If there
 * are none, it is `blamed`, and if that is 0, every atom. The culprit is the suspect whose nearest
 * neighbour is closest. Collective. */
Culprit culprit_find(Simulation *simulation, int64_t blamed, bool has_forces);

/* A small ideal gas in reduced units on one rank, and a step loop for its fixes. */
#pragma once

#include "measure/gauge.h"

enum { GAS_ATOMS = 200, GAS_ODD_GROUP = 2 };

typedef struct {
    Simulation simulation;
    Gauge gauge;
    Comm comm;
    Log log;
    vec3 field; /* the force on every atom */
} Gas;

/* GAS_ATOMS atoms in a periodic triclinic box, 10 on a side. Those with an odd index have type 2
 * and mass 3, and are in GAS_ODD_GROUP; the others have mass 1. */
Gas *gas_new(int dimension);
void gas_free(Gas *gas);

/* `command` is the text of a fix command from the style on. */
bool gas_add_fix(Gas *gas, const char *id, GroupMask group, const char *command);
bool gas_run(Gas *gas, int steps);

double gas_temperature(Gas *gas, GroupMask group);
/* The kinetic energy, and that of the fixes' reservoirs. */
double gas_conserved_energy(Gas *gas);

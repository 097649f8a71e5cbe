/* What is simulated: units, box, atoms and their bonds. */
#pragma once

#include "system/atoms.h"
#include "system/box.h"
#include "system/flow.h"
#include "system/topology.h"
#include "system/units.h"

struct System {
    const Units *units;
    double dielectric;
    bool has_charmm_constant; /* which the pair style decides, as a run is set up */
    /* One Box, the same on all ranks. It is mirrored, as a barostat changes it where the atoms
     * live. Its dimension and boundaries are set before `has_box` is. */
    Array box;
    bool has_box;
    Flow flow; /* all 0 without fix deform */
    Atoms atoms;
    Topology topology;
    /* A constraint fix's column of ints: how many constraints each atom counts for. Else NULL. */
    Array *constraints;
};

/* `system` must not move afterwards. */
void system_init(System *system);
void system_release(System *system);

const Box *system_box(System *system, Side side);
Box *system_modify_box(System *system, Side side);
/* charge^2 / distance -> energy, in the dielectric. CHARMM has a value of its own in real units. */
double system_coulomb_constant(const System *system);
/* Fails, and names the type, if a mass is not set. */
bool system_check_masses(System *system);

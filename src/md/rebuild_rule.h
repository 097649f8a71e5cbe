/* LAMMPS's rule for when to rebuild. In a box that changes it is stricter than the lists need,
 * since it counts motion along with the box too. A run heeds it where results show the steps on
 * which atoms are wrapped and faces refitted. */
#pragma once

#include "md/simulation.h"

/* A zeroed one is not heeded. */
typedef struct {
    bool is_heeded;
    /* At the latest rebuild. */
    Array positions;
    Box box;
    int64_t step;
} RebuildRule;

/* Before the first step of dynamics that keep the script's skin. */
void rebuild_rule_begin(RebuildRule *rule, Simulation *simulation);
void rebuild_rule_release(RebuildRule *rule);

/* After each rebuild. */
void rebuild_rule_note(RebuildRule *rule, Simulation *simulation);
/* Whether LAMMPS would rebuild on this step. Collective. */
bool rebuild_rule_is_met(RebuildRule *rule, Simulation *simulation);

/* The two halves of a step of fix nvt, nvt/sllod, npt and nph. md/nose_hoover_kernels.h lays them
 * out. */
#pragma once

#include "md/instruments.h"
#include "md/integrator.h"
#include "md/nose_hoover.h"

typedef struct {
    Integrator integrator;
    NoseHooverSettings settings;
    Instruments instruments;
    char *dilated_name; /* of the group that moves with the box */
    /* Chosen for each run. */
    GroupMask dilated;
    bool is_fused;
    bool remeasures;   /* whether other fixes may change velocities between steps */
    bool owes_end;     /* of the last step: the reservoirs' half step, and its scaling */
    Array state, maps; /* one NoseHooverState and one NoseHooverMaps */
    Array measured, measured_other; /* kinetic sums */
} NoseHoover;

void nose_hoover_init_arrays(NoseHoover *nose_hoover);
void nose_hoover_release_arrays(NoseHoover *nose_hoover);

/* The kT that the chains aim for on this step. */
double nose_hoover_thermal_energy(const NoseHooverSettings *settings, const FixStep *step);
bool nose_hoover_resets_reference(const BarostatSettings *settings, const Clock *clock);

/* At the start of a run: chooses between fused and separate passes over the atoms. */
void nose_hoover_plan(NoseHoover *nose_hoover, const FixStep *step);
bool nose_hoover_begin_step(Fix *fix, const FixStep *step);
bool nose_hoover_end_step(Fix *fix, const FixStep *step);

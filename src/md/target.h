/* A thermostat's target temperature: a ramp over the run, or a variable. */
#pragma once

#include "md/fix.h"
#include "md/ramp.h"

typedef struct {
    Ramp ramp;
    char *variable; /* owned; if set, it takes the place of the ramp's start and stop */
    bool per_atom;  /* whether that is atom-style, as of the latest target_survey */
} Target;

/* Takes Tstart, which may be v_name, and Tstop. As the `parse` of a Field. */
bool target_read(Words *words, void *target);
void target_release(Target *target);
/* At the start of a run: fails unless the variable is of a style that the fix can follow. */
bool target_survey(Target *target, const Scope *scope, bool allows_per_atom);
Demand target_demand(const Target *target, const Scope *scope);
/* Not for a per-atom target. Fails if it is negative. Collective. */
bool target_now(const Target *target, const FixStep *step, double *temperature);

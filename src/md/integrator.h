/* What the fixes that move atoms have in common. */
#pragma once

#include "md/fix.h"
#include "md/motion.h"

/* An integrator's own struct begins with this one. */
typedef struct {
    Fix fix;
    Array half_kick; /* see Motion */
} Integrator;

void integrator_init(Integrator *integrator, const FixMethods *methods);
void integrator_release(Integrator *integrator);
/* At the start of each run. Warns if a later fix moves some of the same atoms. Collective. */
void integrator_setup(Integrator *integrator, const FixStep *step);
/* The arguments for this step's kernels, which may change the velocities. */
Motion integrator_motion(Integrator *integrator, const FixStep *step);

/* For an integrator with no state of its own: making it, and its `setup` and `destroy`. */
Fix *integrator_new(const FixMethods *methods);
bool integrator_plain_setup(Fix *fix, const FixStep *step);
void integrator_destroy(Fix *fix);

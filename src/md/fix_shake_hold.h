/* The state of fix shake and fix rattle, and the ways in which they hold their listed clusters. All
 * the functions are collective. */
#pragma once

#include "accel/reply.h"
#include "md/cluster.h"
#include "md/constraints.h"

typedef struct {
    Fix fix;
    ShakeLimits limits;
    int report_interval; /* read, but statistics would break the thermo table */
    bool rattles, is_described;
    bool restrains; /* in the current or latest run */
    Constraints constraints;
    Array bond_length, angle_cosine; /* by type; empty until a run needs them */
    Array place, clusters, fault, virial, restraint_sums;
    Array forecasts, changes; /* on several ranks */
    Reply posted_fault;       /* a rebuild reads it so, which costs less than a copy */
    bool fault_is_posted;
} Shake;

void shake_correct_positions(Shake *shake, const FixStep *step);
/* So that there is no velocity along a constraint after the kicks. */
void shake_correct_velocities(Shake *shake, const FixStep *step, int half_kicks);
/* So that the constraints hold after the kicks and a drift. */
void shake_add_forces(Shake *shake, const FixStep *step, int half_kicks);
/* For a minimisation: adds the forces of stiff springs, and sets `restraint_sums`. */
void shake_restrain(Shake *shake, const FixStep *step);

/* A step of the Berendsen barostat. */
#pragma once

#include "accel/kernel.h"
#include "md/barostat.h"
#include "md/manometer.h"
#include "system/kinetic.h"

typedef struct {
    Dilation dilation; /* the latest */
    bool collapsed;    /* whether a step has asked for a length that is not positive */
} WeakBarostat;

typedef struct {
    BarostatSettings settings;
    WeakBarostat *state;
    Box *box;
    const double *kinetic_sums; /* or NULL */
    double *tally;
    unsigned virial_parts;
    double modulus; /* energy / volume */
    double timestep, progress;
} RelaxBoxArgs;

/* One item. Each driven length grows about its middle by (1 - dt (target - P) / (damp K))^(1/3). */
PHYSICS void relax_box(const RelaxBoxArgs *a, int item) {
    WeakBarostat *state = &a->state[item];
    Box before = *a->box;
    Triangle kinetic = kinetic_tensor(a->kinetic_sums);
    Triangle virial = virial_of_parts(a->tally, a->virial_parts);
    Triangle load = barostat_load(&a->settings, &kinetic, virial.at);
    for (int axis = 0; axis < 3; axis++) {
        if (!barostat_drives(&a->settings, axis))
            continue;
        const Ramp *target = &a->settings.stress[axis];
        double shortfall = ramp_at(target, a->progress) - load.at[axis] / box_volume(&before);
        double cubed = 1 - a->timestep / target->damping * shortfall / a->modulus;
        if (cubed > 0)
            box_stretch(a->box, axis, (before.lo.at[axis] + before.hi.at[axis]) / 2, cbrt(cubed));
        else
            state->collapsed = true;
    }
    state->dilation = dilation_between(&before, a->box);
    tally_follow_box(a->tally, &before, a->box);
}
KERNEL(relax_box, RelaxBoxArgs)

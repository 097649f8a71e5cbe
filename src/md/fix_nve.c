/* fix nve: velocity Verlet. */
#include "md/fix_nve_kernels.h"
#include "md/fix_styles.h"
#include "md/integrator.h"

static bool begin_step(Fix *fix, const FixStep *step) {
    Atoms *atoms = &step->system->atoms;
    kick_and_drift_launch(
        step->side, atoms->count,
        &(KickAndDriftArgs){.motion = integrator_motion((Integrator *)fix, step),
                            .position = array_modify(&atoms->position, step->side)});
    return true;
}

static bool end_step(Fix *fix, const FixStep *step) {
    Motion motion = integrator_motion((Integrator *)fix, step);
    kick_launch(step->side, step->system->atoms.count, &motion);
    return true;
}

static const FixMethods methods = {
    .setup = integrator_plain_setup,
    .stage = {[FIX_BEGIN_STEP] = begin_step, [FIX_END_STEP] = end_step},
    .destroy = integrator_destroy};

bool fix_nve_new(Words *words, const FixStep *step, Fix **fix) {
    (void)words;
    (void)step;
    *fix = integrator_new(&methods);
    return true;
}

/* fix nve: velocity Verlet. */
#include "base/memory.h"
#include "md/fix_nve_kernels.h"
#include "md/fix_styles.h"
#include "md/integrator.h"

static bool setup(Fix *fix, const FixStep *step) {
    integrator_setup((Integrator *)fix, step);
    return true;
}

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

static void destroy(Fix *fix) {
    integrator_release((Integrator *)fix);
    free(fix);
}

static const FixMethods methods = {
    .setup = setup,
    .stage = {[FIX_BEGIN_STEP] = begin_step, [FIX_END_STEP] = end_step},
    .destroy = destroy};

bool fix_nve_new(Words *words, const FixStep *step, Fix **fix) {
    (void)words;
    (void)step;
    Integrator *integrator = NEW(Integrator);
    integrator_init(integrator, &methods);
    *fix = &integrator->fix;
    return true;
}

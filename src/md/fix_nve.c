/* fix nve: velocity Verlet. */
#include "base/memory.h"
#include "md/fix_nve_kernels.h"
#include "md/fix_styles.h"
#include "md/integrator.h"

typedef struct {
    Integrator integrator;
    bool owes_kick; /* that of the end of the last step */
} Nve;

static bool begin_step(Fix *fix, const FixStep *step) {
    Atoms *atoms = &step->system->atoms;
    kick_and_drift_launch(
        step->side, atoms->count,
        &(KickAndDriftArgs){.motion = integrator_motion((Integrator *)fix, step),
                            .position = array_modify(&atoms->position, step->side),
                            .owes_kick = ((Nve *)fix)->owes_kick});
    ((Nve *)fix)->owes_kick = false;
    return true;
}

static bool end_step(Fix *fix, const FixStep *step) {
    ((Nve *)fix)->owes_kick = step->joins_next_step;
    if (step->joins_next_step)
        return true;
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
    Nve *nve = NEW(Nve);
    integrator_init(&nve->integrator, &methods);
    *fix = &nve->integrator.fix;
    return true;
}

/* fix enforce2d: no velocity or force along z. */
#include "base/memory.h"
#include "md/fix_enforce2d_kernels.h"
#include "md/fix_styles.h"

static bool after_forces(Fix *fix, const FixStep *step) {
    Atoms *atoms = &step->system->atoms;
    flatten_launch(step->side, atoms->count,
                   &(FlattenArgs){.members = members_of(atoms, fix->group, step->side),
                                  .velocity = array_modify(&atoms->velocity, step->side),
                                  .force = array_modify(&atoms->force, step->side)});
    return true;
}

static void destroy(Fix *fix) {
    free(fix);
}

static const FixMethods methods = {
    .setup = after_forces, .stage = {[FIX_AFTER_FORCES] = after_forces}, .destroy = destroy};

bool fix_enforce2d_new(Words *words, const FixStep *step, Fix **fix) {
    (void)words;
    if (system_box(step->system, HOST)->dimension != 2)
        return FAIL("the system has three dimensions; remove the fix, or use 'dimension 2'");
    *fix = NEW(Fix);
    **fix = (Fix){.methods = &methods, .minimizes = true};
    return true;
}

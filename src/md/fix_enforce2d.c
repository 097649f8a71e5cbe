/* fix enforce2d: no velocity or force along z. */
#include "base/memory.h"
#include "md/fix_enforce2d_kernels.h"
#include "md/fix_styles.h"

static void after_forces(Fix *fix, const FixStep *step) {
    Atoms *atoms = &step->system->atoms;
    flatten_launch(step->side, atoms->count,
                   &(FlattenArgs){.members = members_of(atoms, fix->group, step->side),
                                  .velocity = array_modify(&atoms->velocity, step->side),
                                  .force = array_modify(&atoms->force, step->side)});
}

static bool setup(Fix *fix, const FixStep *step) {
    after_forces(fix, step);
    return true;
}

static void destroy(Fix *fix) {
    free(fix);
}

static const FixMethods methods = {
    .setup = setup, .stage = {[FIX_AFTER_FORCES] = after_forces}, .destroy = destroy};

bool fix_enforce2d_new(Words *words, System *system, Fix **fix) {
    (void)words;
    if (system_box(system, HOST)->dimension != 2)
        return FAIL("the system has three dimensions; remove the fix, or use 'dimension 2'");
    *fix = NEW(Fix);
    (*fix)->methods = &methods;
    return true;
}

/* fix spring/self: ties each atom to where it was when the fix was defined. */
#include "md/driving/forcing.h"
#include "md/driving/spring_kernels.h"
#include "md/driving/styles.h"

#include <string.h>

typedef struct {
    Forcing forcing; /* its one parameter is the stiffness */
    ivec3 axes;
    Origins origins;
} SelfSprings;

static bool survey(Fix *fix, const FixStep *step) {
    origins_complete(&((SelfSprings *)fix)->origins, step->system);
    return true;
}

static bool act(Fix *fix, const FixStep *step) {
    SelfSprings *springs = (SelfSprings *)fix;
    Forcing *forcing = &springs->forcing;
    Atoms *atoms = &step->system->atoms;
    AtomSet set;
    TRY(forcing_update(forcing, step, &set));
    pull_to_origin_launch(
        step->side, atoms->count,
        &(PullToOriginArgs){.atoms = atom_set_view(&set),
                            .origin = array_read(&springs->origins.column, step->side),
                            .stiffness = parameter_given(forcing->parameters.at, step->side),
                            .axes = springs->axes,
                            .force = array_modify(&atoms->force, step->side)},
        forcing_sums(forcing, step, SUM_ENERGY));
    return true;
}

static void destroy(Fix *fix) {
    origins_release(&((SelfSprings *)fix)->origins);
    forcing_destroy(fix);
}

static const FixMethods methods = {FORCING_METHODS(act), .survey = survey, .scalar = forcing_scalar,
                                   .destroy = destroy};

bool fix_spring_self_new(Words *words, const FixStep *step, Fix **fix) {
    static const char *const directions[] = {"xyz", "xy", "xz", "yz", "x", "y", "z", NULL};
    SelfSprings *made =
        forcing_new(sizeof *made, (Fix){.methods = &methods, .has_energy = true}, fix);
    Parameter *stiffness = made->forcing.parameters.at;
    TRY(parameter_read(words, "K", MAY_BE_PER_ATOM, stiffness));
    if (!stiffness->variable && stiffness->value <= 0)
        return FAIL("K must be above 0, not %g", stiffness->value);
    int direction = 0;
    TRY(words_left(words) == 0 || words_choice(words, "direction", directions, &direction));
    for (int axis = 0; axis < 3; axis++)
        made->axes.at[axis] = strchr(directions[direction], 'x' + axis) != NULL;
    made->forcing.fix.kept = &made->origins.column;
    TRY(origins_attach(&made->origins, &step->system->atoms));
    origins_complete(&made->origins, step->system);
    return true;
}

/* fix viscous. */
#include "md/driving/forcing.h"
#include "md/driving/styles.h"
#include "md/driving/viscous_kernels.h"

typedef struct {
    Forcing forcing;
    Array friction;
} Viscous;

static bool act(Fix *fix, const FixStep *step) {
    Atoms *atoms = &step->system->atoms;
    add_viscous_drag_launch(
        step->side, atoms->count,
        &(AddViscousDragArgs){.members = members_of(atoms, fix->group, step->side),
                              .friction = array_read(&((Viscous *)fix)->friction, step->side),
                              .velocity = array_read(&atoms->velocity, step->side),
                              .force = array_modify(&atoms->force, step->side)});
    return true;
}

static void destroy(Fix *fix) {
    array_release(&((Viscous *)fix)->friction);
    forcing_destroy(fix);
}

static const FixMethods methods = {FORCING_METHODS(act), .destroy = destroy};

bool fix_viscous_new(Words *words, const FixStep *step, Fix **fix) {
    int type_count = step->system->atoms.type_count;
    double gamma = 0;
    TRY(words_number(words, "gamma", &gamma));
    Viscous *viscous = forcing_new(sizeof *viscous, (Fix){.methods = &methods}, fix);
    viscous->friction = ARRAY_OF(double, "friction");
    array_reset(&viscous->friction, (size_t)type_count + 1);
    double *friction = array_overwrite(&viscous->friction, HOST);
    for (int type = 0; type <= type_count; type++)
        friction[type] = gamma;
    while (words_accept(words, "scale")) {
        int type = 0;
        double ratio = 0;
        TRY(words_int(words, "the atom type to scale", 1, type_count, &type));
        TRY(words_number(words, "the scale ratio", &ratio));
        friction[type] = gamma * ratio;
    }
    return true;
}

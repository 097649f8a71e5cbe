/* fix wall/reflect: mirrors the atoms that the drift has taken through a face. */
#include "base/fields.h"
#include "base/memory.h"
#include "md/driving/styles.h"
#include "md/driving/wall_faces.h"

typedef struct {
    Forcing forcing;
    Faces faces;
} Mirrors;

static bool after_drift(Fix *fix, const FixStep *step) {
    Mirrors *mirrors = (Mirrors *)fix;
    Parameters *parameters = &mirrors->forcing.parameters;
    Atoms *atoms = &step->system->atoms;
    TRY(parameters_update(parameters, step->scope, fix->group));
    reflect_at_faces_launch(step->side, atoms->count,
                            &(ReflectArgs){.members = members_of(atoms, fix->group, step->side),
                                           .faces = faces_positions(&mirrors->faces, parameters),
                                           .position = array_modify(&atoms->position, step->side),
                                           .velocity = array_modify(&atoms->velocity, step->side)});
    return true;
}

static const FixMethods methods = {.demand = forcing_demand,
                                   .stage = {[FIX_AFTER_DRIFT] = after_drift},
                                   .destroy = forcing_destroy};

static const Field keywords[] = {
    {"units", FIELD_CHOICE, AT(Faces, unit), .choices = length_unit_names}};

bool fix_wall_reflect_new(Words *words, const FixStep *step, Fix **fix) {
    Mirrors *mirrors = forcing_new(sizeof *mirrors, (Fix){.methods = &methods}, fix);
    Faces *faces = &mirrors->faces;
    (*fix)->minimizes = false;
    while (words_left(words) > 0) {
        int face = 0;
        if (faces_are_next(words))
            TRY(faces_read(faces, words, step, &mirrors->forcing.parameters, &face));
        else
            TRY(faces_read_keyword(faces, words, keywords, COUNT_OF(keywords)));
    }
    return faces_finish(faces, step);
}

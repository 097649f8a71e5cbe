/* fix setforce, aveforce, lineforce and planeforce. */
#include "base/fields.h"
#include "base/memory.h"
#include "md/driving/forcing.h"
#include "md/driving/replace_force_kernels.h"
#include "md/driving/styles.h"

typedef struct {
    Forcing forcing; /* its parameters are the force */
    bool averages;
    Array group_sums;
} Replacement;

static bool check_minimization(const Replacement *replacement) {
    const Parameter *force = replacement->forcing.parameters.at;
    return replacement->averages || parameter_vector_varies(force) ||
           vec3_norm(parameter_vector(force)) == 0 ||
           FAIL(
               "a force that is set has no energy to minimise; set 0 or NULL, or use fix addforce");
}

static bool replace(Fix *fix, const FixStep *step) {
    Replacement *replacement = (Replacement *)fix;
    Forcing *forcing = &replacement->forcing;
    Atoms *atoms = &step->system->atoms;
    AtomSet set;
    TRY(!step->minimizing || check_minimization(replacement));
    TRY(forcing_update(forcing, step, &set));
    if (replacement->averages)
        group_sum(&set, MEASURE_FORCE, &replacement->group_sums);
    ReplaceForceArgs arguments = {
        .atoms = atom_set_view(&set),
        .force = array_modify(&atoms->force, step->side),
        .given = parameter_given_vector(forcing->parameters.at, step->side),
        .group_sums =
            replacement->averages ? array_read(&replacement->group_sums, step->side) : NULL};
    replace_force_launch(step->side, atoms->count, &arguments,
                         forcing_sums(forcing, step, SUM_VECTOR));
    return true;
}

static void destroy_replacement(Fix *fix) {
    array_release(&((Replacement *)fix)->group_sums);
    forcing_destroy(fix);
}

static bool read_replacement(Words *words, const FixStep *step, bool averages, Fix **fix) {
    static const FixMethods methods = {FORCING_METHODS(replace), .vector = forcing_vector,
                                       .destroy = destroy_replacement};
    static const Field keywords[] = {{"region", FIELD_TEXT, AT(Forcing, region_id)}};
    Replacement *made =
        forcing_new(sizeof *made, (Fix){.methods = &methods, .vector_size = 3}, fix);
    made->averages = averages;
    made->group_sums = ARRAY_OF(double, "group sums");
    TRY(parameter_read_vector(words, "f", averages ? MAY_BE_NULL : MAY_BE_NULL | MAY_BE_PER_ATOM,
                              made->forcing.parameters.at));
    TRY(fields_read_keywords(words, "keyword", keywords, COUNT_OF(keywords), made));
    return forcing_check_region(&made->forcing, step);
}

bool fix_setforce_new(Words *words, const FixStep *step, Fix **fix) {
    return read_replacement(words, step, false, fix);
}

bool fix_aveforce_new(Words *words, const FixStep *step, Fix **fix) {
    return read_replacement(words, step, true, fix);
}

typedef struct {
    Forcing forcing;
    vec3 direction;
    bool keeps_plane;
} Projection;

static bool project(Fix *fix, const FixStep *step) {
    const Projection *projection = (Projection *)fix;
    Atoms *atoms = &step->system->atoms;
    project_force_launch(step->side, atoms->count,
                         &(ProjectForceArgs){.members = members_of(atoms, fix->group, step->side),
                                             .force = array_modify(&atoms->force, step->side),
                                             .direction = projection->direction,
                                             .keeps_plane = projection->keeps_plane});
    return true;
}

static bool read_projection(Words *words, bool keeps_plane, Fix **fix) {
    static const FixMethods methods = {FORCING_METHODS(project), .destroy = forcing_destroy};
    Projection *made = forcing_new(sizeof *made, (Fix){.methods = &methods}, fix);
    made->keeps_plane = keeps_plane;
    return read_direction(words, "the direction", &made->direction);
}

bool fix_lineforce_new(Words *words, const FixStep *step, Fix **fix) {
    (void)step;
    return read_projection(words, false, fix);
}

bool fix_planeforce_new(Words *words, const FixStep *step, Fix **fix) {
    (void)step;
    return read_projection(words, true, fix);
}

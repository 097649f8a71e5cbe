/* fix recenter: holds a group's centre of mass in place by shifting atoms. */
#include "base/fields.h"
#include "base/memory.h"
#include "md/driving/forcing.h"
#include "md/driving/recenter_kernels.h"
#include "md/driving/styles.h"

#include <string.h>

enum { BOX_FRACTIONS = BOX_UNITS + 1 };

typedef struct {
    Fix fix;
    CentreTarget given;
    ivec3 is_initial; /* where the target is the centre at the start of the run */
    int unit;
    char *shifted; /* the name of the group that is moved; NULL for the fix's own */
    /* Of the latest step; `sums` is empty before the first. */
    CentreTarget target;
    Array sums;
} Recenter;

static bool find_shifted(const Recenter *recenter, const FixStep *step, GroupMask *group) {
    *group = recenter->fix.group;
    return !recenter->shifted || groups_require(step->scope->groups, recenter->shifted, group);
}

static bool setup(Fix *fix, const FixStep *step) {
    Recenter *recenter = (Recenter *)fix;
    for (const Fix *other = fix->next; other; other = other->next)
        if (other->integrates)
            log_warn(step->log, "Fix recenter '%s' should come after the integrator '%s'", fix->id,
                     other->id);
    AtomSet set = fix_atoms(fix, step);
    GroupMeasures start = group_measure(&set, MEASURE_CENTRE);
    for (int axis = 0; axis < 3; axis++)
        if (recenter->is_initial.at[axis] && !step->goes_on)
            recenter->given.point.at[axis] = start.centre.at[axis];
    return start.count > 0 || FAIL("the group of fix %s has no atoms to recenter", fix->id);
}

static CentreTarget target_now(const Recenter *recenter, System *system) {
    CentreTarget target = recenter->given;
    if (recenter->unit != BOX_FRACTIONS)
        return target;
    Bounds bounds = bounds_of_box(system_box(system, HOST));
    vec3 extent = vec3_sub(bounds.hi, bounds.lo);
    for (int axis = 0; axis < 3; axis++)
        if (!recenter->is_initial.at[axis])
            target.point.at[axis] = bounds.lo.at[axis] + target.point.at[axis] * extent.at[axis];
    return target;
}

static bool begin_step(Fix *fix, const FixStep *step) {
    Recenter *recenter = (Recenter *)fix;
    Atoms *atoms = &step->system->atoms;
    GroupMask shifted = 0;
    TRY(find_shifted(recenter, step, &shifted));
    AtomSet set = fix_atoms(fix, step);
    group_sum(&set, MEASURE_CENTRE, &recenter->sums);
    recenter->target = target_now(recenter, step->system);
    recenter_atom_launch(step->side, atoms->count,
                         &(RecenterArgs){.members = members_of(atoms, shifted, step->side),
                                         .target = recenter->target,
                                         .group_sums = array_read(&recenter->sums, step->side),
                                         .position = array_modify(&atoms->position, step->side)});
    return true;
}

static vec3 latest_shift(Recenter *recenter) {
    if (recenter->sums.count == 0)
        return vec3_of(0, 0, 0);
    return shift_to_target(&recenter->target, array_read(&recenter->sums, HOST));
}

static double distance(Fix *fix, const FixStep *step) {
    (void)step;
    return vec3_norm(latest_shift((Recenter *)fix));
}

static void components(Fix *fix, const FixStep *step, double *values) {
    (void)step;
    vec3 shift = latest_shift((Recenter *)fix);
    memcpy(values, shift.at, sizeof shift);
}

static void carry(Fix *fix, const FixStep *step, Carrier *carrier) {
    (void)step;
    CARRY(carrier, ((Recenter *)fix)->given.point);
}

static void destroy(Fix *fix) {
    Recenter *recenter = (Recenter *)fix;
    array_release(&recenter->sums);
    free(recenter->shifted);
    free(recenter);
}

static const FixMethods methods = {.setup = setup,
                                   .stage = {[FIX_BEGIN_STEP] = begin_step},
                                   .scalar = distance,
                                   .vector = components,
                                   .carry = carry,
                                   .destroy = destroy};

static const char *const units[] = {"lattice", "box", "fraction", NULL};
static const Field keywords[] = {
    {"shift", FIELD_TEXT, AT(Recenter, shifted)},
    {"units", FIELD_CHOICE, AT(Recenter, unit), .choices = units},
};

bool fix_recenter_new(Words *words, const FixStep *step, Fix **fix) {
    Recenter *recenter = NEW(Recenter);
    *recenter = (Recenter){.fix = {.methods = &methods,
                                   .vector_size = 3,
                                   .scalar_is_extensive = true,
                                   .vector_is_extensive = true},
                           .sums = ARRAY_OF(double, "group sums")};
    *fix = &recenter->fix;
    CentreTarget *given = &recenter->given;
    for (int axis = 0; axis < 3; axis++) {
        given->axes.at[axis] = recenter->is_initial.at[axis] = words_accept(words, "INIT");
        if (!recenter->is_initial.at[axis])
            TRY(read_optional(words, "a coordinate", &given->point.at[axis],
                              &given->axes.at[axis]));
    }
    TRY(fields_read_keywords(words, "keyword", keywords, COUNT_OF(keywords), recenter));
    for (int axis = 0; axis < 3 && recenter->unit == LATTICE_UNITS; axis++)
        given->point.at[axis] *= step->scope->lattice->spacing.at[axis];
    GroupMask shifted = 0;
    return find_shifted(recenter, step, &shifted);
}

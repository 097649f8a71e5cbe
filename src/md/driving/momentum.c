/* fix momentum: takes a group's drift and rotation away. */
#include "base/fields.h"
#include "base/memory.h"
#include "md/driving/forcing.h"
#include "md/driving/momentum_kernels.h"
#include "md/driving/styles.h"

typedef struct {
    Fix fix;
    int interval;
    ivec3 axes; /* along which the drift is stopped */
    bool stops_drift, stops_spin, rescales;
    Array sums, kinetic_before, kinetic_after;
} Momentum;

static void sum_kinetic_energy(const AtomSet *set, Array *sums) {
    kinetic_sum(set->system, set->group, set->side, sums);
    comm_sum_array(set->comm, sums);
}

static void rescale(Momentum *momentum, const AtomSet *set) {
    Atoms *atoms = &set->system->atoms;
    sum_kinetic_energy(set, &momentum->kinetic_after);
    restore_kinetic_energy_launch(
        set->side, atoms->count,
        &(RestoreKineticEnergyArgs){.members = members_of(atoms, set->group, set->side),
                                    .before = array_read(&momentum->kinetic_before, set->side),
                                    .after = array_read(&momentum->kinetic_after, set->side),
                                    .velocity = array_modify(&atoms->velocity, set->side)});
}

static bool is_due(const Fix *fix, int64_t step) {
    return step % ((const Momentum *)fix)->interval == 0;
}

/* A drift has no angular momentum about the centre of mass, so one set of sums serves both. */
static bool after_step(Fix *fix, const FixStep *step) {
    Momentum *momentum = (Momentum *)fix;
    AtomSet set = fix_atoms(fix, step);
    if (momentum->rescales)
        sum_kinetic_energy(&set, &momentum->kinetic_before);
    group_sum(&set, MEASURE_VELOCITY | (momentum->stops_spin ? MEASURE_SPIN : 0), &momentum->sums);
    if (momentum->stops_drift)
        group_stop_drift(&set, &momentum->sums, momentum->axes);
    if (momentum->stops_spin)
        group_stop_spin(&set, &momentum->sums);
    if (momentum->rescales)
        rescale(momentum, &set);
    return true;
}

static void destroy(Fix *fix) {
    Momentum *momentum = (Momentum *)fix;
    array_release(&momentum->sums);
    array_release(&momentum->kinetic_before);
    array_release(&momentum->kinetic_after);
    free(momentum);
}

static const FixMethods methods = {
    .stage = {[FIX_AFTER_STEP] = after_step}, .is_due = is_due, .destroy = destroy};

static bool read_linear(Words *words, void *settings) {
    Momentum *momentum = settings;
    momentum->stops_drift = true;
    for (int axis = 0; axis < 3; axis++)
        TRY(words_int(words, "a flag of 'linear'", 0, 1, &momentum->axes.at[axis]));
    return true;
}

static const Field values[] = {{"N", FIELD_NATURAL, AT(Momentum, interval)}};
static const Field keywords[] = {
    {"linear", FIELD_CUSTOM, .parse = read_linear},
    {"angular", FIELD_SWITCH, AT(Momentum, stops_spin)},
    {"rescale", FIELD_SWITCH, AT(Momentum, rescales)},
};

bool fix_momentum_new(Words *words, const FixStep *step, Fix **fix) {
    (void)step;
    Momentum *momentum = NEW(Momentum);
    *momentum = (Momentum){.fix.methods = &methods,
                           .sums = ARRAY_OF(double, "group sums"),
                           .kinetic_before = ARRAY_OF(double, "kinetic sum"),
                           .kinetic_after = ARRAY_OF(double, "kinetic sum")};
    *fix = &momentum->fix;
    TRY(fields_read_values(words, values, COUNT_OF(values), momentum));
    TRY(fields_read_keywords(words, "keyword", keywords, COUNT_OF(keywords), momentum));
    return momentum->stops_drift || momentum->stops_spin ||
           FAIL("say what to remove: 'linear 1 1 1', 'angular', or both");
}

/* fix addforce, efield and gravity. Their energy costs more memory traffic than their force, so a
 * step that tallies no energies leaves it until it is asked for. */
#include "base/fields.h"
#include "base/memory.h"
#include "md/driving/field_kernels.h"
#include "md/driving/forcing.h"
#include "md/driving/styles.h"
#include "pair/reaxff/qeq.h"

/* The parameters. Gravity has a strength, and a direction that is FIELD or two angles. */
enum { FIELD, ENERGY = FIELD + 3, POTENTIAL, STRENGTH, AZIMUTH, POLAR_ANGLE };
enum { ALONG_VECTOR, DOWN_CHUTE, BY_ANGLES };

typedef struct {
    Forcing forcing;
    Coupling coupling;
    int direction; /* of gravity */
    int interval, dimension;
    bool owes_energy;
    /* How charge equilibration sees an electric field, and the run in which it does. */
    QeqField for_qeq;
    FixStep run;
    bool is_periodic[3]; /* so that no step fetches the box */
} ExternalField;

static vec3 gravity_direction(const ExternalField *gravity) {
    bool is_flat = gravity->dimension == 2;
    const Parameter *given = gravity->forcing.parameters.at;
    if (gravity->direction == ALONG_VECTOR) {
        vec3 vector = parameter_vector(&given[FIELD]);
        vector.z = is_flat ? 0 : vector.z;
        return vec3_norm(vector) > 0 ? vec3_scale(1 / vec3_norm(vector), vector) : vector;
    }
    double phi = given[AZIMUTH].value * M_PI / 180, theta = given[POLAR_ANGLE].value * M_PI / 180;
    if (gravity->direction == DOWN_CHUTE)
        theta = M_PI - theta;
    return !is_flat ? vec3_of(sin(theta) * cos(phi), sin(theta) * sin(phi), cos(theta))
                    : vec3_of(sin(theta), cos(theta), 0);
}

static FieldArgs field_arguments(ExternalField *field, const AtomSet *set) {
    Parameter *given = field->forcing.parameters.at;
    FieldArgs arguments = {.atoms = atom_set_view(set),
                           .coupling = field->coupling,
                           .force_per_field = 1,
                           .field = parameter_given_vector(&given[FIELD], set->side),
                           .energy = parameter_given(&given[ENERGY], set->side),
                           .potential = parameter_given(&given[POTENTIAL], set->side)};
    if (field->coupling == COUPLES_TO_CHARGE) {
        arguments.charge = array_read(&set->system->atoms.charge, set->side);
        arguments.force_per_field = set->system->units->force_per_field;
        arguments.ignores_place = parameter_vector_varies(&given[FIELD]);
    } else if (field->coupling == COUPLES_TO_MASS) {
        vec3 direction = gravity_direction(field);
        for (int axis = 0; axis < 3; axis++)
            arguments.field.at[axis].value = given[STRENGTH].value * direction.at[axis];
    }
    return arguments;
}

static bool check_minimization(const ExternalField *field) {
    const Parameter *given = field->forcing.parameters.at;
    return !parameter_vector_varies(&given[FIELD]) || given[ENERGY].is_set ||
           given[POTENTIAL].is_set ||
           FAIL("to minimise under a variable force, give its energy with 'energy v_name'");
}

static bool survey(Fix *fix, const FixStep *step) {
    ExternalField *field = (ExternalField *)fix;
    field->run = *step;
    for (int axis = 0; axis < 3; axis++)
        field->is_periodic[axis] = box_is_periodic(system_box(step->system, HOST), axis);
    return true;
}

static bool check_potential(const ExternalField *field) {
    const Parameter *given = field->forcing.parameters.at;
    for (int axis = 0; axis < 3; axis++) {
        const Parameter *component = &given[FIELD + axis];
        if (component->is_per_atom && !given[POTENTIAL].is_set)
            return FAIL("to equilibrate charges in a field that varies in space, give its "
                        "potential with 'potential v_name'");
        if (field->is_periodic[axis] && (component->is_per_atom || component->value != 0))
            return FAIL("charges cannot be equilibrated in a field along %c, which is periodic",
                        'x' + axis);
    }
    return true;
}

static bool add_potential(void *context, Side side, Array *sums) {
    ExternalField *field = context;
    AtomSet set;
    if (!forcing_update(&field->forcing, &field->run, &set) || !check_potential(field))
        return FAIL_AT("fix %s", field->forcing.fix.id);
    set.side = side;
    add_field_potential_launch(
        side, set.system->atoms.count,
        &(PotentialArgs){field_arguments(field, &set), array_modify(sums, side)});
    return true;
}

static bool varies_by_atom(const ExternalField *field) {
    for (int p = FIELD; p <= POTENTIAL; p++)
        if (field->forcing.parameters.at[p].is_per_atom)
            return true;
    return false;
}

static bool act(Fix *fix, const FixStep *step) {
    ExternalField *field = (ExternalField *)fix;
    Forcing *forcing = &field->forcing;
    int count = step->system->atoms.count;
    if (step->clock->step % field->interval != 0)
        return true;
    AtomSet set;
    TRY(!step->minimizing || check_minimization(field));
    TRY(forcing_update(forcing, step, &set));
    FieldArgs arguments = field_arguments(field, &set);
    arguments.exertion = forcing_exertion(forcing, step);
    apply_field_launch(step->side, count, &arguments, forcing_sums(forcing, step, SUM_VECTOR));

    /* It can be put off only while the atoms, the region and the variables stay as they are. */
    field->owes_energy = step->level < TALLY_ENERGY && !forcing_wants_virial(forcing, step) &&
                         field->interval == 1 && !set.region && !varies_by_atom(field);
    if (!field->owes_energy)
        tally_field_launch(step->side, count, &arguments, forcing_sums(forcing, step, SUM_ENERGY));
    forcing_add_virial(forcing, step);
    return true;
}

static double energy(Fix *fix, const FixStep *step) {
    ExternalField *field = (ExternalField *)fix;
    if (field->owes_energy) {
        AtomSet set = fix_atoms(fix, step);
        FieldArgs arguments = field_arguments(field, &set);
        tally_field_launch(step->side, step->system->atoms.count, &arguments,
                           forcing_sums(&field->forcing, step, SUM_ENERGY));
        field->owes_energy = false;
    }
    return forcing_scalar(fix, step);
}

static const FixMethods methods = {FORCING_METHODS(act), .survey = survey, .scalar = energy,
                                   .vector = forcing_vector, .destroy = forcing_destroy};
static const FixMethods gravity_methods = {FORCING_METHODS(act), .scalar = energy,
                                           .destroy = forcing_destroy};

static ExternalField *field_new(Coupling coupling, Fix flags, Fix **fix) {
    ExternalField *field = forcing_new(sizeof *field, flags, fix);
    field->forcing.fix.has_energy = true;
    field->coupling = coupling;
    field->interval = 1;
    return field;
}

static bool read_energy(Words *words, void *parameter) {
    return parameter_read(words, "the energy", MUST_BE_VARIABLE | MAY_BE_PER_ATOM, parameter);
}

static bool read_field(Words *words, const FixStep *step, Coupling coupling, Field own_keyword,
                       Fix **fix) {
    const Field keywords[] = {
        {"region", FIELD_TEXT, AT(Forcing, region_id)},
        {"energy", FIELD_CUSTOM, AT(Forcing, parameters.at[ENERGY]), .parse = read_energy},
        own_keyword};
    ExternalField *field =
        field_new(coupling, (Fix){.methods = &methods, .vector_size = 3, .has_virial = true}, fix);
    Parameter *given = field->forcing.parameters.at;
    TRY(parameter_read_vector(words, coupling == COUPLES_TO_CHARGE ? "e" : "f", MAY_BE_PER_ATOM,
                              &given[FIELD]));
    TRY(fields_read_keywords(words, "keyword", keywords, COUNT_OF(keywords), field));
    if (given[ENERGY].is_set && given[POTENTIAL].is_set)
        return FAIL("give either 'energy' or 'potential'");
    if ((given[ENERGY].is_set || given[POTENTIAL].is_set) &&
        !parameter_vector_varies(&given[FIELD]))
        return FAIL("the energy of a constant force is known; remove '%s'",
                    given[ENERGY].is_set ? "energy" : "potential");
    return forcing_check_region(&field->forcing, step);
}

bool fix_addforce_new(Words *words, const FixStep *step, Fix **fix) {
    Field every = {"every", FIELD_NATURAL, AT(ExternalField, interval)};
    return read_field(words, step, COUPLES_TO_ATOM, every, fix);
}

bool fix_efield_new(Words *words, const FixStep *step, Fix **fix) {
    if (!step->system->atoms.has_charge)
        return FAIL("the atoms have no charges; use 'atom_style charge' or 'full'");
    Field potential = {"potential", FIELD_CUSTOM, AT(Forcing, parameters.at[POTENTIAL]),
                       .parse = read_energy};
    TRY(read_field(words, step, COUPLES_TO_CHARGE, potential, fix));
    ExternalField *field = (ExternalField *)*fix;
    field->for_qeq = (QeqField){add_potential, field};
    (*fix)->field = &field->for_qeq;
    return true;
}

bool fix_gravity_new(Words *words, const FixStep *step, Fix **fix) {
    static const char *const directions[] = {"vector", "chute", "spherical", NULL};
    ExternalField *gravity = field_new(COUPLES_TO_MASS, (Fix){.methods = &gravity_methods}, fix);
    Parameter *given = gravity->forcing.parameters.at;
    gravity->forcing.fix.minimizes = false;
    gravity->dimension = system_box(step->system, HOST)->dimension;
    TRY(parameter_read(words, "the magnitude", 0, &given[STRENGTH]));
    TRY(words_choice(words, "direction", directions, &gravity->direction));
    if (gravity->direction == ALONG_VECTOR)
        return parameter_read_vector(words, "", 0, &given[FIELD]);
    if (gravity->direction == BY_ANGLES)
        TRY(parameter_read(words, "phi", 0, &given[AZIMUTH]));
    return parameter_read(words, "the angle", 0, &given[POLAR_ANGLE]);
}

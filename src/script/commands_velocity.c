/* The velocity command. */
#include "script/commands.h"

#include "base/fields.h"
#include "base/memory.h"
#include "base/park_miller.h"
#include "script/editing.h"
#include "setup/velocity.h"

typedef struct {
    Thermalisation how;
    LengthUnit units;
    const char *compute; /* the ID after `temp` */
} Options;

static const char *const distribution_names[] = {"uniform", "gaussian", NULL};
static const char *const loop_names[] = {"all", "local", "geom", NULL};

static bool read_compute(Words *words, void *id) {
    return words_text(words, "compute ID", id);
}

/* As in LAMMPS, every style takes every keyword, and uses those that bear on it. */
static const Field keywords[] = {
    {"dist", FIELD_CHOICE, AT(Options, how.distribution), .choices = distribution_names},
    {"sum", FIELD_FLAG, AT(Options, how.add)},
    {"mom", FIELD_FLAG, AT(Options, how.zero_linear)},
    {"rot", FIELD_FLAG, AT(Options, how.zero_angular)},
    {"temp", FIELD_CUSTOM, AT(Options, compute), .parse = read_compute},
    {"bias", FIELD_FLAG, AT(Options, how.thermometry.keeps_bias)},
    {"loop", FIELD_CHOICE, AT(Options, how.loop), .choices = loop_names},
    {"units", FIELD_CHOICE, AT(Options, units), .choices = length_unit_names},
};

static bool read_options(Script *script, Words *words, Options *options) {
    *options = (Options){.how.zero_linear = true};
    Thermometry *by = &options->how.thermometry;
    TRY(fields_read_keywords(words, "velocity keyword", keywords, COUNT_OF(keywords), options));
    if (options->compute)
        TRY(scope_thermometer(&script->simulation.scope, options->compute, &by->thermometer));
    return !by->keeps_bias || (by->thermometer && by->thermometer->bias != BIAS_NONE) ||
           FAIL("'bias yes' needs 'temp' with a compute that has a bias, such as temp/com");
}

static FixStep host_step(Script *script, GroupMask group, const Options *options) {
    const Thermometer *thermometer = options->how.thermometry.thermometer;
    if (thermometer && thermometer->group != group)
        log_warn(script->simulation.log, "compute %s is of another group than the velocities",
                 options->compute);
    FixStep step = simulation_fix_step(&script->simulation);
    step.side = HOST;
    return step;
}

static bool create(Script *script, GroupMask group, Words *words) {
    double temperature = 0;
    int seed = 0;
    Options options;
    TRY(words_non_negative(words, "temperature", &temperature));
    TRY(words_int(words, "seed", 1, LARGEST_SEED, &seed));
    TRY(read_options(script, words, &options));
    options.how.temperature = temperature;
    options.how.seed = seed;
    FixStep step = host_step(script, group, &options);
    return velocity_create(&step, group, &options.how);
}

static bool scale(Script *script, GroupMask group, Words *words) {
    double temperature = 0;
    Options options;
    TRY(words_non_negative(words, "temperature", &temperature));
    TRY(read_options(script, words, &options));
    FixStep step = host_step(script, group, &options);
    return velocity_scale(&step, group, temperature, options.how.thermometry);
}

static bool check_axis(Script *script, int axis) {
    return axis < system_box(&script->simulation.system, HOST)->dimension ||
           FAIL("in two dimensions vz must be 0 or NULL");
}

typedef struct {
    enum { UNCHANGED, NUMBER, VARIABLE } source;
    AtomValues values;
} Component;

/* The value of a variable is in box units, whatever `units` says. */
static bool set_components(Script *script, GroupMask group, Words *words, Component *components) {
    Options options;
    for (int axis = 0; axis < 3; axis++) {
        if (words_accept(words, "NULL"))
            continue;
        AtomValues *values = &components[axis].values;
        components[axis].source = text_is_variable(words_peek(words)) ? VARIABLE : NUMBER;
        TRY(script_read_atom_values(script, words, "velocity", group, values));
        TRY((values->common == 0 && !values->each) || check_axis(script, axis));
    }
    TRY(read_options(script, words, &options));
    for (int axis = 0; axis < 3; axis++) {
        Component component = components[axis];
        if (component.source == NUMBER && options.units == LATTICE_UNITS)
            component.values.common *= script->lattice.spacing.at[axis];
        if (component.source != UNCHANGED)
            velocity_set(&script->simulation.system, group, axis, component.values,
                         options.how.add);
    }
    return true;
}

static bool set(Script *script, GroupMask group, Words *words) {
    Component components[3] = {0};
    bool ok = set_components(script, group, words, components);
    for (int axis = 0; axis < 3; axis++)
        free(components[axis].values.each);
    return ok;
}

static bool ramp(Script *script, GroupMask group, Words *words) {
    Slope slope;
    Options options;
    TRY(slope_read(&slope, words, true));
    TRY(check_axis(script, slope.direction));
    TRY(read_options(script, words, &options));
    if (options.units == LATTICE_UNITS)
        slope_scale(&slope, script->lattice.spacing);
    velocity_ramp(&script->simulation.system, group, &slope, options.how.add);
    return true;
}

static bool zero(Script *script, GroupMask group, Words *words) {
    static const struct {
        const char *name;
        bool (*run)(System *system, const Comm *comm, GroupMask group);
    } momenta[] = {{"linear", velocity_zero_linear}, {"angular", velocity_zero_angular}};
    int momentum = 0;
    Options options;
    TRY(WORDS_ROW(words, "momentum", momenta, &momentum));
    TRY(read_options(script, words, &options));
    return momenta[momentum].run(&script->simulation.system, script->simulation.comm, group);
}

static bool velocity(Script *script, Words *words) {
    static const struct {
        const char *name;
        bool (*run)(Script *script, GroupMask group, Words *words);
    } styles[] = {
        {"create", create}, {"scale", scale}, {"set", set}, {"ramp", ramp}, {"zero", zero}};
    GroupMask group = 0;
    int style = 0;
    TRY(script_read_group(script, words, &group));
    TRY(WORDS_ROW(words, "velocity style", styles, &style));
    return styles[style].run(script, group, words);
}

static const Command commands[] = {
    {"velocity", velocity, AFTER_BOX, NOT_JOURNALED,
     "GROUP create T SEED [KEYWORD]...\n"
     "GROUP scale T [KEYWORD]...\n"
     "GROUP set VX|v_NAME|NULL VY|v_NAME|NULL VZ|v_NAME|NULL [KEYWORD]...\n"
     "GROUP ramp vx|vy|vz VLO VHI x|y|z FROM TO [KEYWORD]...\n"
     "GROUP zero linear|angular",
     "Sets the velocities of a group. KEYWORD is dist uniform|gaussian, loop all|local|geom, "
     "sum|mom|rot|bias yes|no, temp COMPUTE or units lattice|box."},
};
const CommandTable velocity_commands = {commands, COUNT_OF(commands)};

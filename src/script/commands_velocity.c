/* The velocity command. */
#include "script/commands.h"

#include "base/fields.h"
#include "base/memory.h"
#include "base/park_miller.h"
#include "setup/velocity.h"

#include <string.h>

typedef struct {
    Thermalisation how;
    LengthUnit units;
} Options;

static const char *const distribution_names[] = {"uniform", "gaussian", NULL};
static const char *const loop_names[] = {"all", "local", "geom", NULL};

/* As in LAMMPS, every style takes every keyword, and uses those that bear on it. */
static const Field keywords[] = {
    {"dist", FIELD_CHOICE, AT(Options, how.distribution), .choices = distribution_names},
    {"sum", FIELD_FLAG, AT(Options, how.add)},
    {"mom", FIELD_FLAG, AT(Options, how.zero_linear)},
    {"rot", FIELD_FLAG, AT(Options, how.zero_angular)},
    {"loop", FIELD_CHOICE, AT(Options, how.loop), .choices = loop_names},
    {"units", FIELD_CHOICE, AT(Options, units), .choices = length_unit_names},
};

static bool read_options(Words *words, Options *options) {
    *options = (Options){.how.zero_linear = true};
    return fields_read_keywords(words, "velocity keyword", keywords, COUNT_OF(keywords), options);
}

static bool create(Script *script, GroupMask group, Words *words) {
    double temperature = 0;
    int seed = 0;
    Options options;
    TRY(words_non_negative(words, "temperature", &temperature));
    TRY(words_int(words, "seed", 1, LARGEST_SEED, &seed));
    TRY(read_options(words, &options));
    options.how.temperature = temperature;
    options.how.seed = seed;
    return velocity_create(&script->simulation.system, script->simulation.comm, group,
                           &options.how);
}

static bool scale(Script *script, GroupMask group, Words *words) {
    double temperature = 0;
    Options options;
    TRY(words_non_negative(words, "temperature", &temperature));
    TRY(read_options(words, &options));
    return velocity_scale(&script->simulation.system, script->simulation.comm, group, temperature);
}

/* The value of a variable is in box units, whatever `units` says. */
static bool set(Script *script, GroupMask group, Words *words) {
    vec3 value = vec3_of(NAN, NAN, NAN);
    bool is_variable[3];
    Options options;
    for (int axis = 0; axis < 3; axis++) {
        is_variable[axis] = strncmp(words_peek(words), "v_", 2) == 0;
        if (!words_accept(words, "NULL"))
            TRY(script_read_value(script, words, "velocity", &value.at[axis]));
    }
    TRY(read_options(words, &options));
    for (int axis = 0; axis < 3; axis++)
        if (options.units == LATTICE_UNITS && !is_variable[axis])
            value.at[axis] *= script->lattice.spacing.at[axis];
    return velocity_set(&script->simulation.system, group, value, options.how.add);
}

static bool zero(Script *script, GroupMask group, Words *words) {
    static const struct {
        const char *name;
        bool (*run)(System *system, const Comm *comm, GroupMask group);
    } momenta[] = {{"linear", velocity_zero_linear}, {"angular", velocity_zero_angular}};
    int momentum = 0;
    Options options;
    TRY(WORDS_ROW(words, "momentum", momenta, &momentum));
    TRY(read_options(words, &options));
    return momenta[momentum].run(&script->simulation.system, script->simulation.comm, group);
}

static bool velocity(Script *script, Words *words) {
    static const struct {
        const char *name;
        bool (*run)(Script *script, GroupMask group, Words *words);
    } styles[] = {{"create", create}, {"scale", scale}, {"set", set}, {"zero", zero}};
    GroupMask group = 0;
    int style = 0;
    TRY(script_read_group(script, words, &group));
    TRY(WORDS_ROW(words, "velocity style", styles, &style));
    return styles[style].run(script, group, words);
}

static const Command commands[] = {
    {"velocity", velocity, AFTER_BOX,
     "GROUP create T SEED | scale T | set VX VY VZ | zero linear|angular [KEYWORD VALUE]...",
     "Sets the velocities of a group."},
};
const CommandTable velocity_commands = {commands, COUNT_OF(commands)};

/* Commands that choose the forces, the fixes, the clock and the neighbour lists. */
#include "script/commands.h"

#include "base/fields.h"
#include "base/memory.h"
#include "io/report.h"
#include "measure/value_kind.h"

static bool pair_style(Script *script, Words *words) {
    commands_strip_suffix(words);
    PairContext context = simulation_pair_context(&script->simulation);
    return pair_set_style(&script->simulation.pair, &context, words);
}

static bool need_pair(const Script *script) {
    return script->simulation.pair || FAIL("there is no pair style yet; put pair_style first");
}

static bool pair_coeff(Script *script, Words *words) {
    PairContext context = simulation_pair_context(&script->simulation);
    return need_pair(script) && pair_set_coefficients(script->simulation.pair, &context, words);
}

static bool modify_pair(Script *script, Words *words) {
    return need_pair(script) && pair_modify(script->simulation.pair, words);
}

static bool dielectric(Script *script, Words *words) {
    return words_positive(words, "dielectric constant", &script->simulation.system.dielectric);
}

static bool kspace_style(Script *script, Words *words) {
    commands_strip_suffix(words);
    return kspace_set_style(&script->simulation.kspace, words);
}

static bool modify_kspace(Script *script, Words *words) {
    if (!script->simulation.kspace)
        return FAIL("there is no kspace style yet; put kspace_style first");
    return kspace_modify(script->simulation.kspace, words);
}

static bool fix(Script *script, Words *words) {
    const char *id = NULL;
    GroupMask group = 0;
    Fix *made = NULL;
    TRY(script_read_id(words, "fix ID", &id));
    TRY(script_read_group(script, words, &group));
    commands_strip_suffix(words);
    TRY(report_has_style(words_peek(words))
            ? report_new(id, group, words, &script->simulation, &made)
            : fix_new(id, group, words, &script->simulation.system, &made));
    return fix_list_add(&script->simulation.fixes, made);
}

static bool unfix(Script *script, Words *words) {
    const char *id = NULL;
    return words_text(words, "fix ID", &id) && fix_list_remove(&script->simulation.fixes, id);
}

static bool timestep(Script *script, Words *words) {
    Clock *clock = &script->simulation.clock;
    clock->time_origin = simulation_time(&script->simulation);
    clock->origin_step = clock->step;
    return words_non_negative(words, "timestep", &clock->timestep);
}

/* Unless it is given, the time jumps with the step, as it does in LAMMPS. */
static bool reset_timestep(Script *script, Words *words) {
    Clock *clock = &script->simulation.clock;
    TRY(words_int64(words, "step", 0, LARGEST_EXACT_INTEGER, &clock->step));
    if (!words_accept(words, "time"))
        return true;
    clock->origin_step = clock->step;
    return words_number(words, "time", &clock->time_origin);
}

/* duomd has one way of building lists, so the style is a hint. */
static bool neighbor(Script *script, Words *words) {
    static const char *const styles[] = {"bin", "nsq", "multi", "multi/old", NULL};
    int style = 0;
    TRY(words_non_negative(words, "skin", &script->simulation.neighbor.skin));
    return words_choice(words, "neighbor style", styles, &style);
}

typedef struct {
    NeighborSettings settings;
    bool once;
    struct {
        int count;
        double length;
        bool flag;
    } hint;
} NeighborOptions;

static const Field neighbor_keywords[] = {
    {"every", FIELD_NATURAL, AT(NeighborOptions, settings.every)},
    {"delay", FIELD_COUNT, AT(NeighborOptions, settings.delay)},
    {"check", FIELD_FLAG, AT(NeighborOptions, settings.check)},
    {"once", FIELD_FLAG, AT(NeighborOptions, once)},
    {"one", FIELD_NATURAL, AT(NeighborOptions, hint.count)},
    {"page", FIELD_NATURAL, AT(NeighborOptions, hint.count)},
    {"binsize", FIELD_NON_NEGATIVE, AT(NeighborOptions, hint.length)},
    {"cluster", FIELD_FLAG, AT(NeighborOptions, hint.flag)},
};

static bool neigh_modify(Script *script, Words *words) {
    NeighborOptions options = {.settings = script->simulation.neighbor};
    TRY(fields_read_keywords(words, "neigh_modify keyword", neighbor_keywords,
                             COUNT_OF(neighbor_keywords), &options));
    script->simulation.neighbor = options.settings;
    return !options.once || FAIL("duomd lacks 'once yes'; use 'check no' with a large 'every'");
}

static const Command commands[] = {
    {"pair_style", pair_style, ANY_TIME, "STYLE CUTOFFS"},
    {"pair_coeff", pair_coeff, AFTER_BOX, "TYPES TYPES COEFFICIENTS"},
    {"pair_modify", modify_pair, ANY_TIME, "(mix|shift|tail|table VALUE)..."},
    {"dielectric", dielectric, ANY_TIME, "VALUE"},
    {"kspace_style", kspace_style, ANY_TIME, "pppm|ewald ACCURACY | none"},
    {"kspace_modify", modify_kspace, ANY_TIME, "(gewald|mesh|order|diff|slab VALUES)..."},
    {"fix", fix, AFTER_BOX, "ID GROUP STYLE ARGUMENTS"},
    {"unfix", unfix, ANY_TIME, "ID"},
    {"timestep", timestep, ANY_TIME, "DT"},
    {"reset_timestep", reset_timestep, ANY_TIME, "STEP [time TIME]"},
    {"neighbor", neighbor, ANY_TIME, "SKIN bin|nsq|multi"},
    {"neigh_modify", neigh_modify, ANY_TIME, "(every|delay|check VALUE)..."},
};
const CommandTable model_commands = {commands, COUNT_OF(commands)};

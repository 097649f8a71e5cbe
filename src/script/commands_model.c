/* Commands that choose the forces, the fixes and the clock. */
#include "script/commands.h"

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
    return fix_list_add(&script->simulation.fixes, made) &&
           simulation_survey(&script->simulation, made);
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
};
const CommandTable model_commands = {commands, COUNT_OF(commands)};

/* Commands that choose the forces, the fixes and the clock. */
#include "script/commands.h"

#include "base/fields.h"
#include "base/memory.h"
#include "measure/value_kind.h"
#include "script/restarts.h"
#include "script/styles.h"

#include <limits.h>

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
    FixStyle style;
    FixStep step = simulation_fix_step(&script->simulation);
    TRY(styles_read_fix(words, &style));
    if (!fix_new(&style, id, group, words, &step, &made))
        return commands_add_usage(style.name, style.usage);
    return fix_list_add(&script->simulation.fixes, made) &&
           simulation_survey(&script->simulation, made) &&
           memories_remind_fix(restarts_memories(script->restarts), made, &step);
}

/* Takes yes or no for whether something that the fix may have is counted. */
static bool read_counted(const Fix *fix, Words *words, const char *what, bool has, bool *counts) {
    TRY(words_flag(words, what, counts));
    return has || !*counts || FAIL("fix %s has no %s to count", fix->style, what);
}

static bool modify_fix(Script *script, Words *words) {
    const char *id = NULL;
    Fix *found = NULL;
    FixStep step = simulation_fix_step(&script->simulation);
    TRY(words_text(words, "fix ID", &id));
    TRY(fix_list_find(script->simulation.fixes, id, &found));
    do {
        if (words_accept(words, "energy"))
            TRY(read_counted(found, words, "energy", found->has_energy, &found->counts_energy));
        else if (words_accept(words, "virial"))
            TRY(read_counted(found, words, "virial", found->has_virial, &found->counts_virial));
        else if (words_accept(words, "dynamic/dof")) /* no fix here counts freedoms ahead of time */
            TRY(field_skip_flag(words, NULL));
        else if (words_accept(words, "respa")) /* there is one level */
            TRY(words_int(words, "the rRESPA level", 0, INT_MAX, &(int){0}));
        else if (found->methods->modify)
            TRY(found->methods->modify(found, words, &step));
        else
            return FAIL("fix %s has no fix_modify keyword '%s'", found->style, words_peek(words));
    } while (words_left(words) > 0);
    return true;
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
    for (const Fix *fix = script->simulation.fixes; fix; fix = fix->next)
        if (fix->counts_steps)
            return FAIL(
                "fix '%s' (%s) counts on the step; unfix it first, and define it again afterwards",
                fix->id, fix->style);
    int64_t before = clock->step;
    TRY(words_int64(words, "step", 0, LARGEST_EXACT_INTEGER, &clock->step));
    clock->time_origin = clock->step < before ? 0 : simulation_time(&script->simulation);
    clock->origin_step = clock->step;
    return !words_accept(words, "time") || words_number(words, "time", &clock->time_origin);
}

static const Command commands[] = {
    {"pair_style", pair_style, ANY_TIME, NOT_JOURNALED,
     "STYLE [ARGUMENT...]\nhybrid|hybrid/overlay (STYLE [ARGUMENT...])...\nnone",
     "Chooses the pair potential."},
    {"pair_coeff", pair_coeff, AFTER_BOX, FOLDER_JOURNALED,
     "TYPES TYPES [SUB-STYLE] COEFFICIENT...",
     "Sets the pair potential's coefficients for atom types."},
    {"pair_modify", modify_pair, ANY_TIME, NOT_JOURNALED,
     "[pair SUB-STYLE] [mix geometric|arithmetic|sixthpower] [shift|tail|compute yes|no] [table "
     "BITS] "
     "[special lj|coul|lj/coul W12 W13 W14]",
     "Sets mixing, shifting and tail corrections."},
    {"dielectric", dielectric, ANY_TIME, JOURNALED, "VALUE",
     "Divides all Coulomb interactions by a constant."},
    {"kspace_style", kspace_style, ANY_TIME, JOURNALED,
     "pppm|pppm/cg|pppm/tip4p|ewald ACCURACY\nnone", "Chooses the long-range Coulomb solver."},
    {"kspace_modify", modify_kspace, ANY_TIME, JOURNALED,
     "[gewald G] [mesh NX NY NZ] [order N] [diff ik|ad] [slab FACTOR|nozforce] "
     "[force ACCURACY] [kmax/ewald KX KY KZ] [compute yes|no]",
     "Overrides what the long-range solver would choose."},
    {"fix", fix, AFTER_BOX, JOURNALED, "ID GROUP STYLE ARGUMENTS",
     "Defines something that acts during runs."},
    {"fix_modify", modify_fix, AFTER_BOX, JOURNALED,
     "ID (temp|press COMPUTE | energy|virial yes|no)...",
     "Changes what a fix measures with, or what of it is counted."},
    {"unfix", unfix, ANY_TIME, JOURNALED, "ID", "Deletes a fix."},
    {"timestep", timestep, ANY_TIME, NOT_JOURNALED, "DT", "Sets the length of a step."},
    {"reset_timestep", reset_timestep, ANY_TIME, NOT_JOURNALED, "STEP [time TIME]",
     "Sets the number of the current step."},
};
const CommandTable model_commands = {commands, COUNT_OF(commands)};

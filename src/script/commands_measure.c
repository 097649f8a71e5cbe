/* Commands for computes and the thermo table. */
#include "script/commands.h"

#include "base/fields.h"
#include "base/memory.h"
#include "io/thermo.h"
#include "script/restarts.h"
#include "script/styles.h"

#include <string.h>

static bool compute(Script *script, Words *words) {
    const char *id = NULL;
    GroupMask group = 0;
    ComputeStyle style;
    TRY(script_read_id(words, "compute ID", &id));
    TRY(script_read_group(script, words, &group));
    commands_strip_suffix(words);
    TRY(styles_read_compute(words, &style));
    if (strcmp(style.name, "pair") == 0) /* a pair style's name follows */
        commands_strip_suffix(words);
    if (!compute_add(&script->gauge, &style, id, group, words))
        return commands_add_usage(style.name, style.usage);
    Compute *made = NULL;
    return compute_find(&script->gauge, id, &made) &&
           memories_remind_compute(restarts_memories(script->restarts), made,
                                   script->simulation.log);
}

/* As in LAMMPS, any compute takes these. Only a temperature needs them; rdf always counts anew. */
static bool skip_freedoms(Words *words) {
    static const Field keywords[] = {{.name = "extra/dof", .kind = FIELD_NUMBER},
                                     {"dynamic/dof", FIELD_CUSTOM, .parse = field_skip_flag},
                                     {"dynamic", FIELD_CUSTOM, .parse = field_skip_flag}};
    double unused = 0;
    return fields_read_keywords(words, "compute_modify keyword", keywords, COUNT_OF(keywords),
                                &unused);
}

static bool modify_compute(Script *script, Words *words) {
    const char *id = NULL;
    Compute *found = NULL;
    TRY(words_text(words, "compute ID", &id));
    TRY(compute_find(&script->gauge, id, &found));
    if (!found->methods->modify)
        return skip_freedoms(words);
    do
        TRY(found->methods->modify(found, words));
    while (words_left(words) > 0);
    return true;
}

static bool uncompute(Script *script, Words *words) {
    const char *id = NULL;
    return words_text(words, "compute ID", &id) && compute_remove(&script->gauge, id);
}

static bool thermo(Script *script, Words *words) {
    return thermo_set_interval(script->thermo, words);
}

static bool thermo_style(Script *script, Words *words) {
    return thermo_set_style(script->thermo, words);
}

static bool modify_thermo(Script *script, Words *words) {
    return thermo_modify(script->thermo, words);
}

static const Command commands[] = {
    {"compute", compute, AFTER_BOX, JOURNALED, "ID GROUP STYLE [ARGUMENT...]",
     "Defines something to measure."},
    {"compute_modify", modify_compute, AFTER_BOX, JOURNALED,
     "ID (extra/dof N | dynamic/dof yes|no)...",
     "Changes how a temperature counts its degrees of freedom."},
    {"uncompute", uncompute, AFTER_BOX, JOURNALED, "ID", "Deletes a compute."},
    {"thermo", thermo, ANY_TIME, JOURNALED, "EVERY|v_NAME",
     "Sets the steps that get a row of the thermo table."},
    {"thermo_style", thermo_style, ANY_TIME, JOURNALED, "one|multi|yaml\ncustom COLUMN...",
     "Chooses the columns of the thermo table."},
    {"thermo_modify", modify_thermo, ANY_TIME, JOURNALED,
     "[norm|flush yes|no] [lost|lost/bond error|warn|ignore] [temp|press COMPUTE] [line "
     "one|multi|yaml]\n [format line|int|float|COLUMN FORMAT] [colname COLUMN TITLE] [every "
     "v_NAME] [warn N|ignore|reset|default|always]",
     "Changes how the thermo table is measured and printed."},
};
const CommandTable measure_commands = {commands, COUNT_OF(commands)};

/* The functions that ask about the script, the program and the machine. What may differ from rank
 * to rank is rank 0's answer. */
#include "base/memory.h"
#include "io/dump/dump.h"
#include "md/minimize/minimize.h"
#include "script/commands.h"
#include "script/styles.h"
#include "script/variables/functions.h"
#include "system/atom_style.h"

#include <omp.h>
#include <regex.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { LONGEST_PATTERN = 80 };

static bool answer_from_first_rank(const Call *call, double answer, Operand *value) {
    value->number = answer;
    comm_broadcast(call->script->simulation.comm, &value->number, sizeof value->number);
    return true;
}

static bool take_next(const Call *call, Operand *value) {
    Variable *variable = NULL;
    bool exhausted = false;
    TRY(variable_find(call->script->variables, words_peek(call->words), &variable));
    if (!variable->file)
        return FAIL("variable '%s' is of style %s, not file or atomfile", variable->name,
                    variable->style_name);
    return evaluation_use_variable(call->evaluation, variable, value) &&
           variable_advance(call->script, variable, &exhausted);
}

static bool is_file(const Call *call, Operand *value) {
    return answer_from_first_rank(call, access(words_peek(call->words), R_OK) == 0, value);
}

static bool is_os(const Call *call, Operand *value) {
    const char *pattern = words_peek(call->words);
    regex_t expression;
    if (strlen(pattern) > LONGEST_PATTERN || strchr(pattern, '{') ||
        regcomp(&expression, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return FAIL("'%.*s' is not a simple regular expression", LONGEST_PATTERN, pattern);
    struct utsname os = {0};
    uname(&os);
    char *description = memory_printf("%s %s %s", os.sysname, os.release, os.machine);
    bool matches = regexec(&expression, description, 0, NULL, 0) == 0;
    free(description);
    regfree(&expression);
    return answer_from_first_rank(call, matches, value);
}

static bool is_timeout(const Call *call, Operand *value) {
    const Timeout *timeout = &call->script->timeout;
    return answer_from_first_rank(
        call, timeout->expired || (timeout->deadline > 0 && wall_seconds() > timeout->deadline),
        value);
}

static bool is_defined(const Call *call, Operand *value) {
    enum { COMPUTE, DUMP, FIX, GROUP, REGION, VARIABLE };
    static const char *const names[] = {"compute", "dump",     "fix", "group",
                                        "region",  "variable", NULL};
    Script *script = call->script;
    int category = 0;
    TRY(words_choice(call->words, "category", names, &category));
    const char *id = words_peek(call->words);
    Compute *compute = NULL;
    Fix *fix = NULL;
    Region *region = NULL;
    bool answers[] = {[COMPUTE] = compute_find(&script->gauge, id, &compute),
                      [DUMP] = dumps_has(script->dumps, id),
                      [FIX] = fix_list_find(script->simulation.fixes, id, &fix),
                      [GROUP] = groups_find(script->groups, id) != 0,
                      [REGION] = region_find(script->regions, id, &region),
                      [VARIABLE] = variable_named(script->variables, id) != NULL};
    value->number = answers[category];
    return true;
}

static bool is_one_of(Words words, const char *const *names) {
    int index = 0;
    return words_choice(&words, "feature", names, &index);
}

static bool is_available(const Call *call, Operand *value) {
    enum { COMMAND, COMPUTE, FIX, PAIR, PAIR_STYLE, FEATURE };
    static const char *const names[] = {"command",    "compute", "fix", "pair",
                                        "pair_style", "feature", NULL};
    static const char *const features[] = {"gzip", "png", "jpeg", NULL};
    int category = 0;
    TRY(words_choice(call->words, "category", names, &category));
    Words name = *call->words;
    value->number = category == COMMAND   ? commands_read(&name, &(Command){0})
                    : category == COMPUTE ? styles_read_compute(&name, &(ComputeStyle){0})
                    : category == FIX     ? styles_read_fix(&name, &(FixStyle){0})
                    : category == FEATURE ? is_one_of(name, features)
                                          : pair_is_style_name(words_peek(&name));
    return true;
}

static bool is_active(const Call *call, Operand *value) {
    const Simulation *simulation = &call->script->simulation;
    const char *feature = call->words->word[1];
    const struct {
        const char *category, *active;
    } settings[] = {{"package", ""},
                    {"newton", feature},
                    {"comm_style", "brick"},
                    {"run_style", "verlet"},
                    {"min_style", minimize_style_names[call->script->minimize->style]},
                    {"atom_style", atom_style_name(&simulation->system)},
                    {"pair_style", simulation->pair ? pair_style_name(simulation->pair) : "none"},
                    {"bond_style", bonded_style_name(simulation->bonded, BONDS)},
                    {"angle_style", bonded_style_name(simulation->bonded, ANGLES)},
                    {"dihedral_style", bonded_style_name(simulation->bonded, DIHEDRALS)},
                    {"improper_style", bonded_style_name(simulation->bonded, IMPROPERS)},
                    {"kspace_style", kspace_style_name(simulation->kspace)}};
    int row = 0;
    TRY(WORDS_ROW(call->words, "category", settings, &row));
    value->number = strcmp(feature, settings[row].active) == 0;
    return true;
}

static bool extract_setting(const Call *call, Operand *value) {
    Simulation *simulation = &call->script->simulation;
    System *system = &simulation->system;
    const Box *box = system_box(system, HOST);
    const int *type_count = system->topology.type_count;
    const struct {
        const char *name;
        int value;
    } settings[] = {{"bigint", sizeof(int64_t)},
                    {"tagint", sizeof(int64_t)},
                    {"dimension", box->dimension},
                    {"box_exist", system->has_box},
                    {"triclinic", box->triclinic},
                    {"nthreads", omp_get_max_threads()},
                    {"newton_pair", 1},
                    {"newton_bond", 1},
                    {"kokkos_active", 0},
                    {"world_rank", 0},
                    {"world_size", simulation->comm->size},
                    {"universe_rank", 0},
                    {"universe_size", simulation->comm->size},
                    {"nlocal", system->atoms.count},
                    {"ntypes", system->atoms.type_count},
                    {"nbondtypes", type_count[BONDS]},
                    {"nangletypes", type_count[ANGLES]},
                    {"ndihedraltypes", type_count[DIHEDRALS]},
                    {"nimpropertypes", type_count[IMPROPERS]},
                    {"molecule_flag", system->atoms.has_molecules},
                    {"q_flag", system->atoms.has_charge},
                    {"rmass_flag", 0}};
    int row = 0;
    TRY(WORDS_ROW(call->words, "setting", settings, &row));
    return answer_from_first_rank(call, settings[row].value, value);
}

enum { GIVES_TYPE, GIVES_TRUTH };

static bool look_up_label(const Call *call, Operand *value) {
    const System *system = &call->script->simulation.system;
    int kind = 0;
    TRY(words_row(call->words, "kind of type", kind_names, TYPE_KINDS, sizeof *kind_names, &kind));
    const char *wanted = words_peek(call->words);
    for (int type = 1; type <= system->topology.labels[kind].count; type++) {
        const char *label = label_of(system, kind, type);
        if (label && strcmp(label, wanted) == 0) {
            value->number = call->which == GIVES_TYPE ? type : 1;
            return true;
        }
    }
    return call->which == GIVES_TRUTH ||
           FAIL("no %s type has the label '%s'", kind_names[kind], wanted);
}

const WordFunction query_functions[] = {{"next", take_next, "VARIABLE", 0},
                                        {"is_file", is_file, "FILE", 0},
                                        {"is_os", is_os, "PATTERN", 0},
                                        {"is_timeout", is_timeout, "", 0},
                                        {"is_defined", is_defined, "CATEGORY,ID", 0},
                                        {"is_available", is_available, "CATEGORY,NAME", 0},
                                        {"is_active", is_active, "CATEGORY,NAME", 0},
                                        {"extract_setting", extract_setting, "NAME", 0},
                                        {"label2type", look_up_label, "KIND,LABEL", GIVES_TYPE},
                                        {"is_typelabel", look_up_label, "KIND,LABEL", GIVES_TRUTH},
                                        {0}};

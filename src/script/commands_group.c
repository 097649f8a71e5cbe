/* The group command. */
#include "script/editing.h"

#include "base/memory.h"
#include "io/dump/dump.h"
#include "measure/compute.h"
#include "system/atom_style.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

/* A, A:B or A:B:STRIDE. */
static bool read_sequence(Words *words, Sequence *sequence) {
    enum { MOST_PARTS = 3 };
    const char *text = NULL;
    TRY(words_text(words, "value", &text));
    char *copy = memory_text(text), *rest = copy;
    int64_t parts[MOST_PARTS] = {0, 0, 1};
    int count = 0;
    bool valid = true;
    while (valid && rest)
        valid = count < MOST_PARTS && text_to_int64(strsep(&rest, ":"), &parts[count++]);
    free(copy);
    *sequence = (Sequence){parts[0], count > 1 ? parts[1] : parts[0], parts[2]};
    if (!valid || sequence->first < 0 || sequence->stride < 1)
        return FAIL("'%s' is not a whole number, or a sequence such as 1:100 or 1:100:5", text);
    return true;
}

typedef enum { LESS, AT_MOST, GREATER, AT_LEAST, EQUAL, UNEQUAL, BETWEEN } Comparison;
static const char *const comparison_names[] = {"<", "<=", ">", ">=", "==", "!=", "<>", NULL};

/* `labelled` is the system if the values are atom types, and else NULL. */
static bool is_type_label(const System *labelled, const Words *words) {
    const char *word = words_peek(words);
    return labelled && labelled->topology.labels[ATOM_TYPES].count > 0 &&
           !isdigit((unsigned char)*word);
}

static bool read_bound(const System *labelled, Words *words, const char *what, int64_t *bound) {
    if (!is_type_label(labelled, words))
        return words_int64(words, what, INT32_MIN, INT64_MAX - 1, bound);
    int type = 0;
    TRY(words_type(words, labelled, ATOM_TYPES, &type));
    *bound = type;
    return true;
}

/* The numbers that pass a comparison, as two sequences, which may be empty or the same. */
static bool read_comparison(const System *labelled, Words *words, Sequence sequences[2]) {
    int comparison = 0;
    int64_t a = 0, b = 0;
    TRY(words_choice(words, "comparison", comparison_names, &comparison));
    TRY(read_bound(labelled, words, "value", &a));
    if (comparison == BETWEEN)
        TRY(read_bound(labelled, words, "upper value", &b));
    const Sequence passing[][2] = {[LESS] = {{0, a - 1, 1}},
                                   [AT_MOST] = {{0, a, 1}},
                                   [GREATER] = {{a + 1, INT64_MAX, 1}},
                                   [AT_LEAST] = {{a, INT64_MAX, 1}},
                                   [EQUAL] = {{a, a, 1}},
                                   [UNEQUAL] = {{0, a - 1, 1}, {a + 1, INT64_MAX, 1}},
                                   [BETWEEN] = {{a, b, 1}}};
    sequences[0] = passing[comparison][0];
    sequences[1] = passing[comparison][comparison == UNEQUAL];
    return true;
}

/* `sequences` has room for one for each word, and for two at least. */
static bool read_list(const System *system, Words *words, Selection *selection,
                      Sequence *sequences) {
    const System *labelled = selection->by == BY_TYPE ? system : NULL;
    TRY(selection->by != BY_MOLECULE || atom_style_check_molecules(&system->atoms));
    if (strspn(words_peek(words), "<>=!") > 0) {
        selection->sequence_count = 2;
        return read_comparison(labelled, words, sequences);
    }
    do {
        Sequence *next = &sequences[selection->sequence_count++];
        TRY(is_type_label(labelled, words) ? script_read_types(system, words, next)
                                           : read_sequence(words, next));
    } while (words_left(words) > 0);
    return true;
}

/* Each of these takes the rest of the command, and picks the atoms that join the group. */

static bool pick_listed(Script *script, Words *words, int by, Picked *picked) {
    System *system = &script->simulation.system;
    Sequence *sequences = memory_zeroed((size_t)words_left(words) + 2, sizeof *sequences);
    Selection selection = {.by = by, .sequences = sequences};
    bool ok = read_list(system, words, &selection, sequences);
    if (ok)
        *picked = selection_pick(system, &selection);
    free(sequences);
    return ok;
}

typedef enum { UNION, INTERSECT, SUBTRACT } Operation;

static bool pick_from_groups(Script *script, Words *words, int operation, Picked *picked) {
    Selection selection = {.by = BY_GROUP};
    TRY(script_read_group(script, words, &selection.group));
    for (int count = 1; words_left(words) > 0 || (count < 2 && operation != UNION); count++) {
        GroupMask other = 0;
        TRY(script_read_group(script, words, &other));
        *(operation == UNION       ? &selection.group
          : operation == INTERSECT ? &selection.required
                                   : &selection.barred) |= other;
    }
    *picked = selection_pick(&script->simulation.system, &selection);
    return true;
}

static bool pick_in_region(Script *script, Words *words, int by, Picked *picked) {
    Selection selection = {.by = by};
    TRY(script_read_region(script, words, &selection.region));
    *picked = selection_pick(&script->simulation.system, &selection);
    return true;
}

static bool pick_by_variable(Script *script, Words *words, int unused, Picked *picked) {
    (void)unused;
    return script_pick_by_variable(script, words, picked);
}

static bool include_molecules(Script *script, Words *words, GroupMask group, Picked *picked) {
    System *system = &script->simulation.system;
    int what = 0;
    TRY(words_choice(words, "what to include", (const char *const[]){"molecule", NULL}, &what));
    TRY(atom_style_check_molecules(&system->atoms));
    *picked = selection_pick(system, &(Selection){.by = BY_GROUP, .group = group});
    picked_add_molecules(picked, &system->atoms, script->simulation.comm);
    return true;
}

static bool check_unused(Script *script, const char *name, GroupMask group) {
    const ExclusionRules *rules = &script->simulation.neighbor.exclusions;
    const char *dump = dumps_using_group(script->dumps, group);
    if (dump)
        return FAIL("group '%s' is in use by dump %s; undump it first", name, dump);
    for (const Fix *fix = script->simulation.fixes; fix; fix = fix->next)
        if (fix->group == group)
            return FAIL("group '%s' is in use by fix %s; unfix it first", name, fix->id);
    for (const Compute *compute = script->gauge.computes; compute; compute = compute->next)
        if (compute->group == group)
            return FAIL("group '%s' is in use by compute %s; uncompute it first", name,
                        compute->id);
    for (const ExclusionRule *rule = rules->at; rule < rules->at + rules->count; rule++)
        if (rule->kind != EXCLUDE_TYPES && (rule->groups[0] | rule->groups[1]) & group)
            return FAIL("group '%s' is in use by an exclusion; use 'neigh_modify exclude none'",
                        name);
    return true;
}

static bool empty_group(Script *script, Words *name, bool deletes) {
    Atoms *atoms = &script->simulation.system.atoms;
    const char *text = words_peek(name);
    GroupMask group = 0;
    TRY(script_read_group(script, name, &group));
    if (group == GROUP_ALL)
        return FAIL("the group 'all' cannot be cleared or deleted");
    if (deletes) {
        TRY(check_unused(script, text, group));
        groups_remove(script->groups, group);
    }
    GroupMask *groups = array_modify(&atoms->groups, HOST);
    for (int i = 0; i < atoms->count; i++)
        groups[i] &= ~group;
    return true;
}

static bool pick_members(Script *script, Words *words, const char *name, Picked *picked) {
    enum { EMPTY, INCLUDE, DYNAMIC };
    static const struct {
        const char *name;
        bool (*pick)(Script *script, Words *words, int which, Picked *picked);
        int which;
    } styles[] = {{"type", pick_listed, BY_TYPE},
                  {"id", pick_listed, BY_ID},
                  {"molecule", pick_listed, BY_MOLECULE},
                  {"region", pick_in_region, BY_REGION},
                  {"variable", pick_by_variable, 0},
                  {"union", pick_from_groups, UNION},
                  {"intersect", pick_from_groups, INTERSECT},
                  {"subtract", pick_from_groups, SUBTRACT},
                  {"empty", NULL, EMPTY},
                  {"static", NULL, EMPTY},
                  {"include", NULL, INCLUDE},
                  {"dynamic", NULL, DYNAMIC}};
    int style = 0;
    TRY(WORDS_ROW(words, "group style", styles, &style));
    int which = styles[style].which;
    if (styles[style].pick)
        return styles[style].pick(script, words, which, picked);
    if (which == DYNAMIC)
        return FAIL("duomd has no 'dynamic' groups; define the group anew between runs");
    return which == EMPTY ||
           include_molecules(script, words, groups_find(script->groups, name), picked);
}

bool command_group(Script *script, Words *words) {
    Simulation *simulation = &script->simulation;
    Words name_word = *words;
    const char *name = NULL;
    TRY(words_text(words, "group ID", &name));
    bool deletes = words_accept(words, "delete");
    if (deletes || words_accept(words, "clear"))
        return words_end(words) && empty_group(script, &name_word, deletes);
    Picked picked = {0};
    GroupMask group = 0;
    bool ok = pick_members(script, words, name, &picked) && words_end(words) &&
              groups_define(script->groups, name, &group);
    if (ok)
        log_printf(simulation->log, "%" PRId64 " atoms in group %s\n",
                   picked_join_group(picked, &simulation->system.atoms, simulation->comm, group),
                   name);
    free(picked.index);
    return ok;
}

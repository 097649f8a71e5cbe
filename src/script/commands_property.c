/* Commands that give atoms their masses, types, charges, molecules and groups. */
#include "script/commands.h"

#include "base/memory.h"
#include "measure/value_kind.h"
#include "setup/selection.h"
#include "system/atom_style.h"
#include "system/groups.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static bool mass(Script *script, Words *words) {
    System *system = &script->simulation.system;
    int first = 0, last = 0;
    double value = 0;
    TRY(words_type_range(words, system, ATOM_TYPES, &first, &last));
    TRY(words_positive(words, "mass", &value));
    double *masses = array_modify(&system->atoms.mass, HOST);
    for (int type = first; type <= last; type++)
        masses[type] = value;
    return true;
}

/* What `set` can change: the type, the molecule, or one double of a per-atom array. */
typedef struct {
    const char *name;
    size_t array; /* its offset in Atoms */
    size_t component;
} Property;

static const Property properties[] = {
    {"type", offsetof(Atoms, type), 0},     {"mol", offsetof(Atoms, molecule), 0},
    {"charge", offsetof(Atoms, charge), 0}, {"x", offsetof(Atoms, position), 0},
    {"y", offsetof(Atoms, position), 1},    {"z", offsetof(Atoms, position), 2},
    {"vx", offsetof(Atoms, velocity), 0},   {"vy", offsetof(Atoms, velocity), 1},
    {"vz", offsetof(Atoms, velocity), 2}};

/* `array` is the one that the value is meant for. */
static bool read_new_value(Script *script, Words *words, const char *name, const Array *array,
                           double *value) {
    const System *system = &script->simulation.system;
    const Atoms *atoms = &system->atoms;
    if (array == &atoms->type && strncmp(words_peek(words), "v_", 2) != 0) {
        int type = 0;
        TRY(words_type(words, system, ATOM_TYPES, &type));
        *value = type;
        return true;
    }
    TRY(script_read_value(script, words, name, value));
    if (array == &atoms->charge && !atoms->has_charge)
        return FAIL("these atoms have no charge; begin the script with 'atom_style charge' or "
                    "'atom_style full'");
    bool whole = *value == floor(*value);
    if (array == &atoms->type && !(whole && *value >= 1 && *value <= atoms->type_count))
        return FAIL("atom type %g is not a whole number from 1 to %d", *value, atoms->type_count);
    if (array == &atoms->molecule && !(whole && *value >= 0 && *value <= LARGEST_EXACT_INTEGER))
        return FAIL("molecule id %g is not a whole number from 0 to 2^53", *value);
    return array != &atoms->molecule || atom_style_check_molecules(atoms);
}

static bool set_property(Script *script, Words *words, Picked picked) {
    Simulation *simulation = &script->simulation;
    Atoms *atoms = &simulation->system.atoms;
    int index = 0;
    double value = 0;
    TRY(WORDS_ROW(words, "set keyword", properties, &index));
    const Property *property = &properties[index];
    Array *array = (Array *)((char *)atoms + property->array);
    TRY(read_new_value(script, words, property->name, array, &value));

    void *items = array_modify(array, HOST);
    size_t stride = array->item_size / sizeof(double);
    for (int p = 0; p < picked.count; p++)
        if (array == &atoms->type)
            ((int *)items)[picked.index[p]] = (int)value;
        else if (array == &atoms->molecule)
            ((int64_t *)items)[picked.index[p]] = (int64_t)value;
        else
            ((double *)items)[picked.index[p] * stride + property->component] = value;
    log_printf(simulation->log, "  %" PRId64 " settings made for %s\n",
               comm_sum_int64(simulation->comm, picked.count), property->name);
    return true;
}

static bool read_types(const System *system, Words *words, Sequence *types) {
    int first = 0, last = 0;
    TRY(words_type_range(words, system, ATOM_TYPES, &first, &last));
    *types = (Sequence){first, last, 1};
    return true;
}

static bool read_set_selection(Script *script, Words *words, Selection *selection,
                               Sequence *range) {
    static const char *const styles[] = {
        [BY_TYPE] = "type",   [BY_ID] = "atom",       [BY_MOLECULE] = "mol",
        [BY_GROUP] = "group", [BY_REGION] = "region", NULL};
    int by = 0;
    TRY(words_choice(words, "set style", styles, &by));
    *range = (Sequence){.stride = 1};
    *selection = (Selection){.by = by, .sequences = range, .sequence_count = 1};
    switch (by) {
    case BY_TYPE:
        return read_types(&script->simulation.system, words, range);
    case BY_MOLECULE:
        TRY(atom_style_check_molecules(&script->simulation.system.atoms));
        return words_accept(words, "0") ||
               words_range(words, "molecule id", INT64_MAX, &range->first, &range->last);
    case BY_ID:
        return words_range(words, "atom ID", INT64_MAX, &range->first, &range->last);
    case BY_GROUP:
        return script_read_group(script, words, &selection->group);
    default:
        return script_read_region(script, words, &selection->region);
    }
}

static bool set(Script *script, Words *words) {
    Selection selection;
    Sequence range;
    TRY(read_set_selection(script, words, &selection, &range));
    log_printf(script->simulation.log, "Setting atom values ...\n");
    Picked picked = selection_pick(&script->simulation.system, &selection);
    bool ok = set_property(script, words, picked);
    while (ok && words_left(words) > 0)
        ok = set_property(script, words, picked);
    free(picked.index);
    return ok;
}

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
static bool read_members(Script *script, Words *words, Selection *selection, Sequence *sequences) {
    static const struct {
        const char *name;
        int by;
    } styles[] = {
        {"type", BY_TYPE}, {"id", BY_ID}, {"molecule", BY_MOLECULE}, {"region", BY_REGION}};
    int style = 0;
    TRY(WORDS_ROW(words, "group style", styles, &style));
    *selection = (Selection){.by = styles[style].by, .sequences = sequences};
    if (selection->by == BY_REGION)
        return script_read_region(script, words, &selection->region);
    const System *system = &script->simulation.system;
    const System *labelled = selection->by == BY_TYPE ? system : NULL;
    TRY(selection->by != BY_MOLECULE || atom_style_check_molecules(&system->atoms));
    if (strspn(words_peek(words), "<>=!") > 0) {
        selection->sequence_count = 2;
        return read_comparison(labelled, words, sequences);
    }
    do {
        Sequence *next = &sequences[selection->sequence_count++];
        TRY(is_type_label(labelled, words) ? read_types(system, words, next)
                                           : read_sequence(words, next));
    } while (words_left(words) > 0);
    return true;
}

static bool group(Script *script, Words *words) {
    Simulation *simulation = &script->simulation;
    const char *name = NULL;
    TRY(words_text(words, "group ID", &name));
    Sequence *sequences = memory_zeroed((size_t)words_left(words) + 2, sizeof *sequences);
    Selection selection;
    GroupMask mask = 0;
    bool ok = read_members(script, words, &selection, sequences) &&
              groups_define(script->groups, name, &mask);
    if (ok)
        log_printf(simulation->log, "%" PRId64 " atoms in group %s\n",
                   selection_add_to_group(&simulation->system, simulation->comm, &selection, mask),
                   name);
    free(sequences);
    return ok;
}

static const Command commands[] = {
    {"mass", mass, AFTER_BOX, "TYPES VALUE", "Sets the mass of atom types."},
    {"set", set, AFTER_BOX,
     "atom|type|mol|group|region WHICH (type|mol|charge|x|y|z|vx|vy|vz VALUE)...",
     "Sets properties of chosen atoms."},
    {"group", group, AFTER_BOX,
     "ID region REGION | type|id|molecule LIST | type|id|molecule COMPARISON VALUES",
     "Names a set of atoms."},
};
const CommandTable property_commands = {commands, COUNT_OF(commands)};

/* The set command. */
#include "script/editing.h"

#include "base/memory.h"
#include "base/park_miller.h"
#include "measure/value_kind.h"
#include "setup/cell.h"
#include "system/atom_style.h"

#include <inttypes.h>

typedef struct {
    Script *script;
    System *system;
    const Comm *comm;
    Picked picked;
    int64_t count; /* of this rank's settings for the keyword at hand */
} Setting;

typedef enum { X, Y, Z, VX, VY, VZ, CHARGE, TYPE, MOLECULE, IMAGE_X, IMAGE_Y, IMAGE_Z } Property;

static bool check_whole(const char *what, double value, double low, double high) {
    return (value == floor(value) && value >= low && value <= high) ||
           FAIL("%s %g is not a whole number from %.0f to %.0f", what, value, low, high);
}

static bool check_value(System *system, Property property, double value) {
    const Box *box = system_box(system, HOST);
    if (property == TYPE)
        return check_whole("atom type", value, 1, system->atoms.type_count);
    if (property == MOLECULE)
        return check_whole("molecule id", value, 0, LARGEST_EXACT_INTEGER);
    if (property < IMAGE_X)
        return true;
    int axis = (int)property - IMAGE_X;
    if (value != 0 && !box_is_periodic(box, axis))
        return FAIL("the image flag must be 0 along %c, which is not periodic", "xyz"[axis]);
    return check_whole("image flag", value, -FARTHEST_IMAGE, FARTHEST_IMAGE);
}

static bool check_values(const Setting *setting, Property property, AtomValues values) {
    if (!values.each)
        return check_value(setting->system, property, values.common);
    for (int p = 0; p < setting->picked.count; p++)
        TRY(check_value(setting->system, property, values.each[setting->picked.index[p]]));
    return true;
}

static void store(Atoms *atoms, Picked picked, Property property, AtomValues values) {
    Array *array = property <= Z          ? &atoms->position
                   : property <= VZ       ? &atoms->velocity
                   : property == CHARGE   ? &atoms->charge
                   : property == TYPE     ? &atoms->type
                   : property == MOLECULE ? &atoms->molecule
                                          : &atoms->image;
    void *items = array_modify(array, HOST);
    for (int p = 0; p < picked.count; p++) {
        int i = picked.index[p];
        double value = atom_value(values, i);
        if (property <= VZ)
            ((vec3 *)items)[i].at[property % 3] = value;
        else if (property == CHARGE)
            ((double *)items)[i] = value;
        else if (property == TYPE)
            ((int *)items)[i] = (int)value;
        else if (property == MOLECULE)
            ((int64_t *)items)[i] = (int64_t)value;
        else
            ((ivec3 *)items)[i].at[property - IMAGE_X] = (int)value;
    }
}

static bool read_values(Setting *setting, Words *words, Property property, AtomValues *values) {
    int type = 0;
    if (property != TYPE || text_is_variable(words_peek(words)))
        return script_read_atom_values(setting->script, words, "value", GROUP_ALL, values);
    TRY(words_type(words, setting->system, ATOM_TYPES, &type));
    values->common = type;
    return true;
}

/* As in LAMMPS, a variable that gives a whole number is cut towards 0. */
static void truncate_values(AtomValues *values, int count) {
    values->common = trunc(values->common);
    for (int i = 0; values->each && i < count; i++)
        values->each[i] = trunc(values->each[i]);
}

static bool check_has(const Atoms *atoms, Property property) {
    if (property == CHARGE && !atoms->has_charge)
        return FAIL("these atoms have no charge; begin the script with 'atom_style charge' or "
                    "'atom_style full'");
    return property != MOLECULE || atom_style_check_molecules(atoms);
}

static bool set_property(Setting *setting, Words *words, int property) {
    Atoms *atoms = &setting->system->atoms;
    TRY(check_has(atoms, property));
    AtomValues values = {0};
    bool is_variable = text_is_variable(words_peek(words));
    bool ok = read_values(setting, words, property, &values);
    if (ok && is_variable && property >= TYPE)
        truncate_values(&values, atoms->count);
    ok = ok && comm_agree(setting->comm, check_values(setting, property, values));
    if (ok)
        store(atoms, setting->picked, property, values);
    free(values.each);
    return ok;
}

static bool read_column(Words *columns, Property *property) {
    static const char *const names[] = {"x",    "y",   "z",  "vx", "vy", "vz", "q",
                                        "type", "mol", "ix", "iy", "iz", NULL};
    return words_choice(columns, "column to set", names, (int *)property);
}

static bool check_columns(System *system, Words columns, const double *values, const size_t *rows) {
    for (Property property = X; words_left(&columns) > 0; values++) {
        TRY(read_column(&columns, &property) && check_has(&system->atoms, property));
        for (int i = 0; i < system->atoms.count; i++) {
            if (!isfinite(values[rows[i]]))
                return FAIL("column '%s' holds %g", columns.word[columns.next - 1],
                            values[rows[i]]);
            TRY(check_value(system, property, values[rows[i]]));
        }
    }
    return true;
}

bool script_set_columns(Script *script, Words columns, const double *values, const size_t *rows) {
    Simulation *simulation = &script->simulation;
    Atoms *atoms = &simulation->system.atoms;
    TRY(comm_agree(simulation->comm, check_columns(&simulation->system, columns, values, rows)));
    Picked all = {.index = memory_zeroed((size_t)atoms->count, sizeof(int)), .count = atoms->count};
    AtomValues column = {.each = memory_zeroed((size_t)atoms->count, sizeof(double))};
    for (Property property = X; words_left(&columns) > 0; values++) {
        read_column(&columns, &property);
        for (int i = 0; i < atoms->count; i++) {
            all.index[i] = i;
            column.each[i] = values[rows[i]];
        }
        store(atoms, all, property, column);
        if (property < VX || property > VZ)
            simulation->tally_level = TALLY_FORCES; /* the energies are no longer these atoms' */
    }
    simulation->is_as_run_ended = false;
    free(column.each);
    free(all.index);
    return true;
}

static bool set_image(Setting *setting, Words *words, int first) {
    for (int axis = 0; axis < 3; axis++)
        TRY(words_accept(words, "NULL") || set_property(setting, words, first + axis));
    return true;
}

typedef enum { FRACTION, RATIO, SUBSET } Share;

/* By chance, from a stream that the position seeds. */
static void keep_fraction(Picked *picked, Atoms *atoms, double fraction, int seed) {
    const vec3 *position = array_read(&atoms->position, HOST);
    int kept = 0;
    for (int p = 0; p < picked->count; p++) {
        ParkMiller random = park_miller_at(seed, position[picked->index[p]]);
        if (park_miller_uniform(&random) <= fraction)
            picked->index[kept++] = picked->index[p];
    }
    picked->count = kept;
}

static bool set_some_types(Setting *setting, Words *words, int share) {
    Atoms *atoms = &setting->system->atoms;
    int type = 0, seed = 0;
    double fraction = 0;
    int64_t count = 0, eligible = comm_sum_int64(setting->comm, setting->picked.count);
    TRY(words_type(words, setting->system, ATOM_TYPES, &type));
    TRY(share == SUBSET ? words_int64(words, "the size of the subset", 0, eligible, &count)
                        : script_read_fraction(words, &fraction));
    TRY(words_int(words, "seed", 1, LARGEST_SEED, &seed));
    Picked some = {memory_resize(NULL, (size_t)setting->picked.count, sizeof(int)), 0};
    for (; some.count < setting->picked.count; some.count++)
        some.index[some.count] = setting->picked.index[some.count];
    if (share == FRACTION)
        keep_fraction(&some, atoms, fraction, seed);
    else
        picked_draw(&some, atoms, setting->comm,
                    share == SUBSET ? count : (int64_t)(fraction * (double)eligible), seed);
    store(atoms, some, TYPE, (AtomValues){.common = type});
    setting->count = some.count;
    free(some.index);
    return true;
}

static bool set_term_types(Setting *setting, Words *words, int kind) {
    int type = 0;
    TRY(words_type(words, setting->system, kind, &type));
    script_forget_atom_tallies(setting->script);
    return picked_retype_terms(setting->picked, setting->system, setting->comm, kind, type,
                               &setting->count);
}

static bool set_keyword(Setting *setting, Words *words) {
    static const struct {
        const char *name;
        bool (*set)(Setting *setting, Words *words, int which);
        int which;
    } keywords[] = {{"type", set_property, TYPE},
                    {"mol", set_property, MOLECULE},
                    {"charge", set_property, CHARGE},
                    {"x", set_property, X},
                    {"y", set_property, Y},
                    {"z", set_property, Z},
                    {"vx", set_property, VX},
                    {"vy", set_property, VY},
                    {"vz", set_property, VZ},
                    {"image", set_image, IMAGE_X},
                    {"type/fraction", set_some_types, FRACTION},
                    {"type/ratio", set_some_types, RATIO},
                    {"type/subset", set_some_types, SUBSET},
                    {"bond", set_term_types, BONDS},
                    {"angle", set_term_types, ANGLES},
                    {"dihedral", set_term_types, DIHEDRALS},
                    {"improper", set_term_types, IMPROPERS}};
    int index = 0;
    TRY(WORDS_ROW(words, "set keyword", keywords, &index));
    setting->count = setting->picked.count;
    TRY(keywords[index].set(setting, words, keywords[index].which));
    log_printf(setting->script->simulation.log, "  %" PRId64 " settings made for %s\n",
               comm_sum_int64(setting->comm, setting->count), keywords[index].name);
    return true;
}

static bool read_selection(Script *script, Words *words, Selection *selection, Sequence *range) {
    static const char *const styles[] = {
        [BY_TYPE] = "type",   [BY_ID] = "atom",       [BY_MOLECULE] = "mol",
        [BY_GROUP] = "group", [BY_REGION] = "region", NULL};
    int by = 0;
    TRY(words_choice(words, "set style", styles, &by));
    *range = (Sequence){.stride = 1};
    *selection = (Selection){.by = by, .sequences = range, .sequence_count = 1};
    switch (by) {
    case BY_TYPE:
        return script_read_types(&script->simulation.system, words, range);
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

bool command_set(Script *script, Words *words) {
    Simulation *simulation = &script->simulation;
    Selection selection;
    Sequence range;
    TRY(read_selection(script, words, &selection, &range));
    log_printf(simulation->log, "Setting atom values ...\n");
    Setting setting = {script, &simulation->system, simulation->comm,
                       .picked = selection_pick(&simulation->system, &selection)};
    bool ok = set_keyword(&setting, words);
    while (ok && words_left(words) > 0)
        ok = set_keyword(&setting, words);
    free(setting.picked.index);
    return ok;
}

/* The names in a formula: thermo keywords, atoms' properties, and references with their indices. */
#include "base/memory.h"
#include "measure/keywords.h"
#include "measure/reference.h"
#include "script/variables/functions.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { LONGEST_NAME = 200, MOST_INDICES = 2, LONGEST_INDEX = 24 };
#define LARGEST_INDEX 0x1p62

/* A name whose indices have been worked out. */
typedef struct {
    char stem[LONGEST_NAME + 1];
    int64_t index[MOST_INDICES];
    int index_count;
    char text[LONGEST_NAME + MOST_INDICES * LONGEST_INDEX]; /* see spell() */
} Name;

/* A variable's value is rounded towards 0. */
static bool evaluate_index(Script *script, const char *text, int64_t *index) {
    double value = 0;
    if (text_is_variable(text)) {
        TRY(script_evaluate_variable(script, text + 2, &value));
        *index = (int64_t)fmax(fmin(value, LARGEST_INDEX), -LARGEST_INDEX);
    } else if (!text_to_int64(text, index)) {
        return FAIL("the index '%s' is neither a whole number nor v_name", text);
    }
    return *index >= 1 || FAIL("the index '%s' is %" PRId64 "; indices count from 1", text, *index);
}

static bool read_name(Script *script, const char *text, Name *name) {
    *name = (Name){0};
    if (strlen(text) > LONGEST_NAME)
        return FAIL("'%.40s...' is longer than %d characters", text, LONGEST_NAME);
    snprintf(name->stem, sizeof name->stem, "%s", text);
    for (char *at = name->stem + strcspn(name->stem, "["); *at;) {
        char *close = strchr(at, ']');
        if (*at != '[' || !close || name->index_count == MOST_INDICES)
            return FAIL("'%s' must end with at most %d indices in brackets", text, MOST_INDICES);
        *at = *close = '\0';
        TRY(evaluate_index(script, at + 1, &name->index[name->index_count++]));
        at = close + 1;
    }
    return true;
}

/* The stem with the indices from `first` on. */
static const char *spell(Name *name, int first) {
    int length = snprintf(name->text, sizeof name->text, "%s", name->stem);
    for (int k = first; k < name->index_count; k++)
        length += snprintf(name->text + length, LONGEST_INDEX, "[%" PRId64 "]", name->index[k]);
    return name->text;
}

/* The value for the atom whose id is the first index; 0 if that atom has gone. */
static bool pick_atom(Evaluation *evaluation, Name *name, double *value) {
    Simulation *simulation = &evaluation->script->simulation;
    Atoms *atoms = &simulation->system.atoms;
    Side side = simulation->placement.atoms;
    AtomProperty property;
    TRY(reference_per_atom(&evaluation->script->gauge, spell(name, 1), GROUP_ALL,
                           evaluation_borrow(evaluation, 0), &property));
    PickAtomArgs arguments = {atom_property_reader(&property, &simulation->system, 0, side),
                              array_read(&atoms->id, side), name->index[0]};
    double picked[PICKED_SIZE];
    pick_atom_value_launch(side, atoms->count, &arguments, kernel_mailbox(side));
    kernel_collect(side, picked, PICKED_SIZE);
    comm_max(simulation->comm, picked, PICKED_SIZE);
    *value = picked[PICKED_FOUND] > 0 ? picked[PICKED_VALUE] : 0;
    return (double)name->index[0] <= picked[PICKED_LARGEST_ID] ||
           FAIL("%s asks for an atom beyond the largest ID, %.0f", spell(name, 0),
                fmax(picked[PICKED_LARGEST_ID], 0));
}

static bool load_per_atom(Evaluation *evaluation, const char *name, Operand *value) {
    AtomProperty property;
    TRY(reference_per_atom(&evaluation->script->gauge, name, GROUP_ALL, NULL, &property));
    return evaluation_load(evaluation, property, value);
}

static bool load_vector(Evaluation *evaluation, const char *name, Operand *value) {
    double *items = NULL;
    int count = 0;
    TRY(reference_vector(&evaluation->script->gauge, name, &items, &count));
    bool ok = evaluation_load_vector(evaluation, name, items, count, value);
    free(items);
    return ok;
}

/* c_ID and f_ID stand for what has the formula's shape, or else for a single number. */
static bool evaluate_result(Evaluation *evaluation, const char *name, Operand *value) {
    Gauge *gauge = &evaluation->script->gauge;
    Shape shape = evaluation->shape;
    if (shape != SHAPE_SCALAR && reference_check(gauge, name, shape))
        return (shape == SHAPE_VECTOR ? load_vector : load_per_atom)(evaluation, name, value);
    if (reference_check(gauge, name, SHAPE_SCALAR))
        return reference_scalar(gauge, name, &value->number);
    if (reference_check(gauge, name, SHAPE_PER_ATOM))
        return evaluation_check_shape(evaluation, SHAPE_PER_ATOM, name) ||
               FAIL("%s; %c%.*s[ID] is one atom's", error_message(), toupper(name[0]),
                    (int)strcspn(name + 1, "["), name + 1);
    return reference_check(gauge, name, shape);
}

static bool evaluate_variable(Evaluation *evaluation, Name *name, Operand *value) {
    Variable *variable = NULL;
    TRY(variable_find(evaluation->script->variables, name->stem + 2, &variable));
    if (name->index_count == 0)
        return evaluation_use_variable(evaluation, variable, value);
    if (variable_shape(variable) == SHAPE_PER_ATOM)
        return pick_atom(evaluation, name, &value->number);
    return reference_scalar(&evaluation->script->gauge, spell(name, 0), &value->number);
}

static bool is_atom_vector(const char *name) {
    static const char *const names[] = {"id", "mass", "type", "mol", "q",  "x",  "y",
                                        "z",  "vx",   "vy",   "vz",  "fx", "fy", "fz"};
    for (int k = 0; k < COUNT_OF(names); k++)
        if (strcmp(name, names[k]) == 0)
            return true;
    return false;
}

static bool evaluate_atom_vector(Evaluation *evaluation, Name *name, Operand *value) {
    TRY(term_check_box(evaluation->script, name->stem));
    if (name->index_count > 0)
        return pick_atom(evaluation, name, &value->number);
    if (!evaluation_check_shape(evaluation, SHAPE_PER_ATOM, name->stem))
        return FAIL("%s, such as %s[ID]", error_message(), name->stem);
    return load_per_atom(evaluation, name->stem, value);
}

/* C_ID and F_ID, which take an atom's ID as their index. */
static bool is_atom_reference(const char *name) {
    return strchr("CF", name[0]) && name[1] == '_';
}

static bool fail_unknown(Script *script, const char *name) {
    if (variable_named(script->variables, name))
        return FAIL("unknown name '%s'; for the variable, write v_%s", name, name);
    return FAIL("unknown name '%s'; a formula has constants, thermo keywords, atoms' properties, "
                "v_name, c_ID and f_ID",
                name);
}

bool term_evaluate(Evaluation *evaluation, const FormulaTerm *term, Operand *value) {
    if (term->is_call)
        return function_call(evaluation, term, value);
    Script *script = evaluation->script;
    Name name;
    TRY(read_name(script, term->name, &name));
    if (reference_is(name.stem))
        return name.stem[0] == 'v' ? evaluate_variable(evaluation, &name, value)
                                   : evaluate_result(evaluation, spell(&name, 0), value);
    if (is_atom_reference(name.stem)) {
        if (name.index_count == 0)
            return FAIL("%s needs an atom's ID, as in %s[1]", name.stem, name.stem);
        name.stem[0] = (char)tolower(name.stem[0]);
        return pick_atom(evaluation, &name, &value->number);
    }
    if (is_atom_vector(name.stem))
        return evaluate_atom_vector(evaluation, &name, value);
    const Keyword *keyword = keyword_find(term->name);
    return keyword ? keyword_value(keyword, &script->gauge, &value->number)
                   : fail_unknown(script, term->name);
}

static bool check_defined(Script *script, const char *reference) {
    const char *id = reference + 2;
    if (reference[0] == 'v')
        return variable_find(script->variables, id, &(Variable *){NULL});
    return tolower(reference[0]) == 'c'
               ? compute_find(&script->gauge, id, &(Compute *){NULL})
               : fix_list_find(script->simulation.fixes, id, &(Fix *){NULL});
}

bool term_check_name(Script *script, const FormulaTerm *term, bool is_used_at_once) {
    if (term->is_call)
        return function_check_name(term);
    char *stem = memory_printf("%.*s", (int)strcspn(term->name, "["), term->name);
    bool ok =
        reference_is(stem) || is_atom_reference(stem)
            ? !is_used_at_once || check_defined(script, stem)
            : is_atom_vector(stem) || keyword_find(term->name) || fail_unknown(script, term->name);
    free(stem);
    return ok;
}

bool term_vector(Script *script, const char *text, double **items, int *count) {
    Name name;
    TRY(read_name(script, text, &name));
    return reference_vector(&script->gauge, spell(&name, 0), items, count);
}

bool term_load_atomfile(Evaluation *evaluation, ValueFile *file, Operand *value) {
    Simulation *simulation = &evaluation->script->simulation;
    Atoms *atoms = &simulation->system.atoms;
    Side side = simulation->placement.atoms;
    Array *values = evaluation_borrow(evaluation, atoms->count);
    look_up_atom_value_launch(side, atoms->count,
                              &(LookUpAtomArgs){.table = array_read(&file->by_atom, side),
                                                .table_size = (int64_t)file->by_atom.count,
                                                .id = array_read(&atoms->id, side),
                                                .values = array_overwrite(values, side)});
    return evaluation_load(evaluation, atom_property_of_array("atomfile", values, 0), value);
}

bool term_check_box(const Script *script, const char *what) {
    return script->simulation.system.has_box ||
           FAIL("'%s' needs a box; use it after create_box or read_data", what);
}

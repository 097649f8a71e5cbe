#include "script/editing.h"

#include "base/memory.h"

#include <inttypes.h>
#include <string.h>

static bool check_finite(Atoms *atoms, const char *name, const double *values) {
    for (int i = 0; i < atoms->count; i++)
        if (!isfinite(values[i]))
            return FAIL("variable '%s' is not finite for atom %" PRId64, name,
                        ((const int64_t *)array_read(&atoms->id, HOST))[i]);
    return true;
}

/* The caller frees *values, even after a failure. */
static bool evaluate_per_atom(Script *script, const char *name, GroupMask group, double **values) {
    Atoms *atoms = &script->simulation.system.atoms;
    VariableSource variables = script_variables(script);
    Array array = ARRAY_OF(double, "variable");
    *values = memory_zeroed((size_t)atoms->count + 1, sizeof(double));
    bool ok = variables.per_atom(variables.context, name, group, &array);
    if (ok && atoms->count > 0)
        memcpy(*values, array_read(&array, HOST), (size_t)atoms->count * sizeof(double));
    array_release(&array);
    return ok && comm_agree(script->simulation.comm, check_finite(atoms, name, *values));
}

bool script_read_atom_values(Script *script, Words *words, const char *what, GroupMask group,
                             AtomValues *values) {
    VariableSource variables = script_variables(script);
    const char *word = words_peek(words);
    Shape shape = SHAPE_SCALAR;
    *values = (AtomValues){0};
    if (text_is_variable(word))
        TRY(variables.shape(variables.context, word + 2, &shape));
    if (shape != SHAPE_PER_ATOM)
        return script_read_value(script, words, what, &values->common) &&
               (isfinite(values->common) || FAIL("'%s' is not finite", word));
    words->next++;
    return evaluate_per_atom(script, word + 2, group, &values->each);
}

bool script_pick_by_variable(Script *script, Words *words, Picked *picked) {
    VariableSource variables = script_variables(script);
    const char *name = NULL;
    Shape shape = SHAPE_SCALAR;
    TRY(words_text(words, "variable name", &name));
    TRY(variables.shape(variables.context, name, &shape));
    if (shape != SHAPE_PER_ATOM)
        return FAIL("variable '%s' must be atom-style", name);
    Selection selection = {.by = BY_VALUE};
    double *values = NULL;
    bool ok = evaluate_per_atom(script, name, GROUP_ALL, &values);
    selection.values = values;
    if (ok)
        *picked = selection_pick(&script->simulation.system, &selection);
    free(values);
    return ok;
}

bool script_read_types(const System *system, Words *words, Sequence *types) {
    int first = 0, last = 0;
    TRY(words_type_range(words, system, ATOM_TYPES, &first, &last));
    *types = (Sequence){first, last, 1};
    return true;
}

bool script_read_fraction(Words *words, double *fraction) {
    TRY(words_non_negative(words, "the fraction", fraction));
    return *fraction <= 1 || FAIL("the fraction must be at most 1, not %g", *fraction);
}

bool script_read_length_unit(Script *script, Words *words, vec3 *unit) {
    int units = LATTICE_UNITS;
    while (words_accept(words, "units"))
        TRY(words_choice(words, "units", length_unit_names, &units));
    *unit = units == BOX_UNITS ? vec3_of(1, 1, 1) : script->lattice.spacing;
    return words_end(words);
}

/* One letter for both faces, or one for each. */
static bool read_faces(Words *words, Boundary faces[2]) {
    static const char letters[] = "pfsm"; /* in the order of Boundary */
    const char *text = NULL;
    TRY(words_text(words, "boundary style", &text));
    size_t length = strlen(text);
    if (length < 1 || length > 2 || strspn(text, letters) != length)
        return FAIL("a boundary must be one or two of the letters p, f, s and m, not '%s'", text);
    faces[0] = (Boundary)(strchr(letters, text[0]) - letters);
    faces[1] = (Boundary)(strchr(letters, text[length - 1]) - letters);
    return (faces[0] == BOUNDARY_PERIODIC) == (faces[1] == BOUNDARY_PERIODIC) ||
           FAIL("boundary '%s' is periodic on one face only", text);
}

bool script_read_boundaries(Words *words, Box *box) {
    for (int axis = 0; axis < 3; axis++)
        TRY(read_faces(words, box->boundary[axis]));
    return true;
}

void script_forget_atom_tallies(Script *script) {
    script->simulation.tallied_per_atom = false;
}

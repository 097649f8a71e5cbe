/* The values of variables: single numbers, vectors and per-atom values. */
#include "base/memory.h"
#include "script/variables/evaluation.h"

#include <string.h>

/* Variables that each use the next one twice would take for ever. */
enum { MOST_VISITS = 1000000 };

/* Only the innermost variable is named. */
static bool fail_in(Variables *variables, const Variable *variable) {
    if (!variables->error_located)
        error_locate("in variable '%s'", variable->name);
    variables->error_located = true;
    return false;
}

static bool enter(Variables *variables, Variable *variable) {
    if (variable->being_evaluated)
        return FAIL("variable '%s' depends on itself: the definitions are circular",
                    variable->name);
    if (variables->depth >= DEEPEST_VARIABLE)
        return FAIL("variables refer to each other more than %d deep", DEEPEST_VARIABLE);
    if (++variables->visits > MOST_VISITS)
        return FAIL("one formula uses variables more than %d times", MOST_VISITS);
    variable->being_evaluated = true;
    return true;
}

static bool evaluate_formula_of(Evaluation *evaluation, Variable *variable, Operand *value) {
    Variables *variables = evaluation->script->variables;
    TRY(enter(variables, variable));
    int outer_origin = evaluation->program.origin;
    evaluation->program.origin = variable->serial;
    bool ok =
        variable_compile(variable) && evaluation_of_formula(evaluation, variable->formula, value);
    evaluation->program.origin = outer_origin;
    variable->being_evaluated = false;
    return ok || fail_in(variables, variable);
}

static bool evaluate_equal(Script *script, Variable *variable) {
    Evaluation evaluation = evaluation_begin(script, SHAPE_SCALAR);
    uint64_t epoch = script->variables->epoch + script->variables->random.draws;
    if (variable->value_epoch == epoch)
        return true;
    Operand value = {0};
    bool ok = evaluate_formula_of(&evaluation, variable, &value);
    variable->value = value.number;
    variable->value_epoch = ok ? epoch : 0;
    return evaluation_end(&evaluation, ok);
}

static bool evaluate_vector(Evaluation *evaluation, Variable *variable, double **items) {
    Operand value = {0};
    TRY(variable->items ? evaluation_load_vector(evaluation, variable->name, variable->items,
                                                 variable->item_count, &value)
                        : evaluate_formula_of(evaluation, variable, &value));
    if (evaluation->input_count == 0)
        return FAIL("the formula of the vector-style variable '%s' holds no vector",
                    variable->name);
    return evaluation_run_over_items(evaluation, items);
}

static bool find_with_shape(Script *script, const char *name, Shape shape, Variable **variable) {
    TRY(variable_find(script->variables, name, variable));
    Shape actual = variable_shape(*variable);
    return actual == shape || (actual == SHAPE_SCALAR && shape == SHAPE_PER_ATOM) ||
           FAIL("variable '%s' is of style %s, but %s is needed here", name,
                (*variable)->style_name, shape_nouns[shape]);
}

static bool vector_by_name(void *script, const char *name, double **items, int *count) {
    Variable *variable = NULL;
    TRY(find_with_shape(script, name, SHAPE_VECTOR, &variable));
    Evaluation evaluation = evaluation_begin(script, SHAPE_VECTOR);
    bool ok = evaluate_vector(&evaluation, variable, items);
    *count = evaluation.vector_length;
    return evaluation_end(&evaluation, ok);
}

static bool per_atom_by_name(void *context, const char *name, GroupMask group, Array *values) {
    Script *script = context;
    Variable *variable = NULL;
    TRY(find_with_shape(script, name, SHAPE_PER_ATOM, &variable));
    Evaluation evaluation = evaluation_begin(script, SHAPE_PER_ATOM);
    evaluation.program.origin = variable->serial;
    Operand value = {0};
    bool ok = evaluation_use_variable(&evaluation, variable, &value) &&
              evaluation_run_over_atoms(&evaluation, value, group, values);
    return evaluation_end(&evaluation, ok);
}

/* As in LAMMPS, a formula sees only the digits that an equal-style variable prints. So v_a == 0.3
 * holds if a is 0.1 + 0.2, and floor(v_a) is not thrown off by the last bit. */
static bool use_number(Script *script, const Variable *variable, double *value) {
    TRY(script_evaluate_variable(script, variable->name, value));
    if (variable->style == STYLE_EQUAL) {
        char digits[LONGEST_VALUE];
        snprintf(digits, sizeof digits, "%.*g", VARIABLE_DIGITS, *value);
        *value = strtod(digits, NULL);
    }
    return true;
}

bool evaluation_use_variable(Evaluation *evaluation, Variable *variable, Operand *value) {
    Shape shape = variable_shape(variable);
    if (shape == SHAPE_SCALAR)
        return use_number(evaluation->script, variable, &value->number);
    if (!evaluation_check_shape(evaluation, shape, variable->name))
        return FAIL("%s, such as v_%s[1]", error_message(), variable->name);
    if (shape == SHAPE_PER_ATOM)
        return variable->file ? term_load_atomfile(evaluation, variable->file, value)
                              : evaluate_formula_of(evaluation, variable, value);
    double *items = NULL;
    int count = 0;
    TRY(vector_by_name(evaluation->script, variable->name, &items, &count));
    bool ok = evaluation_load_vector(evaluation, variable->name, items, count, value);
    free(items);
    return ok;
}

bool script_evaluate_variable(Script *script, const char *name, double *value) {
    Variable *variable = NULL;
    TRY(find_with_shape(script, name, SHAPE_SCALAR, &variable));
    if (variable->style >= STYLE_INTERNAL) {
        TRY(variable->style != STYLE_EQUAL || evaluate_equal(script, variable));
        *value = variable->value;
        return true;
    }
    char *text = NULL;
    TRY(variables_text(script, name, &text));
    bool ok = text_to_number(text + strspn(text, " "), value) ||
              FAIL("variable '%s' is '%.80s', which is not a number", name, text);
    free(text);
    return ok;
}

bool variables_evaluate_formula(Script *script, const char *text, double *value) {
    Evaluation evaluation = evaluation_begin(script, SHAPE_SCALAR);
    Formula *formula = NULL;
    Operand result = {0};
    bool ok =
        formula_compile(text, &formula) && evaluation_of_formula(&evaluation, formula, &result);
    formula_free(formula);
    *value = result.number;
    return evaluation_end(&evaluation, ok) || FAIL_AT("in $(%.60s)", text);
}

bool variables_check_formula(Script *script, const char *text, bool is_used_at_once) {
    Formula *formula = NULL;
    bool ok = formula_compile(text, &formula);
    const FormulaTerm *term = NULL;
    for (int place = 0; ok && (term = formula_next_term(formula, &place));)
        ok = term_check_name(script, term, is_used_at_once);
    formula_free(formula);
    return ok;
}

static bool evaluate_by_name(void *script, const char *name, double *value) {
    return script_evaluate_variable(script, name, value);
}

static bool shape_by_name(void *script, const char *name, Shape *shape) {
    Variable *variable = NULL;
    TRY(variable_find(((Script *)script)->variables, name, &variable));
    *shape = variable_shape(variable);
    return true;
}

static Demand demand_by_name(void *script, const char *name) {
    return variables_demand(script, name);
}

VariableSource script_variables(Script *script) {
    return (VariableSource){.evaluate = evaluate_by_name,
                            .context = script,
                            .shape = shape_by_name,
                            .vector = vector_by_name,
                            .per_atom = per_atom_by_name,
                            .demand = demand_by_name};
}

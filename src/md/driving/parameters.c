#include "md/driving/parameters.h"

#include "base/memory.h"

#include <stdio.h>

bool parameter_read(Words *words, const char *what, unsigned forms, Parameter *parameter) {
    if ((forms & MAY_BE_NULL) && words_accept(words, "NULL"))
        return true;
    parameter->is_set = true;
    bool is_variable = text_is_variable(words_peek(words));
    if (!is_variable && !(forms & MUST_BE_VARIABLE))
        return words_number(words, what, &parameter->value);

    const char *word = NULL;
    TRY(words_text(words, what, &word));
    if (!is_variable)
        return FAIL("%s must be a variable, as in v_name, and not '%s'", what, word);
    free(parameter->variable);
    parameter->variable = memory_text(word + 2);
    parameter->may_be_per_atom = forms & MAY_BE_PER_ATOM;
    parameter->per_atom = ARRAY_OF(double, "fix parameter");
    return true;
}

bool parameter_read_vector(Words *words, const char *prefix, unsigned forms, Parameter *first) {
    for (int axis = 0; axis < 3; axis++) {
        char what[32];
        snprintf(what, sizeof what, "%s%c", prefix, "xyz"[axis]);
        TRY(parameter_read(words, what, forms, &first[axis]));
    }
    return true;
}

bool read_vector(Words *words, const char *what, vec3 *vector) {
    for (int axis = 0; axis < 3; axis++)
        TRY(words_number(words, what, &vector->at[axis]));
    return true;
}

bool read_direction(Words *words, const char *what, vec3 *direction) {
    TRY(read_vector(words, what, direction));
    double length = vec3_norm(*direction);
    if (length == 0 || !isfinite(length))
        return FAIL("%s must have a finite length above 0", what);
    *direction = vec3_scale(1 / length, *direction);
    return true;
}

bool read_optional(Words *words, const char *what, double *number, int *is_given) {
    *number = 0;
    *is_given = !words_accept(words, "NULL");
    return !*is_given || words_number(words, what, number);
}

static bool evaluate(Parameter *parameter, const VariableSource *source, GroupMask group) {
    const char *name = parameter->variable;
    Shape shape = SHAPE_SCALAR;
    TRY(source->shape(source->context, name, &shape));
    parameter->is_per_atom = shape == SHAPE_PER_ATOM;
    if (shape == SHAPE_SCALAR)
        return source->evaluate(source->context, name, &parameter->value);
    if (parameter->is_per_atom && parameter->may_be_per_atom)
        return source->per_atom(source->context, name, group, &parameter->per_atom);
    return FAIL("the variable '%s' must be of the style equal%s here", name,
                parameter->may_be_per_atom ? " or atom" : "");
}

bool parameters_update(Parameters *parameters, const Scope *scope, GroupMask group) {
    for (int p = 0; p < MOST_PARAMETERS; p++)
        if (parameters->at[p].variable)
            TRY(evaluate(&parameters->at[p], &scope->variables, group));
    return true;
}

Demand parameters_demand(const Parameters *parameters, const Scope *scope) {
    const VariableSource *source = &scope->variables;
    Demand demand = {0};
    for (int p = 0; p < MOST_PARAMETERS; p++)
        if (parameters->at[p].variable)
            demand =
                demand_join(demand, source->demand(source->context, parameters->at[p].variable));
    return demand;
}

void parameters_release(Parameters *parameters) {
    for (int p = 0; p < MOST_PARAMETERS; p++) {
        free(parameters->at[p].variable);
        array_release(&parameters->at[p].per_atom);
    }
}

Given parameter_given(Parameter *parameter, Side side) {
    return (Given){.per_atom =
                       parameter->is_per_atom ? array_read(&parameter->per_atom, side) : NULL,
                   .value = parameter->value,
                   .is_set = parameter->is_set};
}

GivenVector parameter_given_vector(Parameter *first, Side side) {
    return (GivenVector){{parameter_given(&first[0], side), parameter_given(&first[1], side),
                          parameter_given(&first[2], side)}};
}

#include "script/variables/store.h"

#include "base/memory.h"

#include <string.h>

Variables *variables_new(void) {
    Variables *variables = NEW(Variables);
    variables->time_origin = wall_seconds();
    program_runner_init(&variables->runner);
    return variables;
}

void variables_free(Variables *variables) {
    while (variables->first)
        variable_remove(variables, variables->first->name);
    for (int k = 0; k < variables->scratch_count; k++) {
        array_release(variables->scratch[k]);
        free(variables->scratch[k]);
    }
    free(variables->scratch);
    program_runner_release(&variables->runner);
    free(variables);
}

void variables_clear(Variables *variables) {
    for (Variable *variable = variables->first, *next = NULL; variable; variable = next) {
        next = variable->next;
        if (variable->style == STYLE_ATOMFILE)
            variable_remove(variables, variable->name);
    }
}

/* The link that points to the variable, or the NULL at the end of the list. */
static Variable **link_to(Variables *variables, const char *name) {
    Variable **link = &variables->first;
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    return link;
}

Variable *variable_named(Variables *variables, const char *name) {
    return *link_to(variables, name);
}

bool variable_find(Variables *variables, const char *name, Variable **variable) {
    *variable = variable_named(variables, name);
    return *variable ||
           FAIL("variable '%s' is not defined; define it, or pass -var %s VALUE", name, name);
}

void variable_store(Variables *variables, Variable *variable) {
    Variable **link = link_to(variables, variable->name);
    variable->next = *link ? (*link)->next : NULL;
    variable->serial = *link ? (*link)->serial : ++variables->serials;
    variable_free(*link);
    *link = variable;
}

void variable_remove(Variables *variables, const char *name) {
    Variable **link = link_to(variables, name), *variable = *link;
    if (variable)
        *link = variable->next;
    variable_free(variable);
}

void variable_free(Variable *variable) {
    if (!variable)
        return;
    for (int i = 0; i < variable->text_count; i++)
        free(variable->texts[i]);
    free(variable->texts);
    value_file_close(variable->file);
    free(variable->items);
    formula_free(variable->formula);
    free(variable->name);
    free(variable);
}

Shape variable_shape(const Variable *variable) {
    if (variable->style == STYLE_ATOM || variable->style == STYLE_ATOMFILE)
        return SHAPE_PER_ATOM;
    return variable->style == STYLE_VECTOR ? SHAPE_VECTOR : SHAPE_SCALAR;
}

bool variable_compile(Variable *variable) {
    return variable->formula || formula_compile(variable->texts[0], &variable->formula);
}

bool variable_advance(Script *script, Variable *variable, bool *exhausted) {
    script->variables->epoch++;
    if (!variable->file)
        *exhausted = variable->place++ == variable->last;
    else if (!value_file_advance(variable->file, &script->simulation, exhausted))
        return FAIL_AT("in variable '%s'", variable->name);
    if (*exhausted)
        variable_remove(script->variables, variable->name);
    return true;
}

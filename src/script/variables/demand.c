/* What a formula asks of a step: a walk over all that it names, without evaluating any of it. */
#include "base/memory.h"
#include "measure/keywords.h"
#include "measure/reference.h"
#include "script/variables/evaluation.h"

#include <ctype.h>
#include <string.h>

/* Of a name without indices. */
static Demand demand_of_name(Script *script, char *name) {
    if (name[0] && name[1] == '_')
        name[0] = (char)tolower((unsigned char)name[0]);
    if (reference_is(name))
        return reference_demand(&script->gauge, name);
    const Keyword *keyword = keyword_find(name);
    return keyword ? keyword_demand(keyword) : (Demand){0};
}

/* Of a name, and of the variables that are its indices. */
static Demand demand_of_indexed(Script *script, const char *text) {
    Demand demand = {0};
    char *copy = memory_text(text);
    for (char *rest = copy; rest;)
        demand = demand_join(demand, demand_of_name(script, strsep(&rest, "[]")));
    free(copy);
    return demand;
}

/* A word is a reference, or the name of a region or of something that asks for nothing. */
static Demand demand_of_word(Script *script, const char *word) {
    if (reference_is(word))
        return demand_of_indexed(script, word);
    return region_demand(&script->regions, word, script_variables(script));
}

static Demand demand_of_formula(Script *script, const Formula *formula) {
    Demand demand = {0};
    int place = 0;
    for (const FormulaTerm *term = NULL; (term = formula_next_term(formula, &place));) {
        if (!term->is_call)
            demand = demand_join(demand, demand_of_indexed(script, term->name));
        for (int k = 0; k < term->word_count; k++)
            demand = demand_join(demand, demand_of_word(script, term->words[k]));
    }
    return demand;
}

/* A variable counts once in a walk, which also ends any cycle. */
Demand variables_demand(Script *script, const char *name) {
    Variables *variables = script->variables;
    Variable *variable = variable_named(variables, name);
    variables->demand_walk += variables->demand_depth == 0;
    Demand demand = {0};
    if (!variable || variable->demand_walk == variables->demand_walk ||
        variables->demand_depth > DEEPEST_VARIABLE)
        return demand;
    variable->demand_walk = variables->demand_walk;
    variables->demand_depth++;
    if (variable->style == STYLE_FORMAT)
        demand = variables_demand(script, variable->texts[0]);
    else if (variable->style >= STYLE_EQUAL && !variable->items && variable_compile(variable))
        demand = demand_of_formula(script, variable->formula);
    variables->demand_depth--;
    return demand;
}

Demand variables_formula_demand(Script *script, const char *text) {
    Formula *formula = NULL;
    Demand demand =
        formula_compile(text, &formula) ? demand_of_formula(script, formula) : (Demand){0};
    formula_free(formula);
    return demand;
}

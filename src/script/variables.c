#include "script/variables.h"

#include "base/formula.h"
#include "base/memory.h"
#include "base/text.h"
#include "measure/keywords.h"
#include "measure/reference.h"
#include "script/syntax.h"

#include <string.h>

typedef enum { STYLE_INDEX, STYLE_STRING, STYLE_EQUAL, STYLE_DELETE } Style;
static const char *const style_names[] = {"index", "string", "equal", "delete", NULL};

typedef struct Variable {
    char *name;
    Style style;
    char **texts; /* the values of an index variable; else one text or formula */
    int text_count;
    Formula *formula; /* compiled on first use, so it may name what is defined later */
    bool being_evaluated;
    /* Within one outermost evaluation, a variable is worked out once however often it is used. */
    double value;
    uint64_t value_evaluation;
    struct Variable *next;
} Variable;

struct Variables {
    Variable *first;
    int depth;
    uint64_t evaluation; /* counts the outermost ones */
    bool error_located;  /* whether the message names a variable already */
};

Variables *variables_new(void) {
    return NEW(Variables);
}

/* The link that points to the variable, or the NULL at the end of the list. */
static Variable **link_to(Variables *variables, const char *name) {
    Variable **link = &variables->first;
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    return link;
}

static void remove_at(Variable **link) {
    Variable *variable = *link;
    if (!variable)
        return;
    *link = variable->next;
    for (int i = 0; i < variable->text_count; i++)
        free(variable->texts[i]);
    free(variable->texts);
    formula_free(variable->formula);
    free(variable->name);
    free(variable);
}

void variables_free(Variables *variables) {
    while (variables->first)
        remove_at(&variables->first);
    free(variables);
}

/* Copies the texts. A variable of the same style is replaced. */
static bool store(Variables *variables, const char *name, Style style, char **texts, int count) {
    Variable **link = link_to(variables, name);
    if (*link && (*link)->style != style)
        return FAIL("variable '%s' is of style %s already; 'variable %s delete' removes it", name,
                    style_names[(*link)->style], name);
    remove_at(link);
    Variable *variable = NEW(Variable);
    *variable = (Variable){.name = memory_text(name),
                           .style = style,
                           .texts = memory_zeroed((size_t)count, sizeof(char *)),
                           .text_count = count,
                           .next = *link};
    for (int i = 0; i < count; i++)
        variable->texts[i] = memory_text(texts[i]);
    *link = variable;
    return true;
}

bool variables_define_index(Script *script, const char *name, Words *values) {
    char **texts = values->word + values->next;
    int count = words_left(values);
    values->next = values->count;
    if (count == 0)
        return FAIL("missing the value of variable '%s'", name);
    return *link_to(script->variables, name) ||
           store(script->variables, name, STYLE_INDEX, texts, count);
}

static bool define_string(Script *script, const char *name, Words *words) {
    const char *written = NULL;
    char *text = NULL;
    TRY(words_text(words, "the variable's text", &written));
    TRY(words_end(words));
    TRY(syntax_substitute(script, written, &text));
    bool ok = store(script->variables, name, STYLE_STRING, &text, 1);
    free(text);
    return ok;
}

/* A formula with spaces need not be quoted. */
static bool define_equal(Script *script, const char *name, Words *words) {
    const char *word = NULL;
    TRY(words_text(words, "the variable's formula", &word));
    Text formula = {0};
    text_append_all(&formula, word);
    while (words_left(words) > 0) {
        text_append_all(&formula, " ");
        text_append_all(&formula, words->word[words->next++]);
    }
    bool ok = store(script->variables, name, STYLE_EQUAL, &formula.chars, 1);
    free(formula.chars);
    return ok;
}

bool variables_define(Script *script, Words *words) {
    const char *name = NULL;
    int style = 0;
    TRY(script_read_id(words, "variable name", &name));
    TRY(words_choice(words, "variable style", style_names, &style));
    switch (style) {
    case STYLE_INDEX:
        return variables_define_index(script, name, words);
    case STYLE_STRING:
        return define_string(script, name, words);
    case STYLE_EQUAL:
        return define_equal(script, name, words);
    default:
        remove_at(link_to(script->variables, name));
        return true;
    }
}

static bool value_of_name(void *context, const char *name, double *value) {
    Script *script = context;
    if (reference_is(name))
        return reference_scalar(&script->gauge, name, value);
    if (keyword_find(name))
        return keyword_value(keyword_find(name), &script->gauge, value);
    if (*link_to(script->variables, name))
        return FAIL("unknown name '%s'; for the variable, write v_%s", name, name);
    return FAIL("unknown name '%s'; duomd has constants, thermo keywords, v_name and c_ID", name);
}

static bool evaluate(Script *script, const Formula *formula, double *value) {
    const Clock *clock = &script->simulation.clock;
    double elapsed = (double)(clock->step - (script->gauge.running ? clock->first_step : 0));
    double length = (double)(clock->last_step - clock->first_step);
    FormulaScope scope = {
        .value_of = value_of_name,
        .context = script,
        .clock = {.step = (double)clock->step,
                  .elapsed_time = elapsed * clock->timestep,
                  .progress = script->gauge.running && length > 0 ? elapsed / length : 0}};
    Variables *variables = script->variables;
    if (variables->depth == DEEPEST_VARIABLE)
        return FAIL("variables refer to each other more than %d deep", DEEPEST_VARIABLE);
    variables->evaluation += variables->depth++ == 0;
    bool ok = formula_evaluate(formula, &scope, value);
    variables->depth--;
    return ok;
}

static bool evaluate_equal(Script *script, Variable *variable) {
    Variables *variables = script->variables;
    if (variable->being_evaluated)
        return FAIL("variable '%s' depends on itself: the definitions are circular",
                    variable->name);
    if (variables->depth > 0 && variable->value_evaluation == variables->evaluation)
        return true;
    variable->being_evaluated = true;
    bool ok = (variable->formula || formula_compile(variable->texts[0], &variable->formula)) &&
              evaluate(script, variable->formula, &variable->value);
    variable->being_evaluated = false;
    variable->value_evaluation = variables->evaluation;
    if (!ok && !variables->error_located)
        error_locate("in variable '%s'", variable->name);
    variables->error_located = !ok && variables->depth > 0;
    return ok;
}

static bool find(Script *script, const char *name, Variable **variable) {
    *variable = *link_to(script->variables, name);
    return *variable ||
           FAIL("variable '%s' is not defined; define it, or pass -var %s VALUE", name, name);
}

bool script_evaluate_variable(Script *script, const char *name, double *value) {
    Variable *variable = NULL;
    TRY(find(script, name, &variable));
    if (variable->style != STYLE_EQUAL)
        return text_to_number(variable->texts[0], value) ||
               FAIL("variable '%s' is '%s', which is not a number", name, variable->texts[0]);
    TRY(evaluate_equal(script, variable));
    *value = variable->value;
    return true;
}

static bool evaluate_by_name(void *script, const char *name, double *value) {
    return script_evaluate_variable(script, name, value);
}

static bool shape_by_name(void *script, const char *name, Shape *shape) {
    Variable *variable = NULL;
    *shape = SHAPE_SCALAR;
    return find(script, name, &variable);
}

static Demand demand_by_name(void *script, const char *name) {
    (void)script;
    (void)name;
    return (Demand){.level = TALLY_ENERGY};
}

VariableSource script_variables(Script *script) {
    return (VariableSource){evaluate_by_name, script, .shape = shape_by_name,
                            .demand = demand_by_name};
}

bool variables_text(Script *script, const char *name, char **text) {
    Variable *variable = NULL;
    TRY(find(script, name, &variable));
    bool equal = variable->style == STYLE_EQUAL;
    TRY(!equal || evaluate_equal(script, variable));
    *text = equal ? memory_printf("%.15g", variable->value) : memory_text(variable->texts[0]);
    return true;
}

bool variables_evaluate_formula(Script *script, const char *text, double *value) {
    Formula *formula = NULL;
    bool ok = formula_compile(text, &formula) && evaluate(script, formula, value);
    formula_free(formula);
    script->variables->error_located = false;
    return ok || FAIL_AT("in $(%.60s)", text);
}

/* The commands `variable` and `next`. */
#include "script/variables.h"

#include "base/formula_condition.h"
#include "base/memory.h"
#include "base/text.h"
#include "script/syntax.h"
#include "script/variables/store.h"

#include <inttypes.h>
#include <string.h>

#define LARGEST_LOOP_NUMBER (INT64_C(1) << 53) /* that a formula can tell from the next */

/* Takes `text` over. */
static void keep_text(Variable *variable, char *text) {
    variable->texts = memory_resize(variable->texts, variable->text_count + 1U, sizeof(char *));
    variable->texts[variable->text_count++] = text;
}

static bool read_word(Variable *variable, Words *words, const char *what) {
    const char *word = NULL;
    TRY(words_text(words, what, &word));
    keep_text(variable, memory_text(word));
    return true;
}

static bool read_list(Script *script, Variable *variable, Words *words) {
    (void)script;
    if (words_left(words) == 0)
        return FAIL("missing the value of variable '%s'", variable->name);
    while (words_left(words) > 0)
        keep_text(variable, memory_text(words->word[words->next++]));
    variable->last = variable->text_count - 1;
    return true;
}

static bool read_world(Script *script, Variable *variable, Words *words) {
    TRY(read_list(script, variable, words));
    return variable->text_count == 1 ||
           FAIL("variable '%s' has %d values, one for each partition, but duomd runs one partition",
                variable->name, variable->text_count);
}

static bool read_loop(Script *script, Variable *variable, Words *words) {
    (void)script;
    variable->place = 1;
    if (variable->style == STYLE_LOOP && words_left(words) > 1 &&
        strcmp(words->word[words->next + 1], "pad") != 0)
        TRY(words_int64(words, "the loop's first number", -LARGEST_LOOP_NUMBER, LARGEST_LOOP_NUMBER,
                        &variable->place));
    TRY(words_int64(words, "the loop's last number", variable->place > 0 ? variable->place : 0,
                    LARGEST_LOOP_NUMBER, &variable->last));
    if (words_accept(words, "pad"))
        variable->width = snprintf(NULL, 0, "%" PRId64, variable->last);
    return true;
}

static bool read_file(Script *script, Variable *variable, Words *words) {
    bool per_atom = variable->style == STYLE_ATOMFILE;
    if (per_atom && !script->simulation.system.has_box)
        return FAIL("an atomfile variable needs atoms; put it after create_atoms or read_data");
    TRY(read_word(variable, words, "file name"));
    return value_file_open(variable->texts[0], per_atom, &script->simulation, &variable->file);
}

static bool read_string(Script *script, Variable *variable, Words *words) {
    const char *written = NULL;
    char *text = NULL;
    TRY(words_text(words, "the variable's text", &written));
    TRY(syntax_substitute(script, written, &text));
    keep_text(variable, text);
    return true;
}

static bool read_getenv(Script *script, Variable *variable, Words *words) {
    (void)script;
    return read_word(variable, words, "the name of an environment variable");
}

static bool read_format(Script *script, Variable *variable, Words *words) {
    Variable *shown = NULL;
    const char *format = NULL;
    TRY(read_word(variable, words, "the name of the variable to format"));
    TRY(variable_find(script->variables, variable->texts[0], &shown));
    TRY(words_text(words, "format", &format));
    return syntax_read_format(format, &variable->format);
}

static bool read_internal(Script *script, Variable *variable, Words *words) {
    (void)script;
    return words_number(words, "the variable's value", &variable->value);
}

static bool read_timer(Script *script, Variable *variable, Words *words) {
    (void)words;
    Variables *variables = script->variables;
    variable->value = wall_seconds() - variables->time_origin;
    comm_broadcast(script->simulation.comm, &variable->value, sizeof variable->value);
    return true;
}

/* A formula with spaces need not be quoted. */
static bool read_formula(Script *script, Variable *variable, Words *words) {
    (void)script;
    const char *word = NULL;
    TRY(words_text(words, "the variable's formula", &word));
    Text formula = {0};
    text_append_all(&formula, word);
    while (words_left(words) > 0) {
        text_append_all(&formula, " ");
        text_append_all(&formula, words->word[words->next++]);
    }
    keep_text(variable, formula.chars);
    return true;
}

/* Cuts up `list`, which is what follows the opening bracket. */
static bool read_items(Variable *variable, char *list) {
    char *close = strchr(list, ']');
    if (!close || close[1 + strspn(close + 1, " \t")])
        return FAIL("a list of numbers is a whole formula, and ends with its bracket: [1,2,3]");
    *close = '\0';
    variable->items = memory_zeroed(strlen(list) / 2 + 1, sizeof(double));
    while (list) {
        Words words = {0};
        bool ok = syntax_split(strsep(&list, ","), &words) &&
                  words_number(&words, "the list's item", &variable->items[variable->item_count]) &&
                  words_end(&words);
        free(words.word);
        TRY(ok);
        variable->item_count++;
    }
    return true;
}

static bool read_vector(Script *script, Variable *variable, Words *words) {
    TRY(read_formula(script, variable, words));
    char *text = variable->texts[0] + strspn(variable->texts[0], " \t");
    return *text != '[' || read_items(variable, text + 1);
}

static const struct {
    const char *name;
    bool (*read)(Script *script, Variable *variable, Words *words);
} styles[] = {
    [STYLE_INDEX] = {"index", read_list},           [STYLE_LOOP] = {"loop", read_loop},
    [STYLE_WORLD] = {"world", read_world},          [STYLE_UNIVERSE] = {"universe", read_list},
    [STYLE_ULOOP] = {"uloop", read_loop},           [STYLE_FILE] = {"file", read_file},
    [STYLE_ATOMFILE] = {"atomfile", read_file},     [STYLE_STRING] = {"string", read_string},
    [STYLE_GETENV] = {"getenv", read_getenv},       [STYLE_FORMAT] = {"format", read_format},
    [STYLE_INTERNAL] = {"internal", read_internal}, [STYLE_TIMER] = {"timer", read_timer},
    [STYLE_EQUAL] = {"equal", read_formula},        [STYLE_VECTOR] = {"vector", read_vector},
    [STYLE_ATOM] = {"atom", read_formula},          {"delete", NULL}};

const char *variable_style_name(VariableStyle style) {
    return styles[style].name;
}

static bool define(Script *script, const char *name, VariableStyle style, Words *words) {
    const Variable *old = variable_named(script->variables, name);
    if (old && style < STYLE_STRING) {
        words->next = words->count;
        return true;
    }
    if (old && old->style != style)
        return FAIL("variable '%s' is of style %s already; 'variable %s delete' removes it", name,
                    old->style_name, name);
    Variable *variable = NEW(Variable);
    *variable = (Variable){memory_text(name), style, .style_name = styles[style].name};
    bool ok = styles[style].read(script, variable, words) && words_end(words);
    if (ok)
        variable_store(script->variables, variable);
    else
        variable_free(variable);
    return ok;
}

bool variables_define(Script *script, Words *words) {
    const char *name = NULL;
    int style = 0;
    TRY(script_read_id(words, "variable name", &name));
    TRY(WORDS_ROW(words, "variable style", styles, &style));
    if (styles[style].read)
        return define(script, name, (VariableStyle)style, words);
    variable_remove(script->variables, name);
    return true;
}

bool variables_define_index(Script *script, const char *name, Words *values) {
    return define(script, name, STYLE_INDEX, values);
}

static VariableStyle kind_of_sequence(const Variable *variable) {
    return variable->style == STYLE_ULOOP ? STYLE_UNIVERSE : variable->style;
}

static bool check_sequences(Variables *variables, Words words) {
    Variable *first = NULL, *variable = NULL;
    do {
        const char *name = NULL;
        TRY(words_text(&words, "variable name", &name));
        TRY(variable_find(variables, name, &variable));
        first = first ? first : variable;
        if (variable->style == STYLE_WORLD || variable->style >= STYLE_STRING)
            return FAIL("variable '%s' is of style %s, which has no next value", name,
                        variable->style_name);
        if (kind_of_sequence(variable) != kind_of_sequence(first))
            return FAIL("variables '%s' and '%s' differ in style, so they cannot move on together",
                        first->name, name);
    } while (words_left(&words) > 0);
    return true;
}

bool variables_next(Script *script, Words *words, bool *exhausted) {
    TRY(check_sequences(script->variables, *words));
    *exhausted = false;
    while (words_left(words) > 0) {
        Variable *variable = NULL;
        bool has_ended = false;
        TRY(variable_find(script->variables, words->word[words->next++], &variable));
        TRY(variable_advance(script, variable, &has_ended));
        *exhausted |= has_ended;
    }
    return true;
}

bool variables_set_internal(Script *script, const char *name, double value) {
    Variable *variable = NULL;
    TRY(variable_find(script->variables, name, &variable));
    if (variable->style != STYLE_INTERNAL)
        return FAIL("variable '%s' is of style %s, not internal", name, variable->style_name);
    variable->value = value;
    script->variables->epoch++;
    return true;
}

bool variables_test_condition(Script *script, const char *text, bool *holds) {
    (void)script;
    return formula_test_condition(text, holds);
}

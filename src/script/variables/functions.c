#include "script/variables/functions.h"

#include "base/formula_operations.h"

#include <string.h>

enum { MOST_FUNCTIONS = 128 };

static const WordFunction *const families[] = {group_functions, vector_functions, query_functions,
                                               NULL};

/* With a suggestion from among all functions. */
static bool fail_unknown(char *name) {
    const char *names[MOST_FUNCTIONS];
    int count = 0, index = 0;
    for (; count < formula_function_count; count++)
        names[count] = formula_functions[count].name;
    for (const WordFunction *const *family = families; *family; family++)
        for (const WordFunction *function = *family; function->name; function++)
            names[count++] = function->name;
    words_row(&(Words){&name, 1, 0}, "function", names, count, sizeof *names, &index);
    return false;
}

static const WordFunction *find(const char *name) {
    for (const WordFunction *const *family = families; *family; family++)
        for (const WordFunction *function = *family; function->name; function++)
            if (strcmp(name, function->name) == 0)
                return function;
    return NULL;
}

bool function_check_name(const FormulaTerm *term) {
    return find(term->name) || fail_unknown(term->name);
}

/* In a usage, arguments are separated by commas, and the optional ones follow a bracket. */
static int count_arguments(const char *usage, const char *up_to) {
    int count = *usage != '\0';
    for (; *usage && !strchr(up_to, *usage); usage++)
        count += *usage == ',';
    return count;
}

bool function_call(Evaluation *evaluation, const FormulaTerm *term, Operand *value) {
    const WordFunction *function = find(term->name);
    if (!function)
        return fail_unknown(term->name);
    if (term->word_count < count_arguments(function->usage, "[") ||
        term->word_count > count_arguments(function->usage, ""))
        return FAIL("wrong number of arguments; write %s(%s)", term->name, function->usage);
    Words words = {(char **)term->words, term->word_count, 0};
    Call call = {evaluation, evaluation->script, function->name, function->which, &words};
    return function->evaluate(&call, value) ||
           (!evaluation->script->variables->error_located && FAIL_AT("%s()", function->name));
}

/* What ${name} stands for, style by style. */
#include "base/text.h"
#include "base/memory.h"
#include "script/variables/store.h"

#include <inttypes.h>
#include <string.h>

/* Rank 0's, since a launcher need not give all ranks the same environment. */
static char *environment_text(const Comm *comm, const char *name) {
    const char *value = comm->rank == 0 ? getenv(name) : NULL;
    size_t length = value ? strlen(value) : 0;
    comm_broadcast(comm, &length, sizeof length);
    char *text = value ? memory_text(value) : memory_zeroed(length + 1, 1);
    comm_broadcast(comm, text, length);
    return text;
}

static bool formatted_text(Script *script, const Variable *variable, char **text) {
    Variable *shown = NULL;
    double value = 0;
    TRY(variable_find(script->variables, variable->texts[0], &shown));
    if (shown->style == STYLE_FORMAT)
        return FAIL("variable '%s' formats '%s', which is of style format itself", variable->name,
                    shown->name);
    TRY(script_evaluate_variable(script, shown->name, &value));
    *text = memory_zeroed(LONGEST_VALUE, 1);
    format_print(&variable->format, value, NULL, *text);
    return true;
}

static bool vector_text(Script *script, const char *name, char **text) {
    double *items = NULL;
    int count = 0;
    TRY(script_variables(script).vector(script, name, &items, &count));
    Format format = format_round_trip();
    Text list = {0};
    text_append_all(&list, "[");
    for (int k = 0; k < count; k++) {
        char digits[LONGEST_VALUE];
        text_append_all(&list, k > 0 ? "," : "");
        text_append(&list, digits, (size_t)format_print(&format, items[k], NULL, digits));
    }
    text_append_all(&list, "]");
    free(items);
    *text = list.chars;
    return true;
}

static char *stored_text(const Comm *comm, const Variable *variable) {
    switch (variable->style) {
    case STYLE_LOOP:
    case STYLE_ULOOP:
        return memory_printf("%0*" PRId64, variable->width, variable->place);
    case STYLE_FILE:
        return memory_text(variable->file->text ? variable->file->text : "");
    case STYLE_GETENV:
        return environment_text(comm, variable->texts[0]);
    default:
        return memory_text(variable->texts[variable->place]);
    }
}

bool variables_text(Script *script, const char *name, char **text) {
    Variable *variable = NULL;
    TRY(variable_find(script->variables, name, &variable));
    if (variable->style == STYLE_VECTOR)
        return vector_text(script, name, text);
    if (variable->style == STYLE_FORMAT)
        return formatted_text(script, variable, text);
    if (variable->style < STYLE_INTERNAL && variable->style != STYLE_ATOMFILE) {
        *text = stored_text(script->simulation.comm, variable);
        return true;
    }
    double value = 0;
    TRY(script_evaluate_variable(script, name, &value));
    *text = memory_printf("%.*g", VARIABLE_DIGITS, value);
    return true;
}

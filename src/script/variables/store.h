/* What a variable holds, and the list of them. */
#pragma once

#include "base/formula.h"
#include "measure/format.h"
#include "measure/program_runner.h"
#include "script/variables.h"
#include "script/variables/value_file.h"

enum { VARIABLE_DIGITS = 15 }; /* significant ones, in the text of a number */

typedef enum {
    /* These keep their first definition. */
    STYLE_INDEX,
    STYLE_LOOP,
    STYLE_WORLD,
    STYLE_UNIVERSE,
    STYLE_ULOOP,
    STYLE_FILE,
    STYLE_ATOMFILE,
    /* These may be defined anew. */
    STYLE_STRING,
    STYLE_GETENV,
    STYLE_FORMAT,
    STYLE_INTERNAL,
    STYLE_TIMER,
    STYLE_EQUAL,
    STYLE_VECTOR,
    STYLE_ATOM,
} VariableStyle;

typedef struct Variable {
    char *name;
    VariableStyle style;
    const char *style_name;
    int serial; /* from 1 */
    /* The values of a list. Else one text: a string, a formula, or the name of what is shown. */
    char **texts;
    int text_count;
    int64_t place, last; /* in the list, or in a loop's numbers */
    int width;           /* to which a loop's numbers are padded */
    ValueFile *file;
    Format format;
    double *items; /* of a vector that is given as [1,2,3] */
    int item_count;
    Formula *formula; /* compiled on first use, so it may name what is defined later */
    double value;
    uint64_t value_epoch, demand_walk;
    bool being_evaluated;
    struct Variable *next;
} Variable;

struct Variables {
    Variable *first;
    int serials;
    double time_origin; /* of timers, by wall_seconds() */
    FormulaRandom random;
    ProgramRunner runner;
    int unchecked_runs; /* of programs on the device */
    /* A stack of arrays of doubles for evaluations to borrow. They do not move. */
    Array **scratch;
    int scratch_count, scratch_used;
    /* An epoch ends with each outermost evaluation, and whenever a variable is changed. Within one,
     * and while nothing is drawn, a variable is worked out once however often it is used. */
    uint64_t epoch;
    int depth, visits;  /* of variables, within the outermost evaluation */
    bool error_located; /* whether the message names a variable already */
    uint64_t demand_walk;
    int demand_depth;
};

/* NULL if there is none. */
Variable *variable_named(Variables *variables, const char *name);
bool variable_find(Variables *variables, const char *name, Variable **variable);
/* Takes the variable over. One of the same name is replaced. */
void variable_store(Variables *variables, Variable *variable);
void variable_remove(Variables *variables, const char *name);
void variable_free(Variable *variable);

const char *variable_style_name(VariableStyle style);
Shape variable_shape(const Variable *variable);
/* Compiles the formula of an equal-, vector- or atom-style variable, unless that has been done. */
bool variable_compile(Variable *variable);
/* Moves on to the next value, or removes the variable. Collective. */
bool variable_advance(Script *script, Variable *variable, bool *exhausted);

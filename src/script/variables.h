/* A script's variables. Every rank holds all of them. They keep no pointer into the simulation, so
 * they outlast `clear`. The folder variables/ has their parts. */
#pragma once

#include "script/script.h"

enum { DEEPEST_VARIABLE = 200 }; /* formulas that refer to formulas */

typedef struct Variables Variables;

Variables *variables_new(void);
void variables_free(Variables *variables);
/* Removes those that `clear` does: the ones of style atomfile. */
void variables_clear(Variables *variables);

/* A load replaces them all. Collective. */
void variables_carry(Variables *variables, Carrier *carrier);

/* Takes the words of the `variable` command. Collective. */
bool variables_define(Script *script, Words *words);
/* Takes the values of an index variable, and defines it unless the name is in use. */
bool variables_define_index(Script *script, const char *name, Words *values);
/* Takes the words of `next`. A variable that has no more values is removed. Collective. */
bool variables_next(Script *script, Words *words, bool *exhausted);
/* Fails unless the variable is of style internal. */
bool variables_set_internal(Script *script, const char *name, double value);

/* What ${name} stands for. The caller frees it. Collective. */
bool variables_text(Script *script, const char *name, char **text);
/* The value of a formula that belongs to no variable. Collective. */
bool variables_evaluate_formula(Script *script, const char *text, double *value);
/* Checks its syntax and names without working it out. One that is not used at once may refer to
 * variables, computes and fixes that are yet to be defined. */
bool variables_check_formula(Script *script, const char *text, bool is_used_at_once);
/* What its value would ask of a step; nothing, if it is no formula. */
Demand variables_formula_demand(Script *script, const char *text);
/* The condition of `if`, whose variables have been replaced. */
bool variables_test_condition(Script *script, const char *text, bool *holds);

/* A run does not wait for an atom-style variable on the device, so its faults show later: on a step
 * with output, or here, at the run's end. Collective. */
bool variables_check(Script *script);

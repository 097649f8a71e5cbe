/* A script's variables. Every rank holds all of them. */
#pragma once

#include "script/script.h"

enum { DEEPEST_VARIABLE = 200 }; /* formulas that refer to formulas */

typedef struct Variables Variables;

Variables *variables_new(void);
void variables_free(Variables *variables);

/* Takes the words of the `variable` command. Collective. */
bool variables_define(Script *script, Words *words);
/* Takes the values of an index variable, and defines it unless the name is in use. */
bool variables_define_index(Script *script, const char *name, Words *values);

/* What ${name} stands for. The caller frees it. Collective. */
bool variables_text(Script *script, const char *name, char **text);
/* The value of a formula that belongs to no variable. Collective. */
bool variables_evaluate_formula(Script *script, const char *text, double *value);

/* The formulas of equal-style variables, compiled once to a postfix program.
 *
 * Operators bind as in LAMMPS, which is not quite as in C: a unary minus binds tighter than ^, and
 * every operator groups from the left, so -2^2 is 4 and 2^3^2 is 64. */
#pragma once

#include "base/error.h"

#include <stdint.h>

enum { DEEPEST_FORMULA = 200 }; /* parentheses and signs within each other */

typedef struct Formula Formula;

/* What ramp, stride and the other functions of time depend on. */
typedef struct {
    double step;
    double elapsed_time; /* since the current run began; between runs, since step 0 */
    double progress;     /* through the current run, from 0 to 1; 0 between runs */
} FormulaClock;

typedef struct {
    /* The value of a name such as `temp`, `v_side` or `c_pair[2]`. */
    bool (*value_of)(void *context, const char *name, double *value);
    void *context;
    FormulaClock clock;
} FormulaScope;

bool formula_compile(const char *text, Formula **formula);
void formula_free(Formula *formula);
/* Fails, and names the operation, if one has no finite result. */
bool formula_evaluate(const Formula *formula, const FormulaScope *scope, double *value);

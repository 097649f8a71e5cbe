/* The formulas of variables, compiled once to postfix form.
 *
 * Operators bind as in LAMMPS, which is not quite as in C: a unary minus binds tighter than ^, and
 * every operator groups from the left, so -2^2 is 4 and 2^3^2 is 64. */
#pragma once

#include "base/formula_program.h"
#include "base/polar.h"
#include "base/ranmar.h"

enum { DEEPEST_FORMULA = 200 }; /* parentheses and signs within each other */
enum { MOST_FUNCTION_WORDS = 3 };

typedef struct Formula Formula;

/* What only the caller can give a value to: a name such as `temp`, `v_side` or `c_pair[2]`, or a
 * function of words such as xcm(all,x). */
typedef struct {
    char *name;
    bool is_call;
    int word_count;
    char *words[MOST_FUNCTION_WORDS];
} FormulaTerm;

/* The one stream of random() and normal() outside programs. The first seed that is met starts it.
 */
typedef struct {
    Ranmar generator;
    Polar polar;
    uint64_t draws;
} FormulaRandom;

typedef struct {
    bool (*value_of)(void *context, const FormulaTerm *term, Operand *value);
    void *context;
    FormulaClock clock;
    FormulaRandom *random;
    bool is_timeless; /* if so, what needs the clock or a random number fails */
    Program *program; /* gets what differs from item to item; NULL if the result is one number */
} FormulaScope;

bool formula_compile(const char *text, Formula **formula);
void formula_free(Formula *formula);
/* Each term in turn, from a `place` of 0 on, and then NULL. */
const FormulaTerm *formula_next_term(const Formula *formula, int *place);
/* Fails, and names the operation, if one has no result. */
bool formula_evaluate(const Formula *formula, const FormulaScope *scope, Operand *value);

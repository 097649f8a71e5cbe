/* The operators, functions and constants of formulas. */
#pragma once

#include "base/formula.h"

typedef struct {
    const char *name;
    int operand_count;
    int precedence; /* of a binary operator; the higher, the tighter it binds */
    /* One of these two is set. Outside its domain, an operation returns NaN or an infinity. */
    double (*of_one)(double x);
    double (*of_many)(const double *x, const FormulaClock *clock);
    const char *domain; /* what the operands must satisfy; may be NULL */
} Operation;

/* The operator that `text` begins with, or NULL. */
const Operation *formula_unary_operator(const char *text);
const Operation *formula_binary_operator(const char *text);
/* Fails, with a suggestion, if there is no such function. */
bool formula_function(const char *name, const Operation **function);
/* Whether `name` is a constant. */
bool formula_constant(const char *name, double *value);

bool formula_apply(const Operation *operation, const double *operands, const FormulaClock *clock,
                   double *result);

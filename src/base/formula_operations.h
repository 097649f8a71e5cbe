/* The names of the operators, math functions and constants of formulas. */
#pragma once

#include "base/error.h"
#include "base/formula_arithmetic.h"

enum { MOST_OPERANDS = 6 };

typedef struct {
    const char *name;
    int operand_count;
    OperationCode code;
    int precedence; /* of a binary operator; the higher, the tighter it binds */
    /* In place of `code`, for a sequence of steps. NaN outside its domain. */
    double (*next_step)(const double *x, double step);
    const char *domain; /* what the operands must satisfy; may be NULL */
} Operation;

extern const Operation formula_functions[];
extern const int formula_function_count;

/* The operator that `text` begins with, or NULL. */
const Operation *formula_unary_operator(const char *text);
const Operation *formula_binary_operator(const char *text);
/* NULL if there is none. */
const Operation *formula_function(const char *name);
/* Whether `name` is a constant. */
bool formula_constant(const char *name, double *value);

/* These say why an operation has no value for the operands x[], and return false. OP_COPY stands
 * for the result of the whole formula. */
bool formula_fail_outside_domain(const Operation *operation, const double *x);
bool formula_fail_with_code(OperationCode code, const double *x);

/* The postfix form of a formula, between its parser and its evaluator. */
#pragma once

#include "base/formula.h"
#include "base/formula_operations.h"

typedef struct {
    enum { PUSH_NUMBER, PUSH_TERM, APPLY, BEGIN_IF, BEGIN_ELSE, END_IF } kind;
    int target; /* where BEGIN_IF and BEGIN_ELSE go to skip their branch */
    double number;
    FormulaTerm term;
    const Operation *operation;
} Instruction;

struct Formula {
    Instruction *instructions;
    int count;
};

/* What is left of a formula once all its plain numbers have been worked out: the steps to take for
 * each atom, or each item of a vector. Steps keep their results on a stack of slots. */
#pragma once

#include "base/error.h"
#include "base/formula_arithmetic.h"

enum { MOST_PROGRAM_STEPS = 1 << 14, MOST_PROGRAM_SLOTS = 48, MOST_STEP_OPERANDS = 3 };

/* A number, or a value that differs from item to item. */
typedef struct {
    double number;
    int slot; /* from 1; 0 for a number */
} Operand;

typedef struct {
    double number[MOST_STEP_OPERANDS]; /* where `slot` is 0 */
    uint8_t slot[MOST_STEP_OPERANDS];
    uint8_t result, code;
    int target; /* the input of OP_LOAD, or the step that a jump goes to */
    int origin;
} ProgramStep;

typedef struct {
    ProgramStep *steps; /* the owner frees them */
    int count, capacity;
    int depth;  /* slots in use */
    int origin; /* marks new steps, so that a fault can be traced to its formula */
} Program;

/* Appends a step that uses up its operands, which are the latest values. A jump has no `result`. */
C_LINKAGE bool program_append(Program *program, OperationCode code, const Operand *operands,
                              int count, Operand *result);
/* Appends a step that reads the item's value of an input. */
C_LINKAGE bool program_load(Program *program, int input, Operand *result);

/* One evaluation of a formula. Whatever is a single number is worked out on the host as it is met.
 * Vectors and per-atom values become the inputs of a program, which is run at the end. Everything
 * here is collective, and fails on all ranks together. */
#pragma once

#include "script/variables/store.h"

typedef struct {
    Script *script;
    Shape shape; /* of the result */
    Program program;
    AtomProperty *inputs;
    int input_count;
    int vector_length; /* of the inputs */
    int scratch_mark;
} Evaluation;

extern const char *const shape_nouns[]; /* by Shape, for messages */

/* Evaluations may nest. Each is to be ended, which returns `ok`. */
Evaluation evaluation_begin(Script *script, Shape shape);
bool evaluation_end(Evaluation *evaluation, bool ok);

bool evaluation_of_formula(Evaluation *evaluation, const Formula *formula, Operand *value);
/* These run the program. The caller frees the items, of which there are `vector_length`. */
bool evaluation_run_over_items(Evaluation *evaluation, double **items);
bool evaluation_run_over_atoms(Evaluation *evaluation, Operand value, GroupMask group,
                               Array *values);

/* An array of `count` doubles, which is good until the evaluation ends. */
Array *evaluation_borrow(Evaluation *evaluation, int count);
/* Makes the property an operand. Only for an evaluation of per-atom values. */
bool evaluation_load(Evaluation *evaluation, AtomProperty property, Operand *value);
/* Copies the items of `what`. Only for the evaluation of a vector. */
bool evaluation_load_vector(Evaluation *evaluation, const char *what, const double *items,
                            int count, Operand *value);
/* Fails, naming `what`, unless the evaluation has that shape. */
bool evaluation_check_shape(const Evaluation *evaluation, Shape shape, const char *what);
/* The value of v_name. An atom-style variable becomes part of the program. */
bool evaluation_use_variable(Evaluation *evaluation, Variable *variable, Operand *value);

/* The value of a name, or of a function of words. */
bool term_evaluate(Evaluation *evaluation, const FormulaTerm *term, Operand *value);
/* Fails if the term means nothing, whatever the state of the simulation; or if it is to be used at
 * once, and refers to a variable, compute or fix that is not defined. */
bool term_check_name(Script *script, const FormulaTerm *term, bool is_used_at_once);
/* The items of a reference such as c_ID[v_column]. The caller frees them. */
bool term_vector(Script *script, const char *name, double **items, int *count);
/* Fails, naming `what`, if there is no box yet. */
bool term_check_box(const Script *script, const char *what);
/* The values of an atomfile variable, as they are now. */
bool term_load_atomfile(Evaluation *evaluation, ValueFile *file, Operand *value);

Demand variables_demand(Script *script, const char *name);

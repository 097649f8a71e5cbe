/* The functions whose arguments are words rather than formulas, such as xcm(all,x) and sum(c_ID).
 */
#pragma once

#include "script/variables/evaluation.h"

typedef struct {
    Evaluation *evaluation;
    Script *script;
    const char *name;
    int which;    /* of the functions that share one implementation */
    Words *words; /* the arguments */
} Call;

/* A family is an array of these that ends with one without a name. */
typedef struct {
    const char *name;
    bool (*evaluate)(const Call *call, Operand *value);
    const char *usage;
    int which;
} WordFunction;

extern const WordFunction group_functions[];  /* measures and masks of groups and regions */
extern const WordFunction vector_functions[]; /* reductions and sorts */
extern const WordFunction query_functions[];  /* questions about the script and the machine */

bool function_check_name(const FormulaTerm *term);
bool function_call(Evaluation *evaluation, const FormulaTerm *term, Operand *value);

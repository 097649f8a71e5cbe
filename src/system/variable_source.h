/* The script's variables, for the modules below the interpreter. A name comes without its v_. Every
 * function takes `context` first, is collective, and fails on all ranks together. */
#pragma once

#include "system/atoms.h"
#include "system/demand.h"

typedef enum { SHAPE_SCALAR, SHAPE_VECTOR, SHAPE_PER_ATOM } Shape;

typedef struct {
    bool (*evaluate)(void *context, const char *name, double *value);
    void *context;
    /* Fails if there is no such variable. */
    bool (*shape)(void *context, const char *name, Shape *shape);
    /* The caller frees *values. */
    bool (*vector)(void *context, const char *name, double **values, int *count);
    /* Makes `values` one double for each owned atom, 0 outside the group, where the atoms live. */
    bool (*per_atom)(void *context, const char *name, GroupMask group, Array *values);
    /* What evaluating the variable would ask of a step; nothing, if it cannot be evaluated. */
    Demand (*demand)(void *context, const char *name);
} VariableSource;

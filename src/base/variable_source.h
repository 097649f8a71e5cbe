/* The script's equal-style variables, for the modules below the interpreter. */
#pragma once

#include <stdbool.h>

typedef struct {
    bool (*evaluate)(void *context, const char *name, double *value); /* collective */
    void *context;
} VariableSource;

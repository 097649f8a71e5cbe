/* The keyword `ave`: how an output is combined with the ones before it. */
#pragma once

#include "base/words.h"
#include "comm/carrier.h"

typedef enum { AVERAGE_ONE, AVERAGE_RUNNING, AVERAGE_WINDOW } AverageKind;

/* Zeroed, it is `ave one`. */
typedef struct {
    AverageKind kind;
    int window; /* outputs */
    int maxima; /* this many of an output's first values are raised instead of summed */
    /* The rest is private. */
    int64_t added;
    size_t kept_count;
    double *kept; /* the running totals, or a ring of the window's outputs */
} History;

/* Takes `one`, `running` or `window M`, for a Field. */
bool history_read(Words *words, void *history);
/* Adds an output, and replaces it by the sum over the outputs that count now. Returns how many
 * they are. Unless the kind is `one`, `count` must not change. */
int64_t history_sum(History *history, double *values, size_t count);
/* The same with their mean. */
void history_average(History *history, double *values, size_t count);
void history_carry(History *history, Carrier *carrier);
void history_release(History *history);

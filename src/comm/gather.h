/* Lists of any length from all ranks, put together in rank order. Every function is collective, and
 * the caller frees what it returns. */
#pragma once

#include "comm/comm.h"

/* Frees `items`, and returns all ranks' on rank 0 and none elsewhere. *count follows. */
void *gather_on_first(const Comm *comm, void *items, size_t item_size, int *count);
/* Returns all ranks' items on each, and sets *total to their number. */
void *gather_everywhere(const Comm *comm, const void *mine, int count, size_t item_size,
                        int *total);
/* Replaces an array by all ranks' first `count` items. */
void gather_array_everywhere(const Comm *comm, Array *array, int count);

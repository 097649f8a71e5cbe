/* Lists of any length from all ranks, put together on each. */
#pragma once

#include "comm/comm.h"

/* Returns the items of all ranks in rank order, which the caller frees, and sets *total to their
 * number. That must fit an int. Collective. */
void *gather_everywhere(const Comm *comm, const void *mine, int count, size_t item_size,
                        int *total);

/* Which arrays were copied between the sides during the latest run, and on whose behalf. The run
 * summary names those that were copied on nearly every step. Each process keeps one ledger. */
#pragma once

#include "accel/side.h"

#include <stdint.h>

enum { MOST_COPY_ENTRIES = 128, LONGEST_COPY_NAME = 64 };

typedef struct {
    char array[LONGEST_COPY_NAME];
    char cause[LONGEST_COPY_NAME]; /* such as "kspace" or "fix heat" */
    Side destination;
    int64_t steps, latest_step; /* that made such a copy */
} CopyEntry;

/* Forgets the run before. Copies count from the first turn of the page until the ledger is closed.
 */
void copy_ledger_open(void);
/* Before each step. */
void copy_ledger_turn_page(void);
void copy_ledger_close(void);

/* Names the cause of the copies that follow. `id` may be NULL; both are borrowed. */
void copy_ledger_blame(const char *kind, const char *id);
void copy_ledger_add(const char *array, Side destination);

/* Lists the entries of nearly every step, and returns their number. An array that leaves `home` and
 * comes back is listed only for what fetched it away. */
int copy_ledger_steady(Side home, const CopyEntry *entries[MOST_COPY_ENTRIES]);

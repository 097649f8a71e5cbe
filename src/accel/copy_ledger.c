#include "accel/copy_ledger.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* In a shorter run, the copies of the first and last steps would pass for steady ones. */
enum { FEWEST_STEPS = 10 };
static const double STEADY_SHARE = 0.9;

static struct {
    bool is_open;
    int64_t step;
    const char *kind, *id;
    CopyEntry entries[MOST_COPY_ENTRIES];
    int count;
} ledger;

void copy_ledger_open(void) {
    ledger.step = ledger.count = 0;
}

void copy_ledger_turn_page(void) {
    ledger.is_open = true;
    ledger.step++;
    copy_ledger_blame("other", NULL);
}

void copy_ledger_close(void) {
    ledger.is_open = false;
}

void copy_ledger_blame(const char *kind, const char *id) {
    ledger.kind = kind;
    ledger.id = id;
}

static bool is_same_route(const CopyEntry *a, const CopyEntry *b) {
    return a->destination == b->destination && strcmp(a->array, b->array) == 0 &&
           strcmp(a->cause, b->cause) == 0;
}

/* NULL if the ledger is full. What is copied on every step has an entry long before that. */
static CopyEntry *entry_like(const CopyEntry *copy) {
    for (int k = 0; k < ledger.count; k++)
        if (is_same_route(&ledger.entries[k], copy))
            return &ledger.entries[k];
    if (ledger.count == MOST_COPY_ENTRIES)
        return NULL;
    ledger.entries[ledger.count] = *copy;
    return &ledger.entries[ledger.count++];
}

void copy_ledger_add(const char *array, Side destination) {
    if (!ledger.is_open)
        return;
    CopyEntry copy = {.destination = destination};
    snprintf(copy.array, sizeof copy.array, "%s", array ? array : "unnamed");
    snprintf(copy.cause, sizeof copy.cause, "%s%s%s", ledger.kind, ledger.id ? " " : "",
             ledger.id ? ledger.id : "");
    CopyEntry *entry = entry_like(&copy);
    if (entry && entry->latest_step != ledger.step) {
        entry->latest_step = ledger.step;
        entry->steps++;
    }
}

static bool is_steady(const CopyEntry *entry) {
    return ledger.step >= FEWEST_STEPS &&
           (double)entry->steps >= STEADY_SHARE * (double)ledger.step;
}

static bool is_return(const CopyEntry *entry, Side home) {
    for (int k = 0; k < ledger.count && entry->destination == home; k++) {
        const CopyEntry *other = &ledger.entries[k];
        if (other->destination != home && is_steady(other) &&
            strcmp(other->array, entry->array) == 0)
            return true;
    }
    return false;
}

int copy_ledger_steady(Side home, const CopyEntry *entries[MOST_COPY_ENTRIES]) {
    int count = 0;
    for (int k = 0; k < ledger.count; k++)
        if (is_steady(&ledger.entries[k]) && !is_return(&ledger.entries[k], home))
            entries[count++] = &ledger.entries[k];
    return count;
}

/* A growing list of ids on the host, with a hash table that finds an id's index in it. */
#pragma once

#include "comm/locator.h"

/* All zero is empty. */
typedef struct {
    int64_t *id;
    int count;
    /* The rest is private. */
    int *slots; /* as a locator's, and twice as many as `id` has room for */
    size_t capacity;
} IdTable;

IdTable id_table_of(const int64_t *id, int count);
void id_table_release(IdTable *table);
/* The index of an id, or NO_ATOM. */
int id_table_find(const IdTable *table, int64_t id);
/* The index of an id, which is appended if it is new. */
int id_table_enter(IdTable *table, int64_t id);

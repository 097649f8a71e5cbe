#include "comm/id_table.h"

#include "base/memory.h"

#include <string.h>

enum { LEAST_CAPACITY = 64, MOST_IDS = 1 << 30 };

/* The slot that holds this id, or the empty one where it belongs. */
static int *find_slot(const IdTable *table, int64_t id) {
    uint32_t mask = (uint32_t)(2 * table->capacity - 1), slot = (uint32_t)id & mask;
    while (table->slots[slot] != NO_ATOM && table->id[table->slots[slot]] != id)
        slot = locator_next_slot(slot, id, mask);
    return &table->slots[slot];
}

static void fill_slots(IdTable *table) {
    for (size_t slot = 0; slot < 2 * table->capacity; slot++)
        table->slots[slot] = NO_ATOM;
    for (int i = 0; i < table->count; i++)
        *find_slot(table, table->id[i]) = i;
}

static void make_room(IdTable *table, int count) {
    if (count > MOST_IDS)
        error_fatal("a rank cannot keep track of more than %d ids; use more ranks", MOST_IDS);
    for (table->capacity = LEAST_CAPACITY; table->capacity < (size_t)count;)
        table->capacity *= 2;
    table->id = memory_resize(table->id, table->capacity, sizeof *table->id);
    free(table->slots);
    table->slots = memory_resize(NULL, 2 * table->capacity, sizeof *table->slots);
}

IdTable id_table_of(const int64_t *id, int count) {
    IdTable table = {.count = count};
    make_room(&table, count);
    if (count > 0)
        memcpy(table.id, id, (size_t)count * sizeof *id);
    fill_slots(&table);
    return table;
}

void id_table_release(IdTable *table) {
    free(table->id);
    free(table->slots);
    *table = (IdTable){0};
}

int id_table_find(const IdTable *table, int64_t id) {
    return table->slots ? *find_slot(table, id) : NO_ATOM;
}

int id_table_enter(IdTable *table, int64_t id) {
    int found = id_table_find(table, id);
    if (found != NO_ATOM)
        return found;
    if ((size_t)table->count == table->capacity) {
        make_room(table, table->count + 1);
        fill_slots(table);
    }
    table->id[table->count] = id;
    return *find_slot(table, id) = table->count++;
}

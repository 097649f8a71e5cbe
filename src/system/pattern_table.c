#include "system/pattern_table.h"

#include "base/memory.h"

#include <limits.h>
#include <string.h>

static int term_count_of(const Pattern *pattern) {
    Slice last = pattern->terms[TERM_KINDS - 1];
    return last.first + last.count - pattern->terms[0].first;
}

/* What makes a pattern what it is, as runs of bytes. */
enum { TERM_COUNTS, TERMS, PARTNERS, SPECIALS, PART_COUNT };

typedef struct {
    int term_counts[TERM_KINDS];
    const void *bytes[PART_COUNT];
    size_t size[PART_COUNT];
} Contents;

static void list_contents(Contents *contents, PatternParts parts) {
    const Pattern *pattern = parts.pattern;
    *contents =
        (Contents){.bytes = {contents->term_counts, parts.terms + pattern->terms[0].first,
                             parts.partners + pattern->partners.first,
                             parts.specials + pattern->specials.first},
                   .size = {sizeof contents->term_counts, term_count_of(pattern) * sizeof(Term),
                            pattern->partners.count * sizeof(Partner),
                            pattern->specials.count * sizeof(Special)}};
    for (int kind = 0; kind < TERM_KINDS; kind++)
        contents->term_counts[kind] = pattern->terms[kind].count;
}

static PatternParts stored_parts(Topology *topology, int index) {
    const Pattern *patterns = array_read(&topology->patterns, HOST);
    return (PatternParts){&patterns[index], array_read(&topology->terms, HOST),
                          array_read(&topology->partners, HOST),
                          array_read(&topology->specials, HOST)};
}

static bool are_equal(const Contents *a, const Contents *b) {
    for (int part = 0; part < PART_COUNT; part++)
        if (a->size[part] != b->size[part] ||
            memcmp(a->bytes[part], b->bytes[part], a->size[part]) != 0)
            return false;
    return true;
}

/* FNV-1a (Fowler, Noll and Vo), a word at a time. */
static size_t hash_of(const Contents *contents) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (int part = 0; part < PART_COUNT; part++)
        for (size_t at = 0; at < contents->size[part]; at += sizeof(uint32_t)) {
            uint32_t word = 0;
            memcpy(&word, (const char *)contents->bytes[part] + at, sizeof word);
            hash = (hash ^ word) * UINT64_C(0x100000001b3);
        }
    return hash ^ hash >> 32;
}

/* The slot that holds this pattern, or the empty one where it belongs. */
static int *find_slot(PatternTable *table, PatternParts parts) {
    Contents wanted, held;
    list_contents(&wanted, parts);
    size_t mask = table->slot_count - 1, slot = hash_of(&wanted) & mask;
    for (; table->slots[slot]; slot = (slot + 1) & mask) {
        list_contents(&held, stored_parts(table->topology, table->slots[slot] - 1));
        if (are_equal(&held, &wanted))
            break;
    }
    return &table->slots[slot];
}

static void make_room(PatternTable *table) {
    size_t count = table->topology->patterns.count;
    if (2 * count < table->slot_count)
        return;
    for (table->slot_count = 1; table->slot_count < 4 * count;)
        table->slot_count *= 2;
    free(table->slots);
    table->slots = memory_zeroed(table->slot_count, sizeof(int));
    for (int index = 0; index < (int)count; index++)
        *find_slot(table, stored_parts(table->topology, index)) = index + 1;
}

/* Returns the index of the first item. */
static int append(Array *array, const void *items, int count) {
    size_t first = array->count;
    if (first + count > INT_MAX)
        error_fatal("the table of %s has outgrown %d items", array->name, INT_MAX);
    array_resize(array, first + count);
    memcpy((char *)array_modify(array, HOST) + first * array->item_size, items,
           count * array->item_size);
    return (int)first;
}

static int store(Topology *topology, PatternParts parts) {
    Pattern pattern = *parts.pattern;
    int old_first = pattern.terms[0].first;
    int first = append(&topology->terms, parts.terms + old_first, term_count_of(&pattern));
    for (int kind = 0; kind < TERM_KINDS; kind++)
        pattern.terms[kind].first += first - old_first;
    pattern.partners.first = append(&topology->partners, parts.partners + pattern.partners.first,
                                    pattern.partners.count);
    pattern.specials.first = append(&topology->specials, parts.specials + pattern.specials.first,
                                    pattern.specials.count);
    return append(&topology->patterns, &pattern, 1);
}

int pattern_table_enter(PatternTable *table, PatternParts parts) {
    make_room(table);
    int *slot = find_slot(table, parts);
    if (!*slot)
        *slot = store(table->topology, parts) + 1;
    return *slot - 1;
}

void pattern_table_release(PatternTable *table) {
    free(table->slots);
}

void pattern_table_merge(Topology *topology, Topology *other) {
    PatternTable table = {.topology = topology};
    for (int p = 0; p < (int)other->patterns.count; p++)
        pattern_table_enter(&table, stored_parts(other, p));
    pattern_table_release(&table);
}

bool pattern_table_match(Topology *topology, Topology *other, int *index_of) {
    PatternTable table = {.topology = topology};
    bool has_all = true;
    make_room(&table);
    for (int p = 0; has_all && p < (int)other->patterns.count; p++) {
        index_of[p] = *find_slot(&table, stored_parts(other, p)) - 1;
        has_all = index_of[p] >= 0;
    }
    pattern_table_release(&table);
    return has_all;
}

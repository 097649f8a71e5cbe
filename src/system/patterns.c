#include "system/patterns.h"

#include "base/memory.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

void term_lists_add(TermLists *lists, int kind, ListedTerm term) {
    int count = lists->count[kind]++;
    if ((count & (count - 1)) == 0) /* the room doubles at each power of 2 */
        lists->at[kind] = memory_resize(lists->at[kind], 2 * (size_t)count + 1, sizeof term);
    lists->at[kind][count] = term;
}

void term_lists_release(TermLists *lists) {
    for (int kind = 0; kind < TERM_KINDS; kind++)
        free(lists->at[kind]);
    *lists = (TermLists){0};
}

void patterns_clear(Topology *topology) {
    array_reset(&topology->patterns, 1);
    array_zero(&topology->patterns, HOST);
    array_reset(&topology->terms, 0);
    array_reset(&topology->partners, 0);
    array_reset(&topology->specials, 0);
}

/* The terms of one kind in which atom i takes part are term[start[i]] up to term[start[i + 1]]. */
typedef struct {
    int *start, *term;
} Incidence;

static Incidence incidence_of(const TermLists *lists, int kind, int atom_count) {
    int width = term_atom_count(kind), count = lists->count[kind];
    Incidence made = {memory_zeroed((size_t)atom_count + 1, sizeof(int)),
                      memory_resize(NULL, (size_t)count * width, sizeof(int))};
    for (int t = 0; t < count; t++)
        for (int k = 0; k < width; k++)
            made.start[lists->at[kind][t].atom[k]]++;
    for (int i = 0; i < atom_count; i++)
        made.start[i + 1] += made.start[i];
    for (int t = count - 1; t >= 0; t--)
        for (int k = 0; k < width; k++)
            made.term[--made.start[lists->at[kind][t].atom[k]]] = t;
    return made;
}

typedef struct {
    Topology *topology;
    const TermLists *lists;
    const int64_t *id;
    Incidence incidence[TERM_KINDS];
    /* The pattern of the atom at hand, whose slices are within the arrays that follow. */
    int atom;
    Pattern draft;
    Term terms[MOST_PER_ATOM];
    Partner partners[MOST_PER_ATOM];
    Special specials[MOST_PER_ATOM];
    int special_atom[MOST_PER_ATOM];
    int *special_place; /* by atom: 1 + its place among the specials, or 0 */
    /* A hash table of 1 + a pattern's index, or 0; at most half full. */
    int *slots;
    size_t slot_count;
} Builder;

static int offset_to(const Builder *builder, int other) {
    return (int)(builder->id[other] - builder->id[builder->atom]);
}

static int term_count_of(const Pattern *pattern) {
    Slice last = pattern->terms[TERM_KINDS - 1];
    return last.first + last.count - pattern->terms[0].first;
}

static bool draft_terms(Builder *builder) {
    int count = 0, i = builder->atom;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        const Incidence *incidence = &builder->incidence[kind];
        int first = count;
        for (int e = incidence->start[i]; e < incidence->start[i + 1]; e++) {
            const ListedTerm *listed = &builder->lists->at[kind][incidence->term[e]];
            if (listed->atom[term_holder(kind)] != i)
                continue;
            TRY(count < MOST_PER_ATOM);
            Term term = {.type = listed->type};
            for (int k = 0; k < term_atom_count(kind); k++)
                term.offset[k] = offset_to(builder, listed->atom[k]);
            builder->terms[count++] = term;
        }
        builder->draft.terms[kind] = (Slice){first, count - first};
    }
    return true;
}

static int other_end(const ListedTerm *bond, int atom) {
    return bond->atom[bond->atom[0] == atom];
}

static bool draft_partners(Builder *builder) {
    const Incidence *bonds = &builder->incidence[BONDS];
    int first = bonds->start[builder->atom], count = bonds->start[builder->atom + 1] - first;
    TRY(count <= MOST_PER_ATOM);
    for (int b = 0; b < count; b++) {
        const ListedTerm *bond = &builder->lists->at[BONDS][bonds->term[first + b]];
        builder->partners[b] =
            (Partner){offset_to(builder, other_end(bond, builder->atom)), bond->type};
    }
    builder->draft.partners = (Slice){0, count};
    return true;
}

/* Makes specials of the atoms bonded to `from` that are not yet. */
static bool reach_from(Builder *builder, int from, int level) {
    const Incidence *bonds = &builder->incidence[BONDS];
    int *count = &builder->draft.specials.count;
    for (int e = bonds->start[from]; e < bonds->start[from + 1]; e++) {
        int other = other_end(&builder->lists->at[BONDS][bonds->term[e]], from);
        if (other == builder->atom || builder->special_place[other])
            continue;
        TRY(*count < MOST_PER_ATOM);
        builder->specials[*count] = (Special){offset_to(builder, other), (uint16_t)level, false};
        builder->special_atom[*count] = other;
        builder->special_place[other] = ++*count;
    }
    return true;
}

/* Two atoms of a term that are n places apart span a pair if that is n bonds apart. */
static void mark_spanned(Builder *builder, int kind) {
    const Incidence *incidence = &builder->incidence[kind];
    for (int e = incidence->start[builder->atom]; e < incidence->start[builder->atom + 1]; e++) {
        const int *atom = builder->lists->at[kind][incidence->term[e]].atom;
        int own = 0;
        while (atom[own] != builder->atom)
            own++;
        for (int k = 0; k < term_atom_count(kind); k++) {
            int place = builder->special_place[atom[k]], level = abs(k - own) - 1;
            if (place && level > SPECIAL_12 && builder->specials[place - 1].level == level)
                builder->specials[place - 1].spanned = true;
        }
    }
}

/* A breadth-first search, three bonds deep. */
static bool draft_specials(Builder *builder) {
    Slice *found = &builder->draft.specials;
    *found = (Slice){0};
    TRY(reach_from(builder, builder->atom, SPECIAL_12));
    for (int s = 0; s < found->count && builder->specials[s].level < SPECIAL_14; s++)
        TRY(reach_from(builder, builder->special_atom[s], builder->specials[s].level + 1));
    mark_spanned(builder, ANGLES);
    mark_spanned(builder, DIHEDRALS);
    for (int s = 0; s < found->count; s++)
        builder->special_place[builder->special_atom[s]] = 0;
    return true;
}

/* For Partners and Specials, which begin with their offset. */
static int compare_offsets(const void *a, const void *b) {
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

/* What makes a pattern what it is, as runs of bytes. */
enum { TERM_COUNTS, TERMS, PARTNERS, SPECIALS, PART_COUNT };

typedef struct {
    int term_counts[TERM_KINDS];
    const void *bytes[PART_COUNT];
    size_t size[PART_COUNT];
} Contents;

static void list_contents(Contents *contents, const Pattern *pattern, const Term *terms,
                          const Partner *partners, const Special *specials) {
    *contents = (Contents){
        .bytes = {contents->term_counts, terms + pattern->terms[0].first,
                  partners + pattern->partners.first, specials + pattern->specials.first},
        .size = {sizeof contents->term_counts, term_count_of(pattern) * sizeof(Term),
                 pattern->partners.count * sizeof(Partner),
                 pattern->specials.count * sizeof(Special)}};
    for (int kind = 0; kind < TERM_KINDS; kind++)
        contents->term_counts[kind] = pattern->terms[kind].count;
}

static void list_stored_contents(Contents *contents, Topology *topology, int index) {
    const Pattern *patterns = array_read(&topology->patterns, HOST);
    list_contents(contents, &patterns[index], array_read(&topology->terms, HOST),
                  array_read(&topology->partners, HOST), array_read(&topology->specials, HOST));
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
static int *find_slot(Builder *builder, const Contents *wanted) {
    size_t mask = builder->slot_count - 1, slot = hash_of(wanted) & mask;
    for (Contents held; builder->slots[slot]; slot = (slot + 1) & mask) {
        list_stored_contents(&held, builder->topology, builder->slots[slot] - 1);
        if (are_equal(&held, wanted))
            break;
    }
    return &builder->slots[slot];
}

static void make_room(Builder *builder) {
    size_t count = builder->topology->patterns.count;
    if (2 * count < builder->slot_count)
        return;
    for (builder->slot_count = 1; builder->slot_count < 4 * count;)
        builder->slot_count *= 2;
    free(builder->slots);
    builder->slots = memory_zeroed(builder->slot_count, sizeof(int));
    for (int index = 0; index < (int)count; index++) {
        Contents contents;
        list_stored_contents(&contents, builder->topology, index);
        *find_slot(builder, &contents) = index + 1;
    }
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

static int store_draft(Builder *builder) {
    Topology *topology = builder->topology;
    Pattern pattern = builder->draft;
    int first_term = append(&topology->terms, builder->terms, term_count_of(&pattern));
    for (int kind = 0; kind < TERM_KINDS; kind++)
        pattern.terms[kind].first += first_term;
    pattern.partners.first = append(&topology->partners, builder->partners, pattern.partners.count);
    pattern.specials.first = append(&topology->specials, builder->specials, pattern.specials.count);
    return append(&topology->patterns, &pattern, 1);
}

static bool assign_pattern(Builder *builder, int *pattern) {
    if (!draft_terms(builder) || !draft_partners(builder) || !draft_specials(builder))
        return FAIL("atom %" PRId64 " has more than %d terms, or atoms within three bonds",
                    builder->id[builder->atom], MOST_PER_ATOM);
    const Pattern *draft = &builder->draft;
    qsort(builder->partners, (size_t)draft->partners.count, sizeof(Partner), compare_offsets);
    qsort(builder->specials, (size_t)draft->specials.count, sizeof(Special), compare_offsets);
    Contents contents;
    list_contents(&contents, draft, builder->terms, builder->partners, builder->specials);
    make_room(builder);
    int *slot = find_slot(builder, &contents);
    if (!*slot)
        *slot = store_draft(builder) + 1;
    *pattern = *slot - 1;
    return true;
}

bool patterns_assign(Topology *topology, const TermLists *lists, const int64_t *id, int count,
                     int *pattern) {
    Builder *builder = NEW(Builder);
    builder->topology = topology;
    builder->lists = lists;
    builder->id = id;
    builder->special_place = memory_zeroed((size_t)count, sizeof(int));
    for (int kind = 0; kind < TERM_KINDS; kind++)
        builder->incidence[kind] = incidence_of(lists, kind, count);
    bool ok = true;
    for (; ok && builder->atom < count; builder->atom++)
        ok = assign_pattern(builder, &pattern[builder->atom]);
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        free(builder->incidence[kind].start);
        free(builder->incidence[kind].term);
    }
    free(builder->special_place);
    free(builder->slots);
    free(builder);
    return ok;
}

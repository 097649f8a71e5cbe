#include "system/patterns.h"

#include "base/memory.h"
#include "system/pattern_table.h"

#include <inttypes.h>
#include <limits.h>

void term_lists_add(TermLists *lists, int kind, ListedTerm term) {
    int count = lists->count[kind]++;
    if (count == MOST_LISTED_TERMS)
        error_fatal("a rank can list at most %d %ss; use more ranks", count, kind_names[kind]);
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
    PatternTable table;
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
    bool is_too_far;    /* whether an offset has not fitted */
} Builder;

static int offset_to(Builder *builder, int other) {
    int64_t offset = builder->id[other] - builder->id[builder->atom];
    builder->is_too_far |= llabs(offset) > INT_MAX;
    return (int)offset;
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

static bool assign_pattern(Builder *builder, int *pattern) {
    if (!draft_terms(builder) || !draft_partners(builder) || !draft_specials(builder))
        return FAIL("atom %" PRId64 " has more than %d terms, or atoms within three bonds",
                    builder->id[builder->atom], MOST_PER_ATOM);
    if (builder->is_too_far)
        return FAIL("the id of atom %" PRId64
                    " differs by more than %d from that of an atom in its "
                    "terms or within three bonds; number the atoms of a molecule more closely",
                    builder->id[builder->atom], INT_MAX);
    const Pattern *draft = &builder->draft;
    qsort(builder->partners, (size_t)draft->partners.count, sizeof(Partner), compare_offsets);
    qsort(builder->specials, (size_t)draft->specials.count, sizeof(Special), compare_offsets);
    *pattern =
        pattern_table_enter(&builder->table, (PatternParts){draft, builder->terms,
                                                            builder->partners, builder->specials});
    return true;
}

/* The first `count` atoms, and any further ones that the terms name. */
static int count_named_atoms(const TermLists *lists, int count) {
    for (int kind = 0; kind < TERM_KINDS; kind++)
        for (int t = 0; t < lists->count[kind]; t++)
            for (int k = 0; k < term_atom_count(kind); k++)
                count = int_max(count, lists->at[kind][t].atom[k] + 1);
    return count;
}

bool patterns_assign(Topology *topology, const TermLists *lists, const int64_t *id, int count,
                     int *pattern) {
    int named = count_named_atoms(lists, count);
    Builder *builder = NEW(Builder);
    builder->table.topology = topology;
    builder->lists = lists;
    builder->id = id;
    builder->special_place = memory_zeroed((size_t)named, sizeof(int));
    for (int kind = 0; kind < TERM_KINDS; kind++)
        builder->incidence[kind] = incidence_of(lists, kind, named);
    bool ok = true;
    for (; ok && builder->atom < count; builder->atom++)
        ok = assign_pattern(builder, &pattern[builder->atom]);
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        free(builder->incidence[kind].start);
        free(builder->incidence[kind].term);
    }
    free(builder->special_place);
    pattern_table_release(&builder->table);
    free(builder);
    return ok;
}

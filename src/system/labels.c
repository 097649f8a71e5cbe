/* The numbers of types and their labels, which system/topology.h declares. */
#include "base/memory.h"
#include "system/atom_style.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static const char *const type_names[TYPE_KINDS] = {"bond type", "angle type", "dihedral type",
                                                   "improper type", "atom type"};

int type_count_of(const System *system, int kind) {
    return kind == ATOM_TYPES ? system->atoms.type_count : system->topology.type_count[kind];
}

bool type_count_set(System *system, int kind, int64_t count) {
    int limit = kind == ATOM_TYPES ? MOST_ATOM_TYPES : MOST_TERM_TYPES;
    if (count > limit)
        return FAIL("%" PRId64 " %ss exceed the limit of %d", count, type_names[kind], limit);
    if (kind == ATOM_TYPES) {
        atoms_set_type_count(&system->atoms, (int)count);
        return true;
    }
    TRY(count == 0 || atom_style_check_allows(system, kind));
    system->topology.type_count[kind] = (int)count;
    return true;
}

const char *label_of(const System *system, int kind, int type) {
    const Labels *labels = &system->topology.labels[kind];
    return type >= 1 && type <= labels->count ? labels->of_type[type] : NULL;
}

/* 0 if there is none. */
static int type_labelled(const Labels *labels, const char *label) {
    for (int type = 1; type <= labels->count; type++)
        if (labels->of_type[type] && strcmp(labels->of_type[type], label) == 0)
            return type;
    return 0;
}

static bool is_label(const char *word) {
    return *word && !isdigit((unsigned char)*word) && !strchr("*#", *word) && !strpbrk(word, " \t");
}

static bool label_set(System *system, int kind, int type, const char *label) {
    Labels *labels = &system->topology.labels[kind];
    if (!is_label(label))
        return FAIL("'%s' cannot be a type label, which has no spaces and does not begin with a "
                    "digit, * or #",
                    label);
    if (strlen(label) > LONGEST_LABEL)
        return FAIL("a type label has at most %d letters", LONGEST_LABEL);
    int owner = type_labelled(labels, label);
    if (owner != 0 && owner != type)
        return FAIL("the label '%s' already belongs to %s %d", label, type_names[kind], owner);
    int count = type_count_of(system, kind);
    if (labels->count < count)
        labels->of_type = memory_resize(labels->of_type, (size_t)count + 1, sizeof(char *));
    while (labels->count < count)
        labels->of_type[++labels->count] = NULL;
    free(labels->of_type[type]);
    labels->of_type[type] = memory_text(label);
    return true;
}

void labels_clear(Topology *topology) {
    for (int kind = 0; kind < TYPE_KINDS; kind++) {
        Labels *labels = &topology->labels[kind];
        for (int type = 1; type <= labels->count; type++)
            free(labels->of_type[type]);
        free(labels->of_type);
        *labels = (Labels){0};
    }
}

static bool next_is_label(const Words *words, const System *system, int kind) {
    const char *word = words_peek(words);
    double number = 0;
    return system->topology.labels[kind].count > 0 && is_label(word) &&
           !text_to_number(word, &number);
}

static bool check_types_exist(const System *system, int kind) {
    return type_count_of(system, kind) > 0 ||
           FAIL("there are no %ss; give their number in the data file's header, or to create_box",
                type_names[kind]);
}

bool label_read(System *system, int kind, Words *words) {
    int type = 0;
    const char *label = NULL;
    TRY(check_types_exist(system, kind));
    TRY(words_int(words, type_names[kind], 1, type_count_of(system, kind), &type));
    TRY(words_text(words, "label", &label));
    return label_set(system, kind, type, label);
}

bool words_type(Words *words, const System *system, int kind, int *type) {
    TRY(check_types_exist(system, kind));
    if (!next_is_label(words, system, kind))
        return words_int(words, type_names[kind], 1, type_count_of(system, kind), type);
    const char *label = words->word[words->next++];
    *type = type_labelled(&system->topology.labels[kind], label);
    return *type != 0 || FAIL("no %s has the label '%s'", type_names[kind], label);
}

bool words_type_range(Words *words, const System *system, int kind, int *first, int *last) {
    TRY(check_types_exist(system, kind));
    if (next_is_label(words, system, kind)) {
        TRY(words_type(words, system, kind, first));
        *last = *first;
        return true;
    }
    int64_t low = 0, high = 0;
    TRY(words_range(words, type_names[kind], type_count_of(system, kind), &low, &high));
    *first = (int)low;
    *last = (int)high;
    return true;
}

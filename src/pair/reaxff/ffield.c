#include "pair/reaxff/ffield.h"

#include "base/memory.h"
#include "base/text.h"
#include "pair/potential_file.h"

#include <string.h>
#include <strings.h>

enum { MOST_ENTRIES = 200000, GENERAL_PARAMETER_COUNT = 39, MOST_ROWS = 5, MOST_COLUMNS = 8 };

/* A row's fields after its elements. Words beyond them are ignored, as published files have some.
 */
typedef struct {
    const char *fields[MOST_COLUMNS + 1]; /* ends with NULL */
    enum { LAST_IS_NEEDED, LAST_IS_OPTIONAL, LAST_IS_FOR_LG, ALL_ARE_FOR_LG } need;
} RowLayout;

typedef struct {
    const char *name;
    size_t offset; /* in Ffield */
    int least_count;
    int legend_rows; /* comments between the count and the entries */
    bool is_named, is_optional, has_wildcards;
    int element_count;
    RowLayout rows[MOST_ROWS];
} SectionLayout;

static const SectionLayout layouts[] = {
    {"general parameters", offsetof(Ffield, general), .least_count = GENERAL_PARAMETER_COUNT,
     .rows = {{.fields = {"the value"}}}},
    {"atoms", offsetof(Ffield, elements), .least_count = 1, .legend_rows = 3, .is_named = true,
     .rows = {{.fields = {"r_sigma", "valence", "mass", "r_vdw", "epsilon", "gamma", "r_pi",
                          "valence_e"}},
              {.fields = {"alpha", "gamma_w", "valence_angle", "p_ovun5", "the fifth field", "chi",
                          "eta", "p_hbond"}},
              {.fields = {"r_pipi", "p_lp2", "the heat increment", "p_boc4", "p_boc3", "p_boc5",
                          "the seventh field", "the eighth field"}},
              {.fields = {"p_ovun2", "p_val3", "the third field", "valence_boc", "p_val5", "r_core",
                          "e_core", "a_core"}},
              {{"C_lg (for 'lgvdw yes')", "r_lg (for 'lgvdw yes')"}, ALL_ARE_FOR_LG}}},
    {"bonds", offsetof(Ffield, bonds), .legend_rows = 1, .element_count = 2,
     .rows = {{.fields = {"De_sigma", "De_pi", "De_pipi", "p_be1", "p_bo5", "v13cor", "p_bo6",
                          "p_ovun1"}},
              {{"p_be2", "p_bo3", "p_bo4", "the fourth field", "p_bo1", "p_bo2", "ovc"},
               LAST_IS_OPTIONAL}}},
    {"off-diagonal terms", offsetof(Ffield, off_diagonals), .element_count = 2,
     .rows = {{{"epsilon", "r_vdw", "alpha", "r_sigma", "r_pi", "r_pipi", "C_lg (for 'lgvdw yes')"},
               LAST_IS_FOR_LG}}},
    {"angles", offsetof(Ffield, angles), .element_count = 3,
     .rows = {{.fields = {"theta_00", "p_val1", "p_val2", "p_coa1", "p_val7", "p_pen1",
                          "p_val4"}}}},
    {"torsions", offsetof(Ffield, torsions), .has_wildcards = true, .element_count = 4,
     .rows = {{.fields = {"V1", "V2", "V3", "p_tor1", "p_cot1"}}}},
    {"hydrogen bonds", offsetof(Ffield, hbonds), .is_optional = true, .element_count = 3,
     .rows = {{.fields = {"r_hb", "p_hb1", "p_hb2", "p_hb3"}}}},
};

typedef struct {
    PotentialFile file;
    bool has_lg;
    bool row_is_unread; /* the current row was only looked at */
} Reader;

static FfieldSection *section_of(Ffield *ffield, const SectionLayout *layout) {
    return (FfieldSection *)((char *)ffield + layout->offset);
}

static bool next_row(Reader *reader) {
    bool found = reader->row_is_unread || potential_file_next_row(&reader->file);
    reader->row_is_unread = false;
    return found || FAIL("the file ends too early");
}

static int count_numbers(const Words *words) {
    int count = 0;
    double number = 0;
    for (int w = 0; w < words->count; w++)
        count += text_to_number(words->word[w], &number);
    return count;
}

/* Skips up to `count` rows, but none that has as many numbers as `data_numbers`. */
static void skip_comments(Reader *reader, int count, int data_numbers) {
    for (int k = 0; k < count && !reader->row_is_unread && next_row(reader); k++)
        reader->row_is_unread = count_numbers(&reader->file.words) >= data_numbers;
}

static bool read_name(Words *words, FfieldEntry *entry) {
    const char *name = NULL;
    TRY(words_text(words, "the element's name", &name));
    if (words->count == 2 && count_numbers(words) == 2)
        return FAIL("two numbers stand where an element should begin; if they are those of the "
                    "low-gradient correction, add 'lgvdw yes' to pair_style");
    if (strlen(name) >= sizeof entry->name)
        return FAIL("the element's name '%s' is longer than %d letters", name,
                    ELEMENT_NAME_SIZE - 1);
    memcpy(entry->name, name, strlen(name));
    return true;
}

static bool read_elements(Words *words, const SectionLayout *layout, FfieldEntry *entry) {
    static const char *const names[MOST_ENTRY_ELEMENTS] = {
        "the first element", "the second element", "the third element", "the fourth element"};
    for (int k = 0; k < layout->element_count && k < COUNT_OF(names); k++) {
        bool may_be_any = layout->has_wildcards && (k == 0 || k == layout->element_count - 1);
        TRY(words_int(words, names[k], may_be_any ? ANY_ELEMENT : 1, MOST_ENTRIES,
                      &entry->elements[k]));
    }
    return !layout->is_named || read_name(words, entry);
}

/* Moves *value past the row's fields. */
static bool read_fields(Reader *reader, const RowLayout *row, double **value) {
    Words *words = &reader->file.words;
    for (const char *const *field = row->fields; *field; field++, ++*value) {
        bool is_absent = row->need == LAST_IS_OPTIONAL
                             ? words_left(words) == 0
                             : row->need == LAST_IS_FOR_LG && !reader->has_lg;
        if (field[1] || !is_absent)
            TRY(words_number(words, *field, *value));
    }
    return true;
}

static bool read_entry(Reader *reader, const SectionLayout *layout, FfieldEntry *entry) {
    double *value = entry->values;
    for (int r = 0; r < MOST_ROWS && layout->rows[r].fields[0]; r++) {
        if (layout->rows[r].need == ALL_ARE_FOR_LG && !reader->has_lg)
            continue;
        TRY(next_row(reader));
        TRY(r > 0 || read_elements(&reader->file.words, layout, entry));
        TRY(read_fields(reader, &layout->rows[r], &value));
    }
    return true;
}

static bool read_count(Reader *reader, const SectionLayout *layout, int *count) {
    Words *words = &reader->file.words;
    if (!next_row(reader))
        return layout->is_optional;
    if (words->count > 2 && count_numbers(words) == words->count)
        return FAIL("an entry stands where the number of entries should; is the count of the "
                    "section before too low?");
    return words_int(words, "the number of entries", layout->least_count, MOST_ENTRIES, count);
}

static bool read_section(Reader *reader, const SectionLayout *layout, FfieldSection *section) {
    enum { NUMBERS_OF_AN_ENTRY = 5 };
    if (!read_count(reader, layout, &section->count))
        return FAIL_AT("%s", layout->name);
    section->at = memory_zeroed((size_t)section->count, sizeof *section->at);
    skip_comments(reader, layout->legend_rows, NUMBERS_OF_AN_ENTRY);
    for (int k = 0; k < section->count; k++)
        if (!read_entry(reader, layout, &section->at[k]))
            return FAIL_AT("%s, entry %d of %d", layout->name, k + 1, section->count);
    return true;
}

/* The first line is a title. If it is blank, the title may follow. */
static void skip_title(Reader *reader) {
    double number = 0;
    if (potential_file_next_line(&reader->file) && reader->file.words.count == 0 &&
        next_row(reader))
        reader->row_is_unread = text_to_number(words_peek(&reader->file.words), &number);
}

bool ffield_read(Ffield *ffield, const PairContext *context, const char *name, bool has_lg) {
    Reader reader = {.has_lg = has_lg};
    *ffield = (Ffield){.has_lg = has_lg};
    TRY(potential_file_open(&reader.file, context, "force field", name, "!"));
    skip_title(&reader);
    bool ok = true;
    for (int s = 0; ok && s < COUNT_OF(layouts); s++)
        ok = read_section(&reader, &layouts[s], section_of(ffield, &layouts[s]));
    return potential_file_close(&reader.file, ok);
}

void ffield_release(Ffield *ffield) {
    for (int s = 0; s < COUNT_OF(layouts); s++)
        free(section_of(ffield, &layouts[s])->at);
    *ffield = (Ffield){0};
}

static bool lacks_element(const FfieldSection *elements, const char *word) {
    Text names = {0};
    for (int e = 0; e < elements->count; e++) {
        text_append_all(&names, " ");
        text_append_all(&names, elements->at[e].name);
    }
    error_set("the force field has no element '%s'; it has%s", word, names.chars);
    free(names.chars);
    return false;
}

bool ffield_find_element(const Ffield *ffield, const char *word, int *element) {
    const FfieldSection *elements = &ffield->elements;
    int64_t number = 0;
    *element = 0;
    for (int e = 1; e <= elements->count; e++) {
        if (strcasecmp(elements->at[e - 1].name, word) != 0)
            continue;
        if (*element)
            return FAIL("the force field's elements %d and %d are both named '%s'; give the number "
                        "of one instead",
                        *element, e, word);
        *element = e;
    }
    if (!*element && text_to_int64(word, &number) && number >= 1 && number <= elements->count)
        *element = (int)number;
    return *element || lacks_element(elements, word);
}

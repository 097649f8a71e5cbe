#define BONDED_SETUP
#include "bonded/bonded.h"

#include "base/memory.h"
#include "base/text.h"
#include "bonded/rows.h"
#include "bonded/styles.h"

#include <string.h>

typedef struct {
    const char *name;
    BondedForm form;
    const BondedPotential *potential;
} Style;

/* The style `zero` has no forces, but may give a constraint its length or angle. */
static const BondedPotential nothing = {.equilibrium = NULL};
static const BondedPotential length_only = {
    .sets = {{.fields = {{"r0", FIELD_NUMBER, .offset = 0}}}}, .equilibrium = "r0"};
static const BondedPotential angle_only = {
    .sets = {{.fields = {{"theta0", FIELD_CUSTOM, .parse = read_degrees}}}},
    .equilibrium = "theta0"};

enum { STYLE_NONE, STYLE_HYBRID, STYLE_ZERO };
#define COMMON_STYLES(zero)                                                                        \
    {"none", NO_FORM, &nothing}, {"hybrid", NO_FORM, &nothing}, {"zero", NO_FORM, zero},
#define DESCRIBE(name, potential, Coefficients) {name, FORM_##potential, &potential##_potential},
static const Style bond_styles[] = {COMMON_STYLES(&length_only) BOND_STYLES(DESCRIBE)};
static const Style angle_styles[] = {COMMON_STYLES(&angle_only) ANGLE_STYLES(DESCRIBE)};
static const Style dihedral_styles[] = {COMMON_STYLES(&nothing) DIHEDRAL_STYLES(DESCRIBE)};
static const Style improper_styles[] = {COMMON_STYLES(&nothing) IMPROPER_STYLES(DESCRIBE)};

static const struct {
    const char *what;
    const Style *styles;
    int count;
} catalogue[TERM_KINDS] = {{"bond style", bond_styles, COUNT_OF(bond_styles)},
                           {"angle style", angle_styles, COUNT_OF(angle_styles)},
                           {"dihedral style", dihedral_styles, COUNT_OF(dihedral_styles)},
                           {"improper style", improper_styles, COUNT_OF(improper_styles)}};

const BondedSection bonded_sections[BONDED_SECTION_COUNT] = {
    {"Bond Coeffs", BONDS, NULL},
    {"Angle Coeffs", ANGLES, NULL},
    {"BondBond Coeffs", ANGLES, "bb"},
    {"BondAngle Coeffs", ANGLES, "ba"},
    {"Dihedral Coeffs", DIHEDRALS, NULL},
    {"AngleAngleTorsion Coeffs", DIHEDRALS, "aat"},
    {"EndBondTorsion Coeffs", DIHEDRALS, "ebt"},
    {"MiddleBondTorsion Coeffs", DIHEDRALS, "mbt"},
    {"BondBond13 Coeffs", DIHEDRALS, "bb13"},
    {"AngleTorsion Coeffs", DIHEDRALS, "at"},
    {"Improper Coeffs", IMPROPERS, NULL},
    {"AngleAngle Coeffs", IMPROPERS, "aa"},
};

typedef struct {
    const Style *style; /* NULL until coefficients are given */
    TypeRow row;
    char *given[MOST_COEFFICIENT_SETS]; /* each set's words, which are printed as they came */
} TypeEntry;

typedef struct {
    int style;                 /* in the kind's catalogue */
    uint64_t sub_styles;       /* of a hybrid, a bit for each */
    bool ignores_coefficients; /* `zero nocoeff` */
    TypeEntry *types;          /* from 1 */
    int type_count;
} KindSettings;

struct Bonded {
    KindSettings kinds[TERM_KINDS];
};

static void forget_type(TypeEntry *entry) {
    for (int set = 0; set < MOST_COEFFICIENT_SETS; set++)
        free(entry->given[set]);
    *entry = (TypeEntry){0};
}

static void forget_types(KindSettings *settings) {
    for (int type = 1; type <= settings->type_count; type++)
        forget_type(&settings->types[type]);
    free(settings->types);
}

Bonded *bonded_new(void) {
    return NEW(Bonded);
}

void bonded_free(Bonded *bonded) {
    for (int kind = 0; bonded && kind < TERM_KINDS; kind++)
        forget_types(&bonded->kinds[kind]);
    free(bonded);
}

static bool read_style_name(Words *words, TermKind kind, int *style) {
    return words_row(words, catalogue[kind].what, catalogue[kind].styles, catalogue[kind].count,
                     sizeof(Style), style);
}

static bool read_style(Words *words, TermKind kind, KindSettings *settings, int *style) {
    TRY(read_style_name(words, kind, style));
    if (*style == STYLE_ZERO)
        settings->ignores_coefficients = words_accept(words, "nocoeff");
    return true;
}

bool bonded_set_style(Bonded *bonded, TermKind kind, Words *words) {
    KindSettings settings = {0};
    TRY(read_style(words, kind, &settings, &settings.style));
    while (settings.style == STYLE_HYBRID && (words_left(words) > 0 || !settings.sub_styles)) {
        int sub_style = 0;
        TRY(read_style(words, kind, &settings, &sub_style));
        if (sub_style < STYLE_ZERO)
            return FAIL("a hybrid cannot have '%s' as a sub-style",
                        catalogue[kind].styles[sub_style].name);
        settings.sub_styles |= UINT64_C(1) << sub_style;
    }
    TRY(words_end(words));
    forget_types(&bonded->kinds[kind]);
    bonded->kinds[kind] = settings;
    return true;
}

static const Style *style_of(const Bonded *bonded, TermKind kind) {
    return &catalogue[kind].styles[bonded->kinds[kind].style];
}

const char *bonded_style_name(const Bonded *bonded, TermKind kind) {
    return style_of(bonded, kind)->name;
}

const char *bonded_style_listed(TermKind kind, int number) {
    return number < catalogue[kind].count ? catalogue[kind].styles[number].name : NULL;
}

/* Frees `words`, which have spaces between them. */
static void recite_words(Text *commands, char *words) {
    for (char *space = words; (space = strchr(space, ' '));)
        *space = '\t';
    text_append_all(commands, words);
    free(words);
}

static void recite_style(const KindSettings *settings, TermKind kind, Text *commands) {
    recite_words(commands, memory_printf("%s_style", kind_names[kind]));
    for (int style = 0; style < catalogue[kind].count; style++)
        if (style == settings->style || settings->sub_styles >> style & 1)
            recite_words(commands,
                         memory_printf(" %s%s", catalogue[kind].styles[style].name,
                                       style == STYLE_ZERO && settings->ignores_coefficients
                                           ? " nocoeff"
                                           : ""));
    text_append_all(commands, "\n");
}

static void recite_type(const KindSettings *settings, TermKind kind, int type, Text *commands) {
    const TypeEntry *entry = &settings->types[type];
    bool is_hybrid = settings->style == STYLE_HYBRID;
    for (int set = 0; set < MOST_COEFFICIENT_SETS; set++)
        if (entry->given[set])
            recite_words(commands,
                         memory_printf("%s_coeff %d%s%s%s%s%s\n", kind_names[kind], type,
                                       is_hybrid ? " " : "", is_hybrid ? entry->style->name : "",
                                       set > 0 ? " " : "",
                                       set > 0 ? entry->style->potential->sets[set].keyword : "",
                                       entry->given[set]));
}

void bonded_recite(const Bonded *bonded, Text *commands) {
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        const KindSettings *settings = &bonded->kinds[kind];
        if (settings->style != STYLE_NONE)
            recite_style(settings, (TermKind)kind, commands);
        for (int type = 1; type <= settings->type_count; type++)
            recite_type(settings, (TermKind)kind, type, commands);
    }
}

/* The set of a cross term; 0 if `keyword` is NULL, and -1 if there is no such set. */
static int find_set(const Style *style, const char *keyword) {
    for (int set = 1; keyword && set < MOST_COEFFICIENT_SETS; set++) {
        const char *own = style->potential->sets[set].keyword;
        if (own && strcmp(own, keyword) == 0)
            return set;
    }
    return keyword ? -1 : 0;
}

static int field_count(const CoefficientSet *set) {
    int count = 0;
    while (count < MOST_SET_FIELDS && set->fields[count].name)
        count++;
    return count;
}

static char *join_words(Words words) {
    Text text = {0};
    text_append_all(&text, "");
    for (; words.next < words.count; words.next++) {
        text_append_all(&text, " ");
        text_append_all(&text, words.word[words.next]);
    }
    return text.chars;
}

static bool read_set(TypeEntry *entry, const Style *style, int set, Words *words) {
    const CoefficientSet *fields = &style->potential->sets[set];
    TypeRow row = entry->style == style ? entry->row : (TypeRow){.form = style->form};
    Words given = *words;
    if (style->form != NO_FORM || words_left(words) > 0)
        TRY(fields_read_values(words, fields->fields, field_count(fields), &row.as));
    TRY(words_end(words));
    if (entry->style != style)
        forget_type(entry);
    free(entry->given[set]);
    entry->given[set] = join_words(given);
    entry->style = style;
    entry->row = row;
    return true;
}

static void make_room(KindSettings *settings, int type_count) {
    if (type_count <= settings->type_count)
        return;
    settings->types = memory_resize(settings->types, (size_t)type_count + 1, sizeof(TypeEntry));
    while (settings->type_count < type_count)
        settings->types[++settings->type_count] = (TypeEntry){0};
}

static bool read_sub_style(const KindSettings *settings, TermKind kind, Words *words, int *style) {
    const char *name = words_peek(words);
    TRY(read_style_name(words, kind, style));
    return *style == STYLE_NONE || (settings->sub_styles >> *style & 1) ||
           FAIL("%s is not among the sub-styles of %s_style hybrid", name, kind_names[kind]);
}

/* A script names a cross term by a word among the coefficients, and a data file by its `section`.
 */
static bool read_coefficients(Bonded *bonded, System *system, TermKind kind,
                              const BondedSection *section, Words *words) {
    KindSettings *settings = &bonded->kinds[kind];
    int index = settings->style, first = 0, last = 0;
    if (index == STYLE_NONE)
        return FAIL("there is no %s style yet; put %s_style first", kind_names[kind],
                    kind_names[kind]);
    TRY(words_type_range(words, system, kind, &first, &last));
    if (index == STYLE_HYBRID && words_accept(words, "skip"))
        return true;
    TRY(index != STYLE_HYBRID || read_sub_style(settings, kind, words, &index));
    const Style *style = &catalogue[kind].styles[index];
    int set = find_set(style, section ? section->keyword : words_peek(words));
    if (index == STYLE_NONE || (index == STYLE_ZERO && settings->ignores_coefficients))
        words->next = words->count;
    else if (section && set < 0)
        return FAIL("%s style %s has no %s", kind_names[kind], style->name, section->name);
    words->next += !section && set > 0;

    make_room(settings, last);
    for (int type = first, start = words->next; type <= last; type++) {
        words->next = start;
        TRY(read_set(&settings->types[type], style, int_max(set, 0), words));
    }
    return true;
}

bool bonded_set_coefficients(Bonded *bonded, System *system, TermKind kind, Words *words) {
    return read_coefficients(bonded, system, kind, NULL, words);
}

bool bonded_read_row(Bonded *bonded, System *system, const BondedSection *section, Words *words) {
    return read_coefficients(bonded, system, section->kind, section, words);
}

/* A type's entry, if it has all its coefficients. */
static bool find_entry(const Bonded *bonded, TermKind kind, int type, const TypeEntry **entry) {
    const KindSettings *settings = &bonded->kinds[kind];
    const char *name = kind_names[kind];
    if (type > settings->type_count || !settings->types[type].given[0])
        return FAIL("%s type %d has no coefficients; set them with %s_coeff or in the data file",
                    name, type, name);
    *entry = &settings->types[type];
    for (int set = 1; set < MOST_COEFFICIENT_SETS; set++) {
        const char *keyword = (*entry)->style->potential->sets[set].keyword;
        if (keyword && !(*entry)->given[set])
            return FAIL("%s type %d has no '%s' coefficients, which style %s needs even if they "
                        "are 0; set them with %s_coeff or in the data file",
                        name, type, keyword, (*entry)->style->name, name);
    }
    return true;
}

/* The value of a field of the first set; 0 if `name` is NULL. */
static double coefficient(const TypeEntry *entry, const char *name) {
    const CoefficientSet *set = &entry->style->potential->sets[0];
    double value = 0;
    for (int k = 0; name && k < field_count(set); k++)
        if (strcmp(set->fields[k].name, name) == 0)
            memcpy(&value, (const char *)&entry->row.as + set->fields[k].offset, sizeof value);
    return value;
}

bool bonded_equilibrium(const Bonded *bonded, TermKind kind, int type, double *value) {
    const TypeEntry *entry = NULL;
    TRY(find_entry(bonded, kind, type, &entry));
    *value = coefficient(entry, entry->style->potential->equilibrium);
    return *value > 0 || FAIL("%s type %d, of style %s, has no equilibrium %s", kind_names[kind],
                              type, entry->style->name, kind == BONDS ? "length" : "angle");
}

bool bonded_make_rows(const Bonded *bonded, const System *system, TermKind kind, Array *rows,
                      RowTraits *traits) {
    *traits = (RowTraits){.has_style = bonded->kinds[kind].style != STYLE_NONE};
    int type_count = traits->has_style ? type_count_of(system, kind) : 0;
    array_reset(rows, (size_t)type_count + 1);
    TypeRow *row = array_zero(rows, HOST);
    for (int type = 1; type <= type_count; type++) {
        const TypeEntry *entry = NULL;
        TRY(find_entry(bonded, kind, type, &entry));
        const BondedPotential *potential = entry->style->potential;
        row[type] = entry->row;
        if (potential->derive)
            potential->derive(&row[type].as);
        row[type].one_four_weight = coefficient(entry, potential->one_four_weight);
        row[type].shifts_one_four = potential->shifts_one_four;
        traits->has_forces |= row[type].form != NO_FORM;
        traits->has_one_four |= row[type].one_four_weight > 0;
        traits->can_break |= potential->can_break;
    }
    return true;
}

/* Like LAMMPS, it leaves a hybrid's coefficients to the script. */
bool bonded_can_print(const Bonded *bonded, const System *system, const BondedSection *section) {
    int type_count = type_count_of(system, section->kind);
    bool can = type_count > 0 && bonded->kinds[section->kind].style >= STYLE_ZERO &&
               find_set(style_of(bonded, section->kind), section->keyword) >= 0;
    const TypeEntry *entry = NULL;
    for (int type = 1; can && type <= type_count; type++)
        can = find_entry(bonded, section->kind, type, &entry);
    return can;
}

void bonded_print_row(const Bonded *bonded, const BondedSection *section, int type, FILE *file) {
    const TypeEntry *entry = &bonded->kinds[section->kind].types[type];
    fputs(entry->given[find_set(entry->style, section->keyword)], file);
}

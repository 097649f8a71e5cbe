/* `pair_style eam`, `eam/alloy` and `eam/fs`, and their `pair_coeff`. A style's number is its
 * EamFormat. */
#include "base/memory.h"
#include "pair/eam/term.h"
#include "pair/family.h"

/* In the script's lengths. Sites are good to 3e-8 and tell separations of up to 64, and listed
 * atoms drift apart. */
static const double SHORTEST_CUTOFF = 0.1, LONGEST_LIST_CUTOFF = 48;

typedef struct {
    Pair base;
    /* With `eam`, one for each pair_coeff, of which those that no type uses are empty. */
    EamModel files[MOST_EAM_ELEMENTS];
    /* By type from 0: with `eam` the type's file, else its element in the only file. */
    int element_of[MOST_ATOM_TYPES];
} Eam;

static void release(Pair *pair) {
    for (int k = 0; k < MOST_EAM_ELEMENTS; k++)
        eam_model_release(&((Eam *)pair)->files[k]);
}

static int file_count(const Eam *self) {
    int count = 0;
    for (int k = 0; k < MOST_EAM_ELEMENTS; k++)
        count += self->files[k].element_count > 0;
    return count;
}

static bool set_style(Pair *pair, const PairContext *context, Words *words) {
    (void)context;
    Eam *self = (Eam *)pair;
    if (file_count(self) == 0)
        for (int t = 0; t < MOST_ATOM_TYPES; t++)
            self->element_of[t] = NO_ELEMENT;
    return words_end(words);
}

static void set_mass(System *system, int type, double mass) {
    ((double *)array_modify(&system->atoms.mass, HOST))[type] = mass;
}

/* Empties the files that no type uses, and returns an empty one, or -1. */
static int drop_unused_files(Eam *self, int type_count) {
    bool used[MOST_EAM_ELEMENTS] = {false};
    for (int t = 0; t < type_count; t++)
        if (self->element_of[t] != NO_ELEMENT)
            used[self->element_of[t]] = true;
    int empty = -1;
    for (int k = MOST_EAM_ELEMENTS - 1; k >= 0; k--)
        if (!used[k]) {
            eam_model_release(&self->files[k]);
            empty = k;
        }
    return empty;
}

static bool assign_funcfl(Eam *self, const PairContext *context, Words *words) {
    System *system = context->system;
    TypePairs pairs;
    const char *name = NULL;
    TRY(type_pairs_read(words, system, &pairs));
    TRY(words_text(words, "the potential file", &name) && words_end(words));
    int low = int_max(pairs.first_i, pairs.first_j), high = int_min(pairs.last_i, pairs.last_j);
    if (low > high)
        return FAIL("pair style eam takes a file for each type with itself, and mixes the rest");
    int file = drop_unused_files(self, system->atoms.type_count);
    if (file < 0)
        return FAIL("pair style eam takes at most %d files", MOST_EAM_ELEMENTS);
    bool ok = eam_model_read(&self->files[file], context, EAM_FUNCFL, name);
    for (int type = low; ok && type <= high; type++) {
        self->element_of[type - 1] = file;
        set_mass(system, type, self->files[file].masses[0]);
    }
    drop_unused_files(self, system->atoms.type_count);
    return ok;
}

static bool map_types(Eam *self, System *system, Words *words) {
    const EamModel *model = &self->files[0];
    for (int t = 0; t < system->atoms.type_count; t++) {
        self->element_of[t] = NO_ELEMENT;
        if (words_accept(words, "NULL"))
            continue;
        TRY(words_row(words, "element", model->names, model->element_count, sizeof(char *),
                      &self->element_of[t]));
        set_mass(system, t + 1, model->masses[self->element_of[t]]);
    }
    return true;
}

static bool assign_setfl(Eam *self, const PairContext *context, Words *words) {
    int type_count = context->system->atoms.type_count;
    const char *name = NULL;
    for (int k = 0; k < 2; k++)
        if (!words_accept(words, "*"))
            return FAIL("pair style %s takes 'pair_coeff * * FILE ELEMENTS'",
                        self->base.style_name);
    TRY(words_text(words, "the potential file", &name));
    if (words_left(words) != type_count)
        return FAIL("there are %d atom types but %d elements; name an element, or NULL, for each",
                    type_count, words_left(words));
    release(&self->base);
    bool ok = eam_model_read(&self->files[0], context, (EamFormat)self->base.style, name) &&
              (map_types(self, context->system, words) || FAIL_AT("%s", name));
    if (!ok)
        release(&self->base);
    return ok;
}

static bool set_coefficients(Pair *pair, const PairContext *context, Words *words) {
    return (pair->style == EAM_FUNCFL ? assign_funcfl : assign_setfl)((Eam *)pair, context, words);
}

/* In a hybrid, a type that the style serves with no type takes no part. */
static int element_in_use(const Eam *self, int type, int type_count) {
    for (int other = 1; other <= type_count; other++)
        if (pair_serves(&self->base, type, other))
            return self->element_of[type - 1];
    return NO_ELEMENT;
}

static bool check_types(const Eam *self, int type_count) {
    const Pair *pair = &self->base;
    for (int i = 1; i <= type_count; i++)
        if (pair->style == EAM_FUNCFL && pair_serves(pair, i, i) &&
            self->element_of[i - 1] == NO_ELEMENT)
            return FAIL("atom type %d has no potential file; give 'pair_coeff %d %d FILE'", i, i,
                        i);
    return true;
}

static bool check(const Pair *pair, const PairRun *run, PairNeeds *needs) {
    const Eam *self = (const Eam *)pair;
    if (file_count(self) == 0)
        return FAIL("pair style %s has no potential file; give one with pair_coeff",
                    pair->style_name);
    TRY(check_types(self, run->system->atoms.type_count));
    double cutoff = 0;
    for (int k = 0; k < MOST_EAM_ELEMENTS; k++)
        cutoff = fmax(cutoff, self->files[k].cutoff);
    if (cutoff < SHORTEST_CUTOFF || cutoff + run->skin > LONGEST_LIST_CUTOFF)
        return FAIL("the EAM cutoff is %g; duomd needs at least %g, and at most %g with the skin",
                    cutoff, SHORTEST_CUTOFF, LONGEST_LIST_CUTOFF);
    *needs = (PairNeeds){.cutoff = cutoff, .is_many_body = true};
    return true;
}

/* Mixes the files that are in use, and turns `element_of` from files into elements. */
static bool mix_files(const Eam *self, int type_count, int *element_of, EamModel *mixed) {
    const EamModel *files[MOST_EAM_ELEMENTS];
    int element_of_file[MOST_EAM_ELEMENTS], count = 0;
    for (int k = 0; k < MOST_EAM_ELEMENTS; k++) {
        element_of_file[k] = count;
        if (self->files[k].element_count > 0)
            files[count++] = &self->files[k];
    }
    for (int t = 0; t < type_count; t++)
        if (element_of[t] != NO_ELEMENT)
            element_of[t] = element_of_file[element_of[t]];
    return eam_model_mix(mixed, files, count);
}

static bool serves_all_its_pairs(const Pair *pair, const System *system, const int *element_of) {
    FOR_TYPE_PAIRS (i, j, all_type_pairs(system))
        if (element_of[i - 1] != NO_ELEMENT && element_of[j - 1] != NO_ELEMENT &&
            !pair_serves(pair, i, j))
            return false;
    return true;
}

/* For a hybrid that gives some pairs of the types to another sub-style: makes a model with an
 * element for each type, in which those pairs have neither density nor energy. */
static bool part_types(const Pair *pair, const EamModel *whole, int type_count, int *element_of,
                       EamModel *parted) {
    int types[MOST_EAM_ELEMENTS], originals[MOST_EAM_ELEMENTS], count = 0;
    for (int t = 0; t < type_count; t++) {
        if (element_of[t] == NO_ELEMENT)
            continue;
        if (count == MOST_EAM_ELEMENTS)
            return FAIL("pair style %s can have at most %d types, unless it has all their pairs",
                        pair->style_name, MOST_EAM_ELEMENTS);
        types[count] = t + 1;
        originals[count] = element_of[t];
        element_of[t] = count++;
    }
    TRY(eam_model_select(parted, whole, originals, count));
    for (int i = 0; i < count; i++)
        for (int j = 0; j <= i; j++)
            if (pair_serves(pair, types[i], types[j]))
                eam_model_couple(parted, whole, originals, i, j);
    return true;
}

static bool add_terms(const Pair *pair, const PairRun *run, ForceTerms *terms) {
    const Eam *self = (const Eam *)pair;
    int type_count = run->system->atoms.type_count, element_of[MOST_ATOM_TYPES];
    for (int t = 0; t < type_count; t++)
        element_of[t] = element_in_use(self, t + 1, type_count);
    EamModel mixed = {0}, parted = {0};
    bool mixes = pair->style == EAM_FUNCFL;
    bool is_whole = serves_all_its_pairs(pair, run->system, element_of);
    const EamModel *whole = mixes ? &mixed : &self->files[0];
    bool ok = (!mixes || mix_files(self, type_count, element_of, &mixed)) &&
              (is_whole || part_types(pair, whole, type_count, element_of, &parted));
    if (ok)
        terms->at[terms->count++] = FOR_PRECISION(make_eam_term, run->precision)(
            is_whole ? whole : &parted, element_of, run);
    eam_model_release(&mixed);
    eam_model_release(&parted);
    return ok;
}

const PairFamily eam_family = {.size = sizeof(Eam),
                               .set_style = set_style,
                               .set_coefficients = set_coefficients,
                               .check = check,
                               .add_terms = add_terms,
                               .release = release};

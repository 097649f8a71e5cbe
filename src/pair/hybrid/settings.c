/* The script's commands for a hybrid. */
#include "pair/hybrid/hybrid.h"

#include "base/memory.h"

#include <string.h>

static void release(Pair *pair) {
    Hybrid *self = (Hybrid *)pair;
    for (int m = 0; m < self->count; m++)
        pair_free(self->members[m]);
    free(self->assignments);
    *self = (Hybrid){.base = *pair};
}

/* A sub-style's arguments end before the next name of a style. */
static bool add_member(Hybrid *self, const PairContext *context, Words *words) {
    const char *name = words_peek(words);
    if (strcmp(name, "none") == 0 || strncmp(name, "hybrid", strlen("hybrid")) == 0)
        return FAIL("%s cannot be a sub-style of %s", name, self->base.style_name);
    if (self->count == MOST_SUB_STYLES)
        return FAIL("duomd's limit is %d sub-styles", MOST_SUB_STYLES);
    Words own = {words->word, int_min(words->next + 1, words->count), words->next};
    while (own.count < words->count && !pair_is_style_name(words->word[own.count]))
        own.count++;
    TRY(pair_set_style(&self->members[self->count], context, &own));
    self->members[self->count]->is_member = true;
    self->members[self->count]->member = self->count;
    self->count++;
    words->next = own.next;
    return true;
}

/* The hybrid answers for its members to kspace. */
static bool adopt_coulomb(Pair *pair, const Pair *member) {
    pair->has_charmm_constant |= member->has_charmm_constant;
    if (!member->needs_kspace)
        return true;
    pair->needs_kspace = true;
    if (member->coulomb_cutoff == 0)
        return true;
    if (pair->coulomb_cutoff != 0 && pair->coulomb_cutoff != member->coulomb_cutoff)
        return FAIL("the long-range sub-styles must have one Coulomb cutoff, not %g and %g",
                    pair->coulomb_cutoff, member->coulomb_cutoff);
    pair->coulomb_cutoff = member->coulomb_cutoff;
    return true;
}

/* As in LAMMPS, naming a hybrid again forgets its sub-styles and their coefficients. */
static bool set_style(Pair *pair, const PairContext *context, Words *words) {
    Hybrid fresh = {
        .base = {.family = pair->family, .style_name = pair->style_name, .style = pair->style}};
    bool ok = true;
    do
        ok = add_member(&fresh, context, words) &&
             adopt_coulomb(&fresh.base, fresh.members[fresh.count - 1]);
    while (ok && words_left(words) > 0);
    for (int m = 0; m < int_min(fresh.count, hybrid_member_count(pair)); m++)
        fresh.members[m]->is_watched = ((Hybrid *)pair)->members[m]->is_watched;
    release(ok ? pair : &fresh.base);
    TRY(ok);
    free(pair->history.chars);
    *(Hybrid *)pair = fresh;
    return true;
}

bool hybrid_read_member(const Hybrid *hybrid, Words *words, int *member) {
    const char *name = NULL;
    int named[MOST_SUB_STYLES], count = 0, number = 1;
    TRY(words_text(words, "the sub-style", &name));
    for (int m = 0; m < hybrid->count; m++)
        if (pair_has_style(hybrid->members[m], name))
            named[count++] = m;
    if (count == 0)
        return FAIL("pair style %s has no sub-style '%s'; name one that 'pair_style' lists, such "
                    "as %s",
                    hybrid->base.style_name, name, hybrid->members[0]->style_name);
    if (count > 1)
        TRY(words_int(words, "the number of the repeated sub-style", 1, count, &number));
    *member = named[number - 1];
    return true;
}

/* Gives the sub-style the two types, which are at `types`, and the words that are left. */
static bool pass_coefficients(Pair *member, const PairContext *context, char **types,
                              Words *words) {
    Words own = {memory_zeroed((size_t)words_left(words) + 2, sizeof(char *)), 2, 0};
    memcpy(own.word, types, 2 * sizeof(char *));
    while (words_left(words) > 0)
        own.word[own.count++] = words->word[words->next++];
    bool ok = pair_set_coefficients(member, context, &own) && words_end(&own);
    free(own.word);
    return ok;
}

/* A sub-style with a file for all types takes an element for each, and leaves those with NULL
 * alone. Returns those words, or NULL for any other sub-style. */
static char **element_names(const Pair *member, const Words *words, int type_count) {
    bool has_elements = !member->family->make_model && !member->family->print_coefficients &&
                        words_left(words) == 1 + type_count;
    return has_elements ? words->word + words->next + 1 : NULL;
}

static void assign(Hybrid *self, TypePairs pairs, int member, char **elements) {
    Assignment own = 1U << member;
    FOR_TYPE_PAIRS (i, j, pairs) {
        Assignment *assignment = &self->assignments[type_pair_index(i, j)];
        if (elements &&
            (strcmp(elements[i - 1], "NULL") == 0 || strcmp(elements[j - 1], "NULL") == 0))
            *assignment = *assignment == (IS_ASSIGNED | own) ? 0 : *assignment & ~own;
        else
            *assignment =
                IS_ASSIGNED | own | (self->base.style == HYBRID_OVERLAY ? *assignment : 0);
    }
}

static bool set_coefficients(Pair *pair, const PairContext *context, Words *words) {
    Hybrid *self = (Hybrid *)pair;
    int type_count = context->system->atoms.type_count, member = 0;
    char **types = words->word + words->next;
    TypePairs pairs;
    TRY(type_pairs_read(words, context->system, &pairs));
    if (!self->assignments)
        self->assignments = memory_zeroed(type_pair_count(type_count), sizeof(Assignment));
    for (int m = 0; m < self->count; m++)
        self->members[m]->assignments = self->assignments;
    if (words_accept(words, "none")) {
        FOR_TYPE_PAIRS (i, j, pairs)
            self->assignments[type_pair_index(i, j)] = IS_ASSIGNED;
        return true;
    }
    TRY(hybrid_read_member(self, words, &member));
    char **elements = element_names(self->members[member], words, type_count);
    TRY(pass_coefficients(self->members[member], context, types, words));
    assign(self, pairs, member, elements);
    return adopt_coulomb(pair, self->members[member]);
}

static bool modify(Pair *pair, Words *words) {
    Hybrid *self = (Hybrid *)pair;
    int member = 0;
    if (words_accept(words, "pair"))
        return hybrid_read_member(self, words, &member) &&
               pair_modify(self->members[member], words);
    int first = words->next;
    for (int m = 0; m < self->count; m++) {
        words->next = first;
        TRY(pair_modify(self->members[m], words));
    }
    return true;
}

/* As in LAMMPS, they come from the CHARMM sub-style, whichever pairs it serves. */
static bool one_four(const Pair *pair, int type_i, int type_j, OneFour *found) {
    const Hybrid *self = (const Hybrid *)pair;
    for (int m = 0; m < self->count; m++)
        if (pair_one_four(self->members[m], type_i, type_j, found))
            return true;
    return FAIL("no lj/charmm sub-style has coefficients for types %d and %d, which the weights "
                "of CHARMM dihedrals need",
                type_i, type_j);
}

const PairFamily hybrid_family = {.size = sizeof(Hybrid),
                                  .set_style = set_style,
                                  .set_coefficients = set_coefficients,
                                  .modify = modify,
                                  .check = hybrid_check,
                                  .add_terms = hybrid_add_terms,
                                  .one_four = one_four,
                                  .release = release,
                                  .reads_data_files = true};

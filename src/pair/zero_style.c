/* `pair_style zero`: no forces, but a cutoff, out to which there are ghosts. */
#include "pair/family.h"

#include "base/memory.h"

typedef struct {
    Pair base;
    double cutoff; /* the longest that was given */
    bool ignores_coefficients, is_full;
} Zero;

static bool set_style(Pair *pair, const PairContext *context, Words *words) {
    static const Field keywords[] = {{"nocoeff", FIELD_SWITCH, AT(Zero, ignores_coefficients)},
                                     {"full", FIELD_SWITCH, AT(Zero, is_full)}};
    (void)context;
    Zero *self = (Zero *)pair;
    *self = (Zero){.base = *pair};
    TRY(words_non_negative(words, "the cutoff", &self->cutoff));
    return fields_read_keywords(words, "pair style zero keyword", keywords, COUNT_OF(keywords),
                                self);
}

static bool set_coefficients(Pair *pair, const PairContext *context, Words *words) {
    Zero *self = (Zero *)pair;
    TypePairs pairs;
    TRY(type_pairs_read(words, context->system, &pairs));
    if (self->ignores_coefficients)
        words->next = words->count;
    double cutoff = 0;
    TRY(words_left(words) == 0 || words_non_negative(words, "the cutoff", &cutoff));
    self->cutoff = fmax(self->cutoff, cutoff);
    return words_end(words);
}

static bool print_coefficients(const Pair *pair, int type_i, int type_j, bool with_cutoffs,
                               FILE *file) {
    (void)type_i;
    (void)type_j;
    if (file && with_cutoffs)
        fprintf(file, " %.15g", ((const Zero *)pair)->cutoff);
    return true;
}

static bool check(const Pair *pair, const PairRun *run, PairNeeds *needs) {
    (void)run;
    needs->cutoff = ((const Zero *)pair)->cutoff;
    return true;
}

static bool succeed(ForceTerm *term, const ForceStep *step) {
    (void)term;
    (void)step;
    return true;
}

static void prepare(ForceTerm *term, const ForceStep *step) {
    succeed(term, step);
}

static void finish(ForceTerm *term, const ForceStep *step) {
    (void)term;
    if (step->forces_unset)
        array_zero(&step->system->atoms.force, step->atom_side);
}

static void destroy(ForceTerm *term) {
    free(term);
}

/* The first pair term owes the ghosts their forces, be they zeros. */
static bool add_terms(const Pair *pair, const PairRun *run, ForceTerms *terms) {
    (void)pair;
    ForceTerm *term = terms->at[terms->count++] = NEW(ForceTerm);
    *term = (ForceTerm){.side = run->side,
                        .phase = PHASE_PAIR,
                        .refresh = succeed,
                        .prepare = prepare,
                        .start = succeed,
                        .finish = finish,
                        .destroy = destroy};
    return true;
}

const PairFamily zero_family = {.size = sizeof(Zero),
                                .set_style = set_style,
                                .set_coefficients = set_coefficients,
                                .print_coefficients = print_coefficients,
                                .check = check,
                                .add_terms = add_terms};

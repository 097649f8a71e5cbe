/* `pair_style reaxff` and its `pair_coeff`. */
#include "pair/reaxff/style.h"

#include "base/fields.h"
#include "base/memory.h"
#include "pair/family.h"
#include "pair/reaxff/control.h"
#include "pair/reaxff/mixing.h"
#include "pair/reaxff/qeq.h"
#include "pair/reaxff/run.h"
#include "pair/reaxff/terms.h"

#include <string.h>

_Static_assert((int)REAX_TERM_COUNT <= (int)PAIR_TERM_COUNT, "the tally has a slot for each term");

typedef struct {
    ReaxControl control;
    bool needs_qeq, has_lg;
    int table_size;
    struct {
        double factor;
        int count;
        bool flag;
    } hint; /* for LAMMPS's lists; those here grow by themselves */
} Options;

typedef struct {
    Pair base;
    Options options;
    ReaxModel model; /* it has no types until `pair_coeff` */
} Reaxff;

static const Field keywords[] = {
    {"checkqeq", FIELD_FLAG, AT(Options, needs_qeq)},
    {"enobonds", FIELD_FLAG, AT(Options, control.lone_atoms_have_energy)},
    {"lgvdw", FIELD_FLAG, AT(Options, has_lg)},
    {"tabulate", FIELD_COUNT, AT(Options, table_size)},
    {"safezone", FIELD_NON_NEGATIVE, AT(Options, hint.factor)},
    {"mincap", FIELD_COUNT, AT(Options, hint.count)},
    {"minhbonds", FIELD_COUNT, AT(Options, hint.count)},
    {"list/blocking", FIELD_FLAG, AT(Options, hint.flag)},
};

static void release(Pair *pair) {
    reax_model_release(&((Reaxff *)pair)->model);
}

/* Hydrogen bonds end with the nonbonded terms, if not before. */
static void set_control(ReaxModel *model, ReaxControl control) {
    model->control = control;
    model->control.hbond_cutoff = fmin(control.hbond_cutoff, model->globals.taper_end);
}

static bool set_style(Pair *pair, const PairContext *context, Words *words) {
    Reaxff *self = (Reaxff *)pair;
    Options options = {.control = reax_default_control, .needs_qeq = true};
    const char *name = NULL;
    TRY(words_text(words, "the control file, or NULL", &name));
    if (strcmp(name, "NULL") != 0)
        TRY(reax_control_read(&options.control, &options.table_size, context, name));
    TRY(fields_read_keywords(words, "pair style reaxff keyword", keywords, COUNT_OF(keywords),
                             &options));
    if (options.table_size > 0)
        log_warn(context->log, "the ReaxFF table size is ignored: duomd gives the results that "
                               "LAMMPS gives without tables");
    if (options.has_lg != self->options.has_lg)
        release(pair); /* the force field was read in the other layout */
    self->options = options;
    set_control(&self->model, options.control);
    return true;
}

static bool map_types(Reaxff *self, const Ffield *ffield, const PairContext *context,
                      char *const *names) {
    int type_count = context->system->atoms.type_count, element_of[MOST_REAX_TYPES] = {0};
    for (int t = 0; t < type_count; t++) {
        element_of[t] = NULL_ELEMENT;
        TRY(strcmp(names[t], "NULL") == 0 || ffield_find_element(ffield, names[t], &element_of[t]));
    }
    ReaxModel model;
    TRY(reax_model_mix(&model, ffield, element_of, type_count, context->log));
    set_control(&model, self->options.control);
    for (int t = 0; t < type_count; t++) {
        int64_t number = 0;
        bool is_number = text_to_int64(names[t], &number);
        snprintf(model.types[t].name, ELEMENT_NAME_SIZE, "%s",
                 is_number ? ffield->elements.at[element_of[t] - 1].name : names[t]);
    }
    reax_model_release(&self->model);
    self->model = model;
    return true;
}

static bool set_coefficients(Pair *pair, const PairContext *context, Words *words) {
    Reaxff *self = (Reaxff *)pair;
    int type_count = context->system->atoms.type_count;
    const char *name = NULL;
    for (int k = 0; k < 2; k++)
        if (!words_accept(words, "*"))
            return FAIL("pair style reaxff takes 'pair_coeff * * FILE ELEMENTS'");
    TRY(words_text(words, "the force field file", &name));
    if (type_count > MOST_REAX_TYPES)
        return FAIL("%d atom types exceed ReaxFF's limit of %d", type_count, MOST_REAX_TYPES);
    if (words_left(words) != type_count)
        return FAIL("there are %d atom types but %d elements; name an element, or NULL, for each",
                    type_count, words_left(words));
    Ffield ffield;
    bool ok = ffield_read(&ffield, context, name, self->options.has_lg) &&
              (map_types(self, &ffield, context, words->word + words->next) || FAIL_AT("%s", name));
    ffield_release(&ffield);
    words->next = words->count;
    return ok;
}

const ReaxModel *reax_model_of(const Pair *pair) {
    pair = pair_find(pair, "reaxff");
    if (!pair)
        return NULL;
    const ReaxModel *model = &((const Reaxff *)pair)->model;
    return model->type_count > 0 ? model : NULL;
}

static bool check(const Pair *pair, const PairRun *run, PairNeeds *needs) {
    const ReaxModel *model = reax_model_of(pair);
    if (!model)
        return FAIL("pair style reaxff has no force field; give 'pair_coeff * * FILE ELEMENTS'");
    if (!run->system->atoms.has_charge)
        return FAIL("pair style reaxff needs charges; use 'atom_style charge'");
    if (((const Reaxff *)pair)->options.needs_qeq && !run->qeq)
        return FAIL("pair style reaxff needs charge equilibration; add 'fix ID all qeq/reaxff 1 0 "
                    "10 1e-6 reaxff', or keep the charges fixed with 'checkqeq no'");
    FOR_TYPE_PAIRS (i, j, all_type_pairs(run->system))
        if (pair->assignments &&
            pair_serves(pair, i, j) == (model->types[i - 1].is_null || model->types[j - 1].is_null))
            return FAIL("ReaxFF must serve all pairs of the types that have elements, and no "
                        "others; see types %d and %d",
                        i, j);
    /* A bond's order depends on its partner's own bonds, which reach twice as far. */
    double bonded = fmax(2 * model->control.bond_cutoff, model->control.hbond_cutoff);
    double nonbonded = fmax(model->globals.taper_end, run->qeq ? qeq_cutoff(run->qeq) : 0);
    *needs = (PairNeeds){.cutoff = fmax(bonded, nonbonded), .is_many_body = true};
    return true;
}

static bool add_terms(const Pair *pair, const PairRun *run, ForceTerms *terms) {
    if (run->grid->exclusions)
        return FAIL(
            "pair style reaxff cannot leave pairs out; use 'neigh_modify exclude none', and "
            "with bonds 'special_bonds lj/coul 1 1 1'");
    ReaxRun reax = {.model = reax_model_of(pair),
                    .system = run->system,
                    .comm = run->comm,
                    .log = run->log,
                    .grid = run->grid,
                    .halo = run->halo,
                    .list_kind = run->list_kind,
                    .side = run->side,
                    .precision = run->precision,
                    .skin = run->skin,
                    .list_cutoff = run->list_cutoff,
                    .qeq = run->qeq};
    terms->at[terms->count++] = reax_bonded_term_new(&reax);
    TRY(reax_nonbonded_term_new(&reax, &terms->at[terms->count]));
    terms->count++;
    return true;
}

const PairFamily reaxff_family = {.size = sizeof(Reaxff),
                                  .set_style = set_style,
                                  .set_coefficients = set_coefficients,
                                  .check = check,
                                  .add_terms = add_terms,
                                  .release = release,
                                  .energy_term_count = REAX_TERM_COUNT};

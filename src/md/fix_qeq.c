/* fix qeq/reaxff: holds the settings and history of charge equilibration. The pair style does the
 * work, since it has the lists. */
#include "base/fields.h"
#include "base/memory.h"
#include "md/fix_styles.h"
#include "pair/reaxff/qeq.h"

enum { DEFAULT_MOST_ITERATIONS = 200 };

typedef struct {
    Fix base;
    Qeq qeq;
} FixQeq;

static bool read_source(Words *words, void *path) {
    const char *name = NULL;
    if (words_accept(words, "reaxff") || words_accept(words, "reax/c"))
        return true;
    TRY(words_text(words, "'reaxff' or a parameter file", &name));
    *(char **)path = memory_text(name);
    return true;
}

/* For a keyword that only chooses among LAMMPS's ways to the same charges. */
static bool accept_hint(Words *words, void *field) {
    (void)words;
    (void)field;
    return true;
}

static const Field values[] = {
    {"Nevery", FIELD_NATURAL, AT(Qeq, interval)},
    {"lower taper radius", FIELD_NUMBER, AT(Qeq, taper_start)},
    {"upper taper radius", FIELD_POSITIVE, AT(Qeq, taper_end)},
    {"tolerance", FIELD_NON_NEGATIVE, AT(Qeq, tolerance)},
    {"parameters", FIELD_CUSTOM, AT(Qeq, path), .parse = read_source},
};

static const Field keywords[] = {
    {"maxiter", FIELD_NATURAL, AT(Qeq, most_iterations)},
    {"nowarn", FIELD_SWITCH, AT(Qeq, quiet)},
    {"dual", FIELD_CUSTOM, .parse = accept_hint},
    {"matfree", FIELD_CUSTOM, .parse = accept_hint},
};

static void carry(Fix *fix, const FixStep *step, Carrier *carrier) {
    (void)step;
    CARRY(carrier, fix->qeq->remembered);
    carry_column(carrier, &fix->qeq->history);
}

static void destroy(Fix *fix) {
    qeq_release(fix->qeq);
    free(fix);
}

static double iterations(Fix *fix, const FixStep *step) {
    (void)step;
    return fix->qeq->iterations;
}

static const FixMethods methods = {.scalar = iterations, .carry = carry, .destroy = destroy};

bool fix_qeq_new(Words *words, const FixStep *step, Fix **fix) {
    System *system = step->system;
    if (!system->atoms.has_charge)
        return FAIL("the atoms have no charges; use 'atom_style charge'");
    if (system->atoms.column_count == MOST_ATOM_COLUMNS)
        return FAIL("too many fixes keep values for each atom; unfix some");
    FixQeq *made = NEW(FixQeq);
    Qeq *qeq = &made->qeq;
    made->base = (Fix){.methods = &methods, .minimizes = true, .qeq = qeq};
    *qeq = (Qeq){.most_iterations = DEFAULT_MOST_ITERATIONS, .group = &made->base.group};
    qeq_init(qeq, &system->atoms);
    *fix = &made->base;
    TRY(fields_read_values(words, values, COUNT_OF(values), qeq));
    if (!(qeq->taper_start < qeq->taper_end))
        return FAIL("the lower taper radius, %g, must be below the upper, %g", qeq->taper_start,
                    qeq->taper_end);
    return fields_read_keywords(words, "keyword", keywords, COUNT_OF(keywords), qeq);
}

/* fix balance. */
#include "script/control_fixes.h"

#include "base/memory.h"
#include "script/balancing.h"
#include "script/script.h"

#include <limits.h>

enum { MOST_LOAD, ITERATIONS, IMBALANCE_BEFORE, VECTOR_SIZE };

typedef struct {
    Fix fix;
    int every; /* 0: at each rebuild */
    bool only_reports, is_due;
    Balancing balancing;
    /* But for MOST_LOAD, these are of the latest rebalancing, and so 0 at first, as in LAMMPS. */
    double imbalance, values[VECTOR_SIZE];
} FixBalance;

static bool survey(Fix *fix, const FixStep *step) {
    (void)step;
    ((FixBalance *)fix)->is_due = true;
    return true;
}

static bool after_drift(Fix *fix, const FixStep *step) {
    int every = ((FixBalance *)fix)->every;
    fix->needs_rebuild = every > 0 && step->clock->step % every == 0;
    return true;
}

static void before_rebuild(Fix *fix, const FixStep *step) {
    (void)step;
    FixBalance *self = (FixBalance *)fix;
    self->is_due = self->every == 0 || fix->needs_rebuild;
    fix->needs_rebuild = false;
}

static bool place_cuts(Fix *fix, const FixStep *step, bool is_first) {
    FixBalance *self = (FixBalance *)fix;
    Simulation *simulation = &step->scope->script->simulation;
    Decomposition *cuts = &simulation->decomposition;
    BalanceOutcome outcome;
    if (!self->is_due)
        return true;
    self->is_due = false;
    TRY(balancing_perform(&self->balancing, simulation, !is_first, cuts, &outcome));
    self->values[MOST_LOAD] = outcome.most_after;
    if (!self->only_reports)
        simulation->script_cuts = *cuts;
    if (outcome.was_needed || self->only_reports) {
        self->imbalance = outcome.imbalance_after;
        self->values[ITERATIONS] = outcome.iterations;
        self->values[IMBALANCE_BEFORE] = outcome.imbalance_before;
    }
    return !outcome.was_needed || balancing_write_bricks(&self->balancing, simulation, cuts);
}

static double scalar(Fix *fix, const FixStep *step) {
    (void)step;
    return ((FixBalance *)fix)->imbalance;
}

static void vector(Fix *fix, const FixStep *step, double *values) {
    (void)step;
    for (int k = 0; k < VECTOR_SIZE; k++)
        values[k] = ((FixBalance *)fix)->values[k];
}

static void carry(Fix *fix, const FixStep *step, Carrier *carrier) {
    (void)step;
    FixBalance *self = (FixBalance *)fix;
    CARRY(carrier, self->imbalance);
    CARRY(carrier, self->values);
    carry_stream(carrier, &self->balancing.out, false);
}

static void destroy(Fix *fix) {
    balancing_release(&((FixBalance *)fix)->balancing);
    free(fix);
}

static const FixMethods methods = {.survey = survey,
                                   .stage = {[FIX_AFTER_DRIFT] = after_drift},
                                   .before_rebuild = before_rebuild,
                                   .place_cuts = place_cuts,
                                   .scalar = scalar,
                                   .vector = vector,
                                   .carry = carry,
                                   .destroy = destroy};

bool fix_balance_new(Words *words, const FixStep *step, Fix **fix) {
    enum { SHIFT, RCB, REPORT };
    static const char *const styles[] = {"shift", "rcb", "report", NULL};
    Simulation *simulation = &step->scope->script->simulation;
    FixBalance *self = NEW(FixBalance);
    Balancing *balancing = &self->balancing;
    int style = 0;
    self->fix = (Fix){.methods = &methods, .vector_size = VECTOR_SIZE};
    *fix = &self->fix;
    TRY(words_int(words, "the interval", 0, INT_MAX, &self->every));
    TRY(words_number(words, "the threshold", &balancing->threshold));
    TRY(words_choice(words, "balance style", styles, &style));
    TRY(style != SHIFT || balancing_read_shift(balancing, simulation, words));
    if (style == RCB)
        balancing->style = BALANCE_RCB;
    self->only_reports = style == REPORT;
    if (self->only_reports)
        balancing->threshold = INFINITY;
    return balancing_read_keywords(balancing, simulation, words);
}

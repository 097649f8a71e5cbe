#include "measure/averages/sampler.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

const char *const sampler_modes[] = {"scalar", "vector", NULL};

Sampler *sampler_of_results(Compute *results) {
    return (Sampler *)((char *)results - offsetof(Sampler, results));
}

static bool give(const double *from, size_t count, double *values) {
    if (from)
        memcpy(values, from, count * sizeof *values);
    return true;
}

static bool give_scalar(Compute *results, Gauge *gauge, double *value) {
    (void)gauge;
    return give(sampler_of_results(results)->vector, 1, value);
}

static bool give_vector(Compute *results, Gauge *gauge, double *values) {
    (void)gauge;
    return give(sampler_of_results(results)->vector, (size_t)results->vector_size, values);
}

static bool give_table(Compute *results, Gauge *gauge, double *values) {
    (void)gauge;
    return give(sampler_of_results(results)->table, (size_t)results->rows * results->columns,
                values);
}

const ComputeMethods sampler_gives_scalar = {.scalar = give_scalar};
const ComputeMethods sampler_gives_vector = {.vector = give_vector};
const ComputeMethods sampler_gives_table = {.table = give_table};
const ComputeMethods sampler_gives_vector_and_table = {.vector = give_vector, .table = give_table};

/* The first call comes when the fix is defined, and has been given its ID. */
static bool survey(Fix *fix, const FixStep *step) {
    Sampler *self = (Sampler *)fix;
    if (self->is_open)
        return true;
    self->is_open = true;
    self->results.id = memory_text(fix->id);
    if (self->results.period == 0)
        self->results.period = self->schedule.period;
    sample_schedule_restart(&self->schedule, step->clock->step);
    if (self->style->entitle)
        self->style->entitle(self, step->scope->gauge);
    return average_file_open(&self->file, step->comm);
}

static bool is_due(const Fix *fix, int64_t step) {
    return step == ((const Sampler *)fix)->schedule.next;
}

static bool after_step(Fix *fix, const FixStep *step) {
    Sampler *self = (Sampler *)fix;
    TRY(self->style->sample(self, step->scope->gauge));
    return !sample_schedule_advance(&self->schedule) || !self->style->conclude ||
           self->style->conclude(self, step->scope->gauge);
}

static bool begin_run(Sampler *self, const FixStep *step) {
    Gauge *gauge = step->scope->gauge;
    for (int k = 0; k < self->inputs.count; k++)
        TRY(sampler_own_input(self, self->inputs.names[k]) >= 0 ||
            reference_check(gauge, self->inputs.names[k], self->shape));
    if (step->clock->step > self->schedule.next) {
        sample_schedule_restart(&self->schedule, step->clock->step);
        if (self->style->interrupt)
            self->style->interrupt(self);
    }
    TRY(!self->style->setup || self->style->setup(self, gauge));
    return !is_due(&self->base, step->clock->step) || after_step(&self->base, step);
}

static bool setup(Fix *fix, const FixStep *step) {
    return begin_run((Sampler *)fix, step) || FAIL_AT("fix %s", fix->id);
}

static Demand demand(Fix *fix, const FixStep *step) {
    Sampler *self = (Sampler *)fix;
    if (!is_due(fix, step->clock->step))
        return (Demand){0};
    Demand needs = references_demand(&self->inputs, step->scope->gauge);
    return self->style->demand ? demand_join(needs, self->style->demand(self, step->scope->gauge))
                               : needs;
}

static void carry(Fix *fix, const FixStep *step, Carrier *carrier) {
    Sampler *self = (Sampler *)fix;
    Compute *results = &self->results;
    CARRY(carrier, self->schedule.next);
    CARRY(carrier, self->schedule.taken);
    CARRY(carrier, results->vector_size);
    CARRY(carrier, results->rows);
    carry_doubles(carrier, &self->vector, (size_t)int_max(results->vector_size, 1));
    carry_doubles(carrier, &self->table, (size_t)results->rows * (size_t)results->columns);
    history_carry(&self->history, carrier);
    average_file_carry(&self->file, carrier);
    self->style->carry(self, step->scope->gauge, carrier);
}

static void destroy(Fix *fix) {
    Sampler *self = (Sampler *)fix;
    if (self->style->release)
        self->style->release(self);
    references_release(&self->inputs);
    history_release(&self->history);
    average_file_release(&self->file);
    compute_release(&self->results);
    free(self->vector);
    free(self->table);
    free(self);
}

void *sampler_new(size_t size, const SamplerStyle *style, Fix **fix) {
    static const FixMethods methods = {.survey = survey,
                                       .setup = setup,
                                       .demand = demand,
                                       .stage = {[FIX_AFTER_STEP] = after_step},
                                       .is_due = is_due,
                                       .carry = carry,
                                       .destroy = destroy};
    Sampler *self = memory_zeroed(1, size);
    self->base = (Fix){.methods = &methods, .counts_steps = true, .results = &self->results};
    self->style = style;
    *fix = &self->base;
    return self;
}

bool sampler_read_start(Words *words, void *start) {
    return words_int64(words, "start", 0, LARGEST_EXACT_INTEGER, start);
}

int sampler_own_input(const Sampler *sampler, const char *name) {
    const char *const *own = sampler->style->own_inputs;
    for (int k = 0; own && own[k]; k++)
        if (strcmp(name, own[k]) == 0)
            return k;
    return -1;
}

static bool is_input(const Sampler *sampler, const char *word, const Field *keywords, int count) {
    for (int k = 0; k < count; k++)
        if (strcmp(word, keywords[k].name) == 0)
            return false;
    return count == 0 || reference_is(word) || atom_property_find(word) ||
           sampler_own_input(sampler, word) >= 0;
}

bool sampler_read_keywords(Sampler *sampler, Words *words, const Field *keywords, int count,
                           Words *inputs) {
    *inputs = *words;
    if (words_left(words) > 0) /* whatever the first word is, it is judged as an input */
        words->next++;
    while (words_left(words) > 0 && is_input(sampler, words_peek(words), keywords, count))
        words->next++;
    inputs->count = words->next;
    TRY(fields_read_keywords(words, "keyword", keywords, count, sampler));
    return !sampler->file.overwrite || sampler->history.kind == AVERAGE_RUNNING ||
           FAIL("'overwrite' needs 'ave running'");
}

bool sampler_read_inputs(Sampler *sampler, Words inputs, Gauge *gauge) {
    do {
        if (sampler_own_input(sampler, words_peek(&inputs)) >= 0)
            references_append(&sampler->inputs, memory_text(inputs.word[inputs.next++]));
        else
            TRY(references_read(&sampler->inputs, &inputs, sampler->shape, gauge));
    } while (words_left(&inputs) > 0);
    return true;
}

bool sampler_measure_scalars(Sampler *sampler, Gauge *gauge, double *values) {
    for (int k = 0; k < sampler->inputs.count; k++)
        TRY(reference_scalar(gauge, sampler->inputs.names[k], &values[k]));
    return true;
}

bool sampler_is_extensive(const Sampler *sampler, Gauge *gauge) {
    for (int k = 0; k < sampler->inputs.count; k++) {
        const char *name = sampler->inputs.names[k];
        if (sampler->shape == SHAPE_SCALAR ? !reference_is_extensive(gauge, name)
                                           : !reference_item_is_extensive(gauge, name, 0))
            return false;
    }
    return true;
}

int64_t sampler_length_horizon(const Sampler *sampler) {
    SampleSchedule after = sampler->schedule;
    bool ends_set = sample_schedule_advance(&after);
    return ends_set && sampler->history.kind == AVERAGE_ONE ? sampler->schedule.next : after.next;
}

char *sampler_list_inputs(const Sampler *sampler, const char *start) {
    Text text = {0};
    text_append_all(&text, start);
    for (int k = 0; k < sampler->inputs.count; k++) {
        text_append_all(&text, " ");
        text_append_all(&text, sampler->inputs.names[k]);
    }
    return text.chars;
}

/* fix vector: a series of global scalars, kept as they come. */
#include "base/memory.h"
#include "measure/averages/sampler.h"
#include "measure/averages/styles.h"

#include <limits.h>
#include <string.h>

typedef struct {
    Sampler sampler;
    int most; /* rows to keep, the latest ones; 0 keeps all */
    size_t capacity;
} Series;

static bool sample(Sampler *sampler, Gauge *gauge) {
    Series *self = (Series *)sampler;
    size_t columns = (size_t)sampler->inputs.count, rows = (size_t)sampler->results.rows;
    double **series = columns == 1 ? &sampler->vector : &sampler->table;
    if ((rows + 1) * columns > MOST_AVERAGED_VALUES)
        return FAIL("the series has over %d values; limit it with 'nmax'", MOST_AVERAGED_VALUES);
    if (rows == self->capacity) {
        self->capacity = 2 * rows + 1;
        *series = memory_resize(*series, self->capacity * columns, sizeof(double));
    }
    TRY(sampler_measure_scalars(sampler, gauge, *series + rows * columns));
    if (self->most > 0 && rows == (size_t)self->most)
        memmove(*series, *series + columns, rows * columns * sizeof(double));
    else
        sampler->results.vector_size = ++sampler->results.rows;
    return true;
}

static void carry(Sampler *sampler, Gauge *gauge, Carrier *carrier) {
    (void)gauge;
    if (carrier->loads)
        ((Series *)sampler)->capacity = (size_t)sampler->results.rows;
}

bool fix_vector_new(Words *words, const FixStep *step, Fix **fix) {
    static const SamplerStyle style = {.carry = carry, .sample = sample};
    static const Field keywords[] = {{"nmax", FIELD_NATURAL, AT(Series, most)}};
    Sampler *sampler = sampler_new(sizeof(Series), &style, fix);
    int every = 0;
    Words inputs;
    TRY(words_int(words, "Nevery", 1, INT_MAX, &every));
    sampler->schedule = (SampleSchedule){.every = every, .repeat = 1, .period = every};
    TRY(sampler_read_keywords(sampler, words, keywords, COUNT_OF(keywords), &inputs));
    TRY(sampler_read_inputs(sampler, inputs, step->scope->gauge));
    bool is_extensive = sampler_is_extensive(sampler, step->scope->gauge);
    sampler->results = (Compute){.methods = sampler->inputs.count == 1 ? &sampler_gives_vector
                                                                       : &sampler_gives_table,
                                 .columns = sampler->inputs.count,
                                 .grows = true,
                                 .vector_is_extensive = is_extensive,
                                 .table_is_extensive = is_extensive};
    return true;
}

/* fix ave/time: the means of global scalars or vectors. */
#include "base/memory.h"
#include "measure/averages/sampler.h"
#include "measure/averages/styles.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

/* The inputs, counted from 1, whose latest value takes the place of their mean. */
typedef struct {
    int *inputs, count;
} Unaveraged;

typedef struct {
    Sampler sampler;
    Unaveraged off;
    int rows;              /* the length of the vectors; 1 for scalars */
    double *latest, *sums; /* row by row, with a column for each input */
    bool *is_extensive;
    bool is_yaml, has_output;
} TimeAverage;

static size_t value_count(const TimeAverage *self) {
    return (size_t)self->rows * (size_t)self->sampler.inputs.count;
}

static bool set_rows(TimeAverage *self, const char *name, int rows) {
    const Sampler *sampler = &self->sampler;
    if (self->sums && rows == self->rows)
        return true;
    if (name != sampler->inputs.names[0])
        return FAIL("%s has %d values, but %s has %d", name, rows, sampler->inputs.names[0],
                    self->rows);
    if (sampler->schedule.taken > 0 || (self->has_output && sampler->history.kind != AVERAGE_ONE))
        return FAIL("the length of %s has changed from %d to %d within an average", name,
                    self->rows, rows);
    self->rows = rows;
    self->latest = memory_resize(self->latest, value_count(self) + 1, sizeof(double));
    self->sums = memory_resize(self->sums, value_count(self) + 1, sizeof(double));
    return true;
}

static bool measure_vectors(TimeAverage *self, Gauge *gauge) {
    const References *inputs = &self->sampler.inputs;
    for (int k = 0; k < inputs->count; k++) {
        double *values = NULL;
        int rows = 0;
        TRY(reference_vector(gauge, inputs->names[k], &values, &rows));
        bool fits = set_rows(self, inputs->names[k], rows);
        for (int row = 0; fits && row < rows; row++)
            self->latest[(size_t)row * inputs->count + k] = values[row];
        free(values);
        TRY(fits);
        reference_hold(gauge, inputs->names[k], sampler_length_horizon(&self->sampler));
    }
    return true;
}

static bool sample(Sampler *sampler, Gauge *gauge) {
    TimeAverage *self = (TimeAverage *)sampler;
    TRY(sampler->shape == SHAPE_SCALAR ? sampler_measure_scalars(sampler, gauge, self->latest)
                                       : measure_vectors(self, gauge));
    for (size_t k = 0; k < value_count(self); k++)
        self->sums[k] = (sampler->schedule.taken > 0 ? self->sums[k] : 0) + self->latest[k];
    return true;
}

static void print_text(TimeAverage *self, int64_t step, const double *means) {
    AverageFile *file = &self->sampler.file;
    int columns = self->sampler.inputs.count;
    bool has_rows = self->sampler.shape == SHAPE_VECTOR;
    average_file_printf(file, "%" PRId64, step);
    if (has_rows)
        average_file_printf(file, " %d\n", self->rows);
    for (int row = 0; row < self->rows; row++) {
        if (has_rows)
            average_file_printf(file, "%d", row + 1);
        average_file_print_row(file, means + (size_t)row * columns, columns);
    }
}

static void print_yaml(TimeAverage *self, int64_t step, const double *means) {
    AverageFile *file = &self->sampler.file;
    const References *inputs = &self->sampler.inputs;
    bool has_rows = self->sampler.shape == SHAPE_VECTOR;
    if (!self->has_output || file->overwrite) {
        average_file_printf(file, "---\nkeywords: [%s", has_rows ? "" : "'Step', ");
        for (int k = 0; k < inputs->count; k++)
            average_file_printf(file, "'%s', ", inputs->names[k]);
        average_file_printf(file, "]\ndata:\n");
    }
    if (has_rows)
        average_file_printf(file, "  %" PRId64 ":\n", step);
    for (int row = 0; row < self->rows; row++) {
        average_file_printf(file, "  - [");
        if (!has_rows)
            average_file_printf(file, "%" PRId64 ", ", step);
        for (int k = 0; k < inputs->count; k++)
            average_file_print_exact(file, "", *means++, ", ");
        average_file_printf(file, "]\n");
    }
}

static bool conclude(Sampler *sampler, Gauge *gauge) {
    TimeAverage *self = (TimeAverage *)sampler;
    size_t count = value_count(self);
    double **published = sampler->results.methods->table ? &sampler->table : &sampler->vector;
    double *means = *published = memory_resize(*published, count + 1, sizeof(double));
    for (size_t k = 0; k < count; k++)
        means[k] = self->sums[k] / sampler->schedule.repeat;
    history_average(&sampler->history, means, count);
    for (int off = 0; off < self->off.count; off++)
        for (size_t k = (size_t)self->off.inputs[off] - 1; k < count; k += sampler->inputs.count)
            means[k] = self->latest[k];
    if (sampler->shape == SHAPE_VECTOR)
        sampler->results.rows = sampler->results.vector_size = self->rows;

    if (average_file_begin_section(&sampler->file))
        (self->is_yaml ? print_yaml : print_text)(self, gauge->simulation->clock.step, means);
    self->has_output = true;
    return average_file_end_section(&sampler->file, gauge->simulation->comm);
}

static void entitle(Sampler *sampler, Gauge *gauge) {
    (void)gauge;
    AverageFile *file = &sampler->file;
    average_file_suggest(file, 0,
                         memory_printf("# Time-averaged data for fix %s", sampler->base.id));
    if (sampler->shape == SHAPE_VECTOR) {
        average_file_suggest(file, 1, memory_text("# TimeStep Number-of-rows"));
        average_file_suggest(file, 2, sampler_list_inputs(sampler, "# Row"));
        return;
    }
    average_file_suggest(file, 1, sampler_list_inputs(sampler, "# TimeStep"));
    free(file->titles[2]);
    file->titles[2] = NULL;
}

static void carry(Sampler *sampler, Gauge *gauge, Carrier *carrier) {
    (void)gauge;
    TimeAverage *self = (TimeAverage *)sampler;
    CARRY(carrier, self->rows);
    CARRY(carrier, self->has_output);
    if (carrier->loads)
        self->latest = memory_resize(self->latest, value_count(self) + 1, sizeof(double));
    carry_doubles(carrier, &self->sums, value_count(self));
}

static void release(Sampler *sampler) {
    TimeAverage *self = (TimeAverage *)sampler;
    if (self->is_yaml && self->has_output)
        average_file_printf(&sampler->file, "...\n");
    free(self->off.inputs);
    free(self->latest);
    free(self->sums);
    free(self->is_extensive);
}

static bool read_off(Words *words, void *field) {
    Unaveraged *off = field;
    off->inputs = memory_resize(off->inputs, (size_t)off->count + 1, sizeof *off->inputs);
    return words_int(words, "off", 1, INT_MAX, &off->inputs[off->count++]);
}

static void describe_scalars(TimeAverage *self, Gauge *gauge) {
    const References *inputs = &self->sampler.inputs;
    self->is_extensive = memory_zeroed((size_t)inputs->count, sizeof(bool));
    for (int k = 0; k < inputs->count; k++)
        self->is_extensive[k] = reference_is_extensive(gauge, inputs->names[k]);
    self->sampler.results =
        (Compute){.methods = inputs->count == 1 ? &sampler_gives_scalar : &sampler_gives_vector,
                  .vector_size = inputs->count == 1 ? 0 : inputs->count,
                  .scalar_is_extensive = self->is_extensive[0],
                  .item_is_extensive = self->is_extensive};
}

static void describe_vectors(TimeAverage *self, Gauge *gauge) {
    const References *inputs = &self->sampler.inputs;
    int rows = reference_fixed_length(gauge, inputs->names[0]);
    if (rows > 0)
        self->is_extensive = memory_zeroed((size_t)rows, sizeof(bool));
    for (int row = 0; row < rows; row++)
        self->is_extensive[row] = reference_item_is_extensive(gauge, inputs->names[0], row);
    self->sampler.results =
        (Compute){.methods = inputs->count == 1 ? &sampler_gives_vector : &sampler_gives_table,
                  .vector_size = rows,
                  .rows = rows,
                  .columns = inputs->count,
                  .grows = rows == 0,
                  .pads = true,
                  .table_is_extensive = sampler_is_extensive(&self->sampler, gauge),
                  .item_is_extensive = self->is_extensive};
}

/* Vectors of a fixed length must keep it, even if their compute is defined anew. */
static bool setup(Sampler *sampler, Gauge *gauge) {
    if (sampler->shape == SHAPE_SCALAR || sampler->results.grows)
        return true;
    const char *name = sampler->inputs.names[0];
    return reference_fixed_length(gauge, name) == sampler->results.rows ||
           FAIL("%s no longer has %d values; define the fix again", name, sampler->results.rows);
}

static bool names_yaml(const char *path) {
    const char *ending = path ? strrchr(path, '.') : NULL;
    return ending && (strcasecmp(ending, ".yaml") == 0 || strcasecmp(ending, ".yml") == 0);
}

bool fix_average_time_new(Words *words, const FixStep *step, Fix **fix) {
    static const SamplerStyle style = {.entitle = entitle,
                                       .setup = setup,
                                       .sample = sample,
                                       .conclude = conclude,
                                       .carry = carry,
                                       .release = release};
    static const Field keywords[] = {
        SAMPLER_MODE,
        SAMPLER_START,
        SAMPLER_FORMAT,
        SAMPLER_HISTORY_AND_FILE,
        {"off", FIELD_CUSTOM, AT(TimeAverage, off), .parse = read_off}};
    TimeAverage *self = sampler_new(sizeof *self, &style, fix);
    Sampler *sampler = &self->sampler;
    Words inputs;
    TRY(sample_schedule_read(&sampler->schedule, words, true));
    TRY(sampler_read_keywords(sampler, words, keywords, COUNT_OF(keywords), &inputs));
    TRY(sampler_read_inputs(sampler, inputs, step->scope->gauge));
    for (int off = 0; off < self->off.count; off++)
        if (self->off.inputs[off] > sampler->inputs.count)
            return FAIL("'off %d' is past the last value, which is number %d",
                        self->off.inputs[off], sampler->inputs.count);
    self->is_yaml = names_yaml(sampler->file.path);
    (sampler->shape == SHAPE_SCALAR ? describe_scalars : describe_vectors)(self,
                                                                           step->scope->gauge);
    return set_rows(self, sampler->inputs.names[0], 1);
}

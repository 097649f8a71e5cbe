/* fix ave/histo and ave/histo/weight: one histogram of global or per-atom values. */
#include "base/memory.h"
#include "measure/averages/bin_sums.h"
#include "measure/averages/histogram_kernels.h"
#include "measure/averages/sampler.h"
#include "measure/averages/selector.h"
#include "measure/averages/styles.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_HISTOGRAM_BINS = 10000000 };

typedef enum { BEYOND_IGNORE, BEYOND_END, BEYOND_EXTRA } Beyond;
typedef enum { KIND_AUTO, KIND_GLOBAL, KIND_PER_ATOM } InputKind;

/* The fix's vector, and the columns of its table. */
enum { STATISTIC_TOTAL, STATISTIC_MISSING, STATISTIC_LEAST, STATISTIC_GREATEST, STATISTIC_COUNT };
enum { COLUMN_CENTRE, COLUMN_COUNT, COLUMN_SHARE, COLUMNS };

typedef struct {
    Sampler sampler;
    Beyond beyond;
    InputKind kind;
    bool is_weighted; /* the second input is the weight of the first */
    HistogramScale scale;
    BinSums counts;         /* one more bin than is shown takes what is missing */
    Array bins;             /* int, for each value of a sample */
    Array extremes, latest; /* of this rank's values: in the set, and of the latest input */
    Array values, weights;  /* global ones, or those of variables */
} Histogram;

/* Global values are the same on all ranks, so the first alone counts them. */
static bool read_global(Histogram *self, Gauge *gauge, const char *name, Array *storage) {
    double scalar = 0, *vector = NULL;
    int count = 1;
    TRY(self->sampler.shape == SHAPE_SCALAR ? reference_scalar(gauge, name, &scalar)
                                            : reference_vector(gauge, name, &vector, &count));
    array_reset(storage, (size_t)count);
    if (count > 0)
        memcpy(array_overwrite(storage, HOST), vector ? vector : &scalar, count * sizeof scalar);
    free(vector);
    return true;
}

static bool read_input(Histogram *self, Gauge *gauge, int input, Array *storage,
                       AtomReader *reader) {
    const char *name = self->sampler.inputs.names[input];
    if (self->sampler.shape == SHAPE_PER_ATOM)
        return selector_read_atoms(gauge, name, self->sampler.base.group, storage, reader);
    TRY(read_global(self, gauge, name, storage));
    AtomProperty property = atom_property_of_array(name, storage, 0);
    *reader = atom_property_reader(&property, &gauge->simulation->system, 0, HOST);
    return true;
}

static bool add_input(Histogram *self, Gauge *gauge, int input) {
    Simulation *simulation = gauge->simulation;
    HistogramArgs arguments = {.scale = self->scale};
    BinTerm term = {.factor_count = self->is_weighted};
    TRY(read_input(self, gauge, input, &self->values, &arguments.value));
    TRY(!self->is_weighted || read_input(self, gauge, 1, &self->weights, &term.factors[0]));
    Side side = HOST;
    int count = simulation->comm->rank == 0 ? (int)self->values.count : 0;
    if (self->sampler.shape == SHAPE_PER_ATOM) {
        side = simulation->placement.atoms;
        count = simulation->system.atoms.count;
        arguments.members = members_of(&simulation->system.atoms, self->sampler.base.group, side);
    } else if (self->is_weighted && self->weights.count != self->values.count) {
        return FAIL("there are %zu values but %zu weights", self->values.count,
                    self->weights.count);
    }
    array_reset(&self->bins, (size_t)count);
    term.bins = arguments.bins = array_overwrite(&self->bins, side);
    sort_into_histogram_launch(side, count, &arguments, array_overwrite(&self->latest, side));
    bin_sums_add(&self->counts, 0, side, count, &term);
    widen_extremes_launch(
        side, EXTREME_COUNT,
        &(ExtremeArgs){array_read(&self->latest, side), array_modify(&self->extremes, side)});
    return true;
}

static bool sample(Sampler *sampler, Gauge *gauge) {
    Histogram *self = (Histogram *)sampler;
    if (sampler->schedule.taken == 0) {
        TRY(bin_sums_reset(&self->counts, gauge->simulation, sampler->results.rows + 1, 1));
        double *extremes = array_overwrite(&self->extremes, HOST);
        extremes[EXTREME_LOW] = extremes[EXTREME_HIGH] = -EXTREME_OF_NOTHING;
    }
    for (int input = 0; input < (self->is_weighted ? 1 : sampler->inputs.count); input++)
        TRY(add_input(self, gauge, input));
    return true;
}

static void publish(Sampler *sampler, const double *extremes, const double *counts) {
    int rows = sampler->results.rows;
    double total = 0;
    for (int bin = 0; bin < rows; bin++)
        total += counts[bin];
    for (int bin = 0; bin < rows; bin++) {
        double *row = sampler->table + (size_t)bin * COLUMNS;
        row[COLUMN_COUNT] = counts[bin];
        row[COLUMN_SHARE] = total != 0 ? counts[bin] / total : 0;
    }
    sampler->vector[STATISTIC_TOTAL] = total;
    sampler->vector[STATISTIC_MISSING] = counts[rows];
    sampler->vector[STATISTIC_LEAST] = 0 - extremes[EXTREME_LOW]; /* never -0 */
    sampler->vector[STATISTIC_GREATEST] = extremes[EXTREME_HIGH];
}

static void print(Sampler *sampler, int64_t step) {
    AverageFile *file = &sampler->file;
    average_file_printf(file, "%" PRId64 " %d", step, sampler->results.rows);
    for (int k = 0; k < STATISTIC_COUNT; k++)
        average_file_print_exact(file, " ", sampler->vector[k], "");
    average_file_printf(file, "\n");
    for (int bin = 0; bin < sampler->results.rows; bin++) {
        average_file_printf(file, "%d", bin + 1);
        average_file_print_row(file, sampler->table + (size_t)bin * COLUMNS, COLUMNS);
    }
}

static bool conclude(Sampler *sampler, Gauge *gauge) {
    Histogram *self = (Histogram *)sampler;
    const Comm *comm = gauge->simulation->comm;
    size_t bins = (size_t)self->counts.bins;
    double *output = memory_zeroed(EXTREME_COUNT + bins, sizeof *output);
    bin_sums_total(&self->counts, gauge->simulation);
    array_peek(&self->counts.totals, 0, bins, output + EXTREME_COUNT);
    array_peek(&self->extremes, 0, EXTREME_COUNT, output);
    comm_max(comm, output, EXTREME_COUNT);
    history_sum(&sampler->history, output, EXTREME_COUNT + bins);
    for (int k = 0; sampler->history.kind == AVERAGE_RUNNING && k < EXTREME_COUNT; k++)
        output[k] = fmax(output[k], 0); /* LAMMPS's running extremes start from 0 */
    publish(sampler, output, output + EXTREME_COUNT);
    free(output);
    if (average_file_begin_section(&sampler->file))
        print(sampler, gauge->simulation->clock.step);
    return average_file_end_section(&sampler->file, comm);
}

static void entitle(Sampler *sampler, Gauge *gauge) {
    (void)gauge;
    AverageFile *file = &sampler->file;
    average_file_suggest(file, 0,
                         memory_printf("# Histogrammed data for fix %s", sampler->base.id));
    average_file_suggest(
        file, 1,
        memory_text("# TimeStep Number-of-bins Total-counts Missing-counts Min-value Max-value"));
    average_file_suggest(file, 2, memory_text("# Bin Coord Count Count/Total"));
}

static void carry(Sampler *sampler, Gauge *gauge, Carrier *carrier) {
    Histogram *self = (Histogram *)sampler;
    if (sampler->schedule.taken == 0)
        return;
    bin_sums_carry(&self->counts, gauge->simulation, carrier);
    if (!carrier->loads)
        comm_max(carrier->comm, array_modify(&self->extremes, HOST), EXTREME_COUNT);
    carry_array(carrier, &self->extremes);
}

static void release(Sampler *sampler) {
    Histogram *self = (Histogram *)sampler;
    bin_sums_release(&self->counts);
    Array *arrays[] = {&self->bins, &self->extremes, &self->latest, &self->values, &self->weights};
    for (int k = 0; k < COUNT_OF(arrays); k++)
        array_release(arrays[k]);
}

static void lay_out(Histogram *self, int bin_count) {
    HistogramScale *scale = &self->scale;
    bool has_extra = self->beyond == BEYOND_EXTRA, ignores = self->beyond == BEYOND_IGNORE;
    int rows = bin_count + (has_extra ? 2 : 0);
    double width = (scale->hi - scale->lo) / bin_count;
    scale->inverse_width = 1 / width;
    scale->first = has_extra ? 2 : 1;
    scale->last = rows; /* as in LAMMPS, hi itself goes to an extra bin */
    scale->below = ignores ? rows + 1 : 1;
    scale->above = ignores ? rows + 1 : rows;

    Sampler *sampler = &self->sampler;
    sampler->results = (Compute){.methods = &sampler_gives_vector_and_table,
                                 .vector_size = STATISTIC_COUNT,
                                 .rows = rows,
                                 .columns = COLUMNS};
    sampler->vector = memory_zeroed(STATISTIC_COUNT, sizeof(double));
    sampler->table = memory_zeroed((size_t)rows * COLUMNS, sizeof(double));
    for (int bin = 1; bin <= rows; bin++)
        sampler->table[(size_t)(bin - 1) * COLUMNS + COLUMN_CENTRE] =
            bin < scale->first                ? scale->lo
            : bin >= scale->first + bin_count ? scale->hi
                                              : scale->lo + (bin - scale->first + 0.5) * width;
}

static bool begins_per_atom(Words inputs, Gauge *gauge) {
    References first = {0};
    bool is_per_atom = references_read(&first, &inputs, SHAPE_PER_ATOM, gauge) &&
                       reference_check(gauge, first.names[0], SHAPE_PER_ATOM);
    references_release(&first);
    return is_per_atom;
}

static bool read_inputs(Histogram *self, Words inputs, Gauge *gauge) {
    Sampler *sampler = &self->sampler;
    bool is_vector = sampler->shape == SHAPE_VECTOR;
    bool is_per_atom =
        self->kind == KIND_PER_ATOM || (self->kind == KIND_AUTO && begins_per_atom(inputs, gauge));
    if (is_per_atom && is_vector)
        sampler->shape = SHAPE_PER_ATOM;
    else if (is_per_atom && !reference_check(gauge, words_peek(&inputs), SHAPE_SCALAR))
        return FAIL("per-atom values such as '%s' need 'mode vector'", words_peek(&inputs));
    TRY(sampler_read_inputs(sampler, inputs, gauge));
    return !self->is_weighted || sampler->inputs.count == 2 ||
           FAIL("it takes one value and its weight, not %d values", sampler->inputs.count);
}

static bool read_range(Words *words, HistogramScale *scale, int *bin_count) {
    TRY(words_number(words, "lo", &scale->lo) && words_number(words, "hi", &scale->hi));
    TRY(words_int(words, "Nbin", 1, MOST_HISTOGRAM_BINS, bin_count));
    double width = (scale->hi - scale->lo) / *bin_count;
    return (width > 0 && isnormal(width)) ||
           FAIL("there is no room for bins from lo, %g, up to hi, %g", scale->lo, scale->hi);
}

static bool construct(Words *words, const FixStep *step, bool is_weighted, Fix **fix) {
    static const SamplerStyle style = {.entitle = entitle,
                                       .sample = sample,
                                       .conclude = conclude,
                                       .carry = carry,
                                       .release = release};
    static const char *const beyond[] = {"ignore", "end", "extra", NULL};
    static const char *const kinds[] = {"auto", "global", "peratom", NULL};
    static const Field keywords[] = {
        SAMPLER_MODE,
        SAMPLER_START,
        SAMPLER_HISTORY_AND_FILE,
        {"beyond", FIELD_CHOICE, AT(Histogram, beyond), .choices = beyond},
        {"kind", FIELD_CHOICE, AT(Histogram, kind), .choices = kinds}};
    Histogram *self = sampler_new(sizeof *self, &style, fix);
    self->is_weighted = is_weighted;
    self->sampler.history.maxima = EXTREME_COUNT;
    self->counts = bin_sums_new();
    self->bins = ARRAY_OF(int, "histogram bins");
    self->extremes = self->latest = ARRAY_OF(double, "histogram extremes");
    self->values = self->weights = ARRAY_OF(double, "histogram values");
    array_reset(&self->extremes, EXTREME_COUNT);
    array_reset(&self->latest, EXTREME_COUNT);

    int bin_count = 0;
    Words inputs;
    TRY(sample_schedule_read(&self->sampler.schedule, words, true));
    TRY(read_range(words, &self->scale, &bin_count));
    TRY(sampler_read_keywords(&self->sampler, words, keywords, COUNT_OF(keywords), &inputs));
    TRY(read_inputs(self, inputs, step->scope->gauge));
    lay_out(self, bin_count);
    return true;
}

bool fix_average_histogram_new(Words *words, const FixStep *step, Fix **fix) {
    return construct(words, step, false, fix);
}

bool fix_weighted_histogram_new(Words *words, const FixStep *step, Fix **fix) {
    return construct(words, step, true, fix);
}

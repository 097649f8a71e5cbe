/* fix ave/correlate: C_ij(lag) = <V_i(t) V_j(t + lag)> of global scalars. */
#include "base/memory.h"
#include "base/text.h"
#include "measure/averages/sampler.h"
#include "measure/averages/styles.h"

#include <inttypes.h>
#include <string.h>

typedef enum { AUTO, UPPER, LOWER, AUTO_UPPER, AUTO_LOWER, FULL } Pairing;
static const char *const pairings[] = {"auto",       "upper", "lower", "auto/upper",
                                       "auto/lower", "full",  NULL};

/* A row of the table: these, and then a column for each pair. */
enum { COLUMN_LAG, COLUMN_COUNT, FIRST_PAIR_COLUMN };

typedef struct {
    Sampler sampler;
    Pairing pairing;
    double prefactor;
    int lags;
    double *recent;   /* a ring of the latest `lags` samples */
    int newest, kept; /* the ring's latest slot, and how many of them count */
    double *sums;     /* laid out as the table */
} Correlation;

/* The inputs j that input i is paired with are first <= j < end. */
typedef struct {
    int first, end;
} Partners;

static Partners partners_of(const Correlation *self, int i) {
    int count = self->sampler.inputs.count;
    const Partners by_pairing[] = {
        [AUTO] = {i, i + 1},       [UPPER] = {i + 1, count},  [LOWER] = {0, i},
        [AUTO_UPPER] = {i, count}, [AUTO_LOWER] = {0, i + 1}, [FULL] = {0, count}};
    return by_pairing[self->pairing];
}

static double *recent_sample(const Correlation *self, int lag) {
    int slot = self->newest - lag + (lag > self->newest ? self->lags : 0);
    return self->recent + (size_t)slot * self->sampler.inputs.count;
}

static void correlate_newest(Correlation *self) {
    const double *later = recent_sample(self, 0);
    for (int lag = 0; lag < self->kept; lag++) {
        const double *earlier = recent_sample(self, lag);
        double *row = self->sums + (size_t)lag * self->sampler.results.columns;
        double *sum = row + FIRST_PAIR_COLUMN;
        row[COLUMN_COUNT]++;
        for (int i = 0; i < self->sampler.inputs.count; i++) {
            Partners partners = partners_of(self, i);
            for (int j = partners.first; j < partners.end; j++)
                *sum++ += earlier[i] * later[j];
        }
    }
}

static bool sample(Sampler *sampler, Gauge *gauge) {
    Correlation *self = (Correlation *)sampler;
    self->newest = (self->newest + 1) % self->lags;
    self->kept = int_min(self->kept + 1, self->lags);
    TRY(sampler_measure_scalars(sampler, gauge, recent_sample(self, 0)));
    correlate_newest(self);
    return true;
}

static void print(Correlation *self, int64_t step) {
    AverageFile *file = &self->sampler.file;
    int columns = self->sampler.results.columns;
    average_file_printf(file, "%" PRId64 " %d\n", step, self->lags);
    for (int lag = 0; lag < self->lags; lag++) {
        const double *row = self->sampler.table + (size_t)lag * columns;
        average_file_printf(file, "%d %.0f %.0f", lag + 1, row[COLUMN_LAG], row[COLUMN_COUNT]);
        if (row[COLUMN_COUNT] > 0) {
            average_file_print_row(file, row + FIRST_PAIR_COLUMN, columns - FIRST_PAIR_COLUMN);
            continue;
        }
        for (int column = FIRST_PAIR_COLUMN; column < columns; column++)
            average_file_printf(file, " 0.0");
        average_file_printf(file, "\n");
    }
}

static bool conclude(Sampler *sampler, Gauge *gauge) {
    Correlation *self = (Correlation *)sampler;
    int64_t step = gauge->simulation->clock.step;
    if (step % sampler->results.period != 0)
        return true;
    size_t columns = (size_t)sampler->results.columns;
    for (int lag = 0; lag < self->lags; lag++) {
        const double *sums = self->sums + lag * columns;
        double *row = sampler->table + lag * columns, count = sums[COLUMN_COUNT];
        row[COLUMN_COUNT] = count;
        for (size_t column = FIRST_PAIR_COLUMN; column < columns; column++)
            row[column] = count > 0 ? self->prefactor * sums[column] / count : 0;
    }
    if (sampler->history.kind == AVERAGE_ONE) { /* this step's sample begins the next output */
        memset(self->sums, 0, self->lags * columns * sizeof *self->sums);
        self->kept = 1;
        correlate_newest(self);
    }
    if (average_file_begin_section(&sampler->file))
        print(self, step);
    return average_file_end_section(&sampler->file, gauge->simulation->comm);
}

static void interrupt(Sampler *sampler) {
    ((Correlation *)sampler)->kept = 0;
}

static void entitle(Sampler *sampler, Gauge *gauge) {
    (void)gauge;
    Correlation *self = (Correlation *)sampler;
    /* For these, LAMMPS leaves the last pair of each input out of the title. */
    int unnamed = self->pairing == LOWER || self->pairing == AUTO_LOWER;
    Text names = {0};
    text_append_all(&names, "# Index TimeDelta Ncount");
    for (int i = 0; i < sampler->inputs.count; i++) {
        Partners partners = partners_of(self, i);
        for (int j = partners.first; j < partners.end - unnamed; j++) {
            char *name =
                memory_printf(" %s*%s", sampler->inputs.names[i], sampler->inputs.names[j]);
            text_append_all(&names, name);
            free(name);
        }
    }
    average_file_suggest(&sampler->file, 0,
                         memory_printf("# Time-correlated data for fix %s", sampler->base.id));
    average_file_suggest(&sampler->file, 1, memory_text("# Timestep Number-of-time-windows"));
    average_file_suggest(&sampler->file, 2, names.chars);
}

static void carry(Sampler *sampler, Gauge *gauge, Carrier *carrier) {
    (void)gauge;
    Correlation *self = (Correlation *)sampler;
    CARRY(carrier, self->newest);
    CARRY(carrier, self->kept);
    carry_doubles(carrier, &self->recent, (size_t)self->lags * sampler->inputs.count);
    carry_doubles(carrier, &self->sums, (size_t)self->lags * sampler->results.columns);
}

static void release(Sampler *sampler) {
    free(((Correlation *)sampler)->recent);
    free(((Correlation *)sampler)->sums);
}

/* Nrepeat counts lags here, and every sample is a set of its own. */
static bool lay_out(Correlation *self) {
    Sampler *sampler = &self->sampler;
    SampleSchedule *schedule = &sampler->schedule;
    int64_t columns = FIRST_PAIR_COLUMN;
    for (int i = 0; i < sampler->inputs.count; i++)
        columns += partners_of(self, i).end - partners_of(self, i).first;
    self->lags = schedule->repeat;
    if (columns > MOST_AVERAGED_VALUES / self->lags)
        return FAIL("%d lags of %" PRId64 " columns are over the limit of %d values", self->lags,
                    columns, MOST_AVERAGED_VALUES);
    sampler->results = (Compute){.methods = &sampler_gives_table,
                                 .rows = self->lags,
                                 .columns = (int)columns,
                                 .period = schedule->period};
    schedule->repeat = 1;
    schedule->period = schedule->every;
    self->recent = memory_zeroed((size_t)self->lags * sampler->inputs.count, sizeof(double));
    self->sums = memory_zeroed((size_t)(self->lags * columns), sizeof(double));
    sampler->table = memory_zeroed((size_t)(self->lags * columns), sizeof(double));
    for (int lag = 0; lag < self->lags; lag++)
        sampler->table[lag * columns + COLUMN_LAG] = (double)lag * schedule->every;
    return true;
}

bool fix_average_correlate_new(Words *words, const FixStep *step, Fix **fix) {
    static const SamplerStyle style = {.entitle = entitle,
                                       .sample = sample,
                                       .conclude = conclude,
                                       .interrupt = interrupt,
                                       .carry = carry,
                                       .release = release};
    static const Field keywords[] = {
        SAMPLER_START,
        SAMPLER_HISTORY_AND_FILE,
        {"type", FIELD_CHOICE, AT(Correlation, pairing), .choices = pairings},
        {"prefactor", FIELD_NUMBER, AT(Correlation, prefactor)}};
    Correlation *self = sampler_new(sizeof *self, &style, fix);
    Sampler *sampler = &self->sampler;
    const SampleSchedule *schedule = &sampler->schedule;
    self->prefactor = 1;
    Words inputs;
    TRY(sample_schedule_read(&sampler->schedule, words, false));
    TRY(sampler_read_keywords(sampler, words, keywords, COUNT_OF(keywords), &inputs));
    TRY(sampler_read_inputs(sampler, inputs, step->scope->gauge));
    if (sampler->history.kind == AVERAGE_WINDOW)
        return FAIL("correlations have no 'ave window'; use one or running");
    if (sampler->history.kind == AVERAGE_ONE &&
        schedule->repeat - 1 > schedule->period / schedule->every)
        return FAIL("with 'ave one', the longest of %d lags must fit in Nfreq, %d; lower Nrepeat",
                    schedule->repeat, schedule->period);
    return lay_out(self);
}

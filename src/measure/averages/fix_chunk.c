/* fix ave/chunk: per-atom values, averaged over the atoms of each chunk and over time. */
#include "base/memory.h"
#include "md/thermometer.h"
#include "measure/averages/chunk_average_kernels.h"
#include "measure/averages/chunks.h"
#include "measure/averages/sampler.h"
#include "measure/averages/selector.h"
#include "measure/averages/styles.h"

#include <inttypes.h>

enum { NUMBER_DENSITY, MASS_DENSITY, TEMPERATURE };
static const char *const own_inputs[] = {"density/number", "density/mass", "temp", NULL};

typedef enum { NORM_ALL, NORM_SAMPLE, NORM_NONE } Norm;

typedef struct {
    Sampler sampler;
    char *chunks_id, *bias_id;
    Norm norm;
    double freedom_per_atom, freedom_per_chunk;
    /* The columns before the count of atoms. */
    bool shows_originals;
    int coordinate_count;
    BinSums sums; /* the count of atoms, and then a column for each input */
    Array values; /* laid out alike: the sums as they have been normalised, added up */
    Array volumes, storage;
} ChunkAverage;

static bool find_bias(ChunkAverage *self, Gauge *gauge, Thermometer **thermometer) {
    TRY(scope_thermometer(&gauge->simulation->scope, self->bias_id, thermometer));
    return (*thermometer)->bias != BIAS_NONE ||
           FAIL("compute '%s' takes no bias off the velocities", self->bias_id);
}

static bool read_thermal_motion(ChunkAverage *self, Gauge *gauge, AtomReader *reader) {
    FixStep step = simulation_fix_step(gauge->simulation);
    Atoms *atoms = &step.system->atoms;
    Thermometer *thermometer = NULL;
    array_reset(&self->storage, (size_t)atoms->count);
    ThermalArgs arguments = {0};
    TRY(!self->bias_id || (find_bias(self, gauge, &thermometer) &&
                           thermometer_bias(thermometer, &step, &arguments.bias)));
    arguments.members = members_of(atoms, thermometer ? thermometer->group : GROUP_ALL, step.side);
    arguments.mass = array_read(&atoms->mass, step.side);
    arguments.velocity = array_read(&atoms->velocity, step.side);
    arguments.values = array_overwrite(&self->storage, step.side);
    weigh_thermal_motion_launch(step.side, atoms->count, &arguments);
    *reader = selector_column(gauge, &self->storage, 0);
    return true;
}

static bool add_column(ChunkAverage *self, Gauge *gauge, Chunks *chunks, int column) {
    const Sampler *sampler = &self->sampler;
    const char *name = column > 0 ? sampler->inputs.names[column - 1] : own_inputs[NUMBER_DENSITY];
    int own = sampler_own_input(sampler, name);
    AtomReader value = {0};
    if (own == TEMPERATURE)
        TRY(read_thermal_motion(self, gauge, &value));
    else if (own != NUMBER_DENSITY)
        TRY(selector_read_atoms(gauge, own == MASS_DENSITY ? "mass" : name, sampler->base.group,
                                &self->storage, &value));
    BinTerm term = chunks_term(chunks, gauge, sampler->base.group);
    term.factor_count = own != NUMBER_DENSITY;
    term.factors[0] = value;
    bin_sums_add(&self->sums, column, gauge->simulation->placement.atoms,
                 gauge->simulation->system.atoms.count, &term);
    return true;
}

static void choose_divisor(const ChunkAverage *self, const Units *units, NormalizeArgs *arguments) {
    int own =
        arguments->column == 0
            ? -1
            : sampler_own_input(&self->sampler, self->sampler.inputs.names[arguments->column - 1]);
    arguments->unit = own == MASS_DENSITY  ? units->density_per_mass
                      : own == TEMPERATURE ? units->energy_per_mv2 / units->boltzmann
                                           : 1;
    if (own >= 0)
        arguments->divisor = own == TEMPERATURE ? PER_FREEDOM : PER_VOLUME;
    else
        arguments->divisor =
            arguments->column == 0 || self->norm == NORM_NONE ? PER_SAMPLE : PER_ATOM;
}

static void normalize(ChunkAverage *self, Simulation *simulation, const Chunks *chunks,
                      int samples) {
    Side side = simulation->placement.atoms;
    bin_sums_total(&self->sums, simulation);
    NormalizeArgs arguments = {.totals = array_read(&self->sums.totals, side),
                               .values = array_modify(&self->values, side),
                               .columns = self->sums.columns,
                               .samples = samples,
                               .volumes = array_read(&self->volumes, side),
                               .stretch = chunks_stretch(chunks),
                               .box = system_box(&simulation->system, side),
                               .freedom_per_atom = self->freedom_per_atom,
                               .freedom_per_chunk = self->freedom_per_chunk};
    for (; arguments.column < arguments.columns; arguments.column++) {
        choose_divisor(self, simulation->system.units, &arguments);
        normalize_chunk_launch(side, self->sums.bins, &arguments);
    }
}

static void begin_set(ChunkAverage *self, Chunks *chunks, Side side) {
    array_reset(&self->values, (size_t)chunks->count * self->sums.columns);
    array_zero(&self->values, side);
    array_reset(&self->volumes, (size_t)chunks->count);
    double *volumes = array_overwrite(&self->volumes, HOST);
    for (int chunk = 1; chunk <= chunks->count; chunk++)
        volumes[chunk - 1] = chunks_volume(chunks, chunk);
}

static bool sample(Sampler *sampler, Gauge *gauge) {
    ChunkAverage *self = (ChunkAverage *)sampler;
    Simulation *simulation = gauge->simulation;
    Chunks *chunks = NULL;
    TRY(chunks_update(gauge, self->chunks_id, &chunks));
    bool is_first = sampler->schedule.taken == 0, is_pooled = self->norm == NORM_ALL;
    bool may_change = is_first && (!sampler->table || sampler->history.kind == AVERAGE_ONE);
    if (!may_change && chunks->count != self->sums.bins)
        return FAIL(
            "the number of chunks of compute '%s' has changed from %d to %d within an average",
            self->chunks_id, self->sums.bins, chunks->count);
    chunks_hold(&chunks->base, gauge, sampler_length_horizon(sampler));
    if (is_first || !is_pooled)
        TRY(bin_sums_reset(&self->sums, simulation, chunks->count, 1 + sampler->inputs.count));
    if (is_first)
        begin_set(self, chunks, simulation->placement.atoms);
    for (int column = 0; column < self->sums.columns; column++)
        TRY(add_column(self, gauge, chunks, column));
    if (!is_pooled || sampler->schedule.taken + 1 == sampler->schedule.repeat)
        normalize(self, simulation, chunks, is_pooled ? sampler->schedule.repeat : 1);
    return true;
}

static void print(ChunkAverage *self, int64_t step, double total_count) {
    AverageFile *file = &self->sampler.file;
    const Compute *results = &self->sampler.results;
    average_file_printf(file, "%" PRId64 " %d", step, results->rows);
    average_file_print_exact(file, " ", total_count, "\n");
    for (int chunk = 1; chunk <= results->rows; chunk++) {
        const double *value = self->sampler.table + (size_t)(chunk - 1) * results->columns;
        average_file_printf(file, "  %d", chunk);
        if (self->shows_originals)
            average_file_printf(file, " %.0f", *value++);
        for (int k = 0; k <= self->coordinate_count; k++) /* and the count of atoms */
            average_file_printf(file, " %g", *value++);
        average_file_print_row(file, value, self->sampler.inputs.count);
    }
}

/* `values` are summed over so many outputs. */
static void publish(ChunkAverage *self, Chunks *chunks, const double *values, double outputs) {
    Sampler *sampler = &self->sampler;
    sampler->results.rows = self->sums.bins;
    double *cell = sampler->table = memory_resize(
        sampler->table, (size_t)self->sums.bins * sampler->results.columns, sizeof *cell);
    for (int chunk = 1; chunk <= self->sums.bins; chunk++) {
        if (self->shows_originals)
            *cell++ = chunks_original(chunks, chunk);
        for (int k = 0; k < self->coordinate_count; k++)
            *cell++ = chunks_coordinate(chunks, chunk, k);
        for (int k = 0; k < self->sums.columns; k++)
            *cell++ = *values++ / outputs;
    }
}

static bool conclude(Sampler *sampler, Gauge *gauge) {
    ChunkAverage *self = (ChunkAverage *)sampler;
    Chunks *chunks = NULL;
    TRY(chunks_find(gauge, self->chunks_id, &chunks));
    double *values = array_modify(&self->values, HOST), total_count = 0;
    for (size_t k = 0; self->norm != NORM_ALL && k < self->values.count; k++)
        values[k] /= sampler->schedule.repeat;
    publish(self, chunks, values,
            (double)history_sum(&sampler->history, values, self->values.count));
    /* As in LAMMPS, this total is not divided by the number of outputs. */
    for (size_t k = 0; k < self->values.count; k += self->sums.columns)
        total_count += values[k];
    if (average_file_begin_section(&sampler->file))
        print(self, gauge->simulation->clock.step, total_count);
    return average_file_end_section(&sampler->file, gauge->simulation->comm);
}

static bool setup(Sampler *sampler, Gauge *gauge) {
    ChunkAverage *self = (ChunkAverage *)sampler;
    Thermometer *thermometer = NULL;
    Chunks *chunks = NULL;
    TRY(!self->bias_id || find_bias(self, gauge, &thermometer));
    TRY(chunks_update(gauge, self->chunks_id, &chunks));
    if (chunks->settings.compresses != self->shows_originals ||
        chunks_coordinate_count(chunks) != self->coordinate_count)
        return FAIL("compute '%s' has another style now; define the fix again", self->chunks_id);
    if (!sampler->table)
        sampler->results.rows = chunks->count;
    return true;
}

static Demand demand(Sampler *sampler, Gauge *gauge) {
    ChunkAverage *self = (ChunkAverage *)sampler;
    Thermometer *thermometer = NULL;
    Demand needs = chunks_demand(gauge, self->chunks_id);
    if (self->bias_id && find_bias(self, gauge, &thermometer))
        return demand_join(needs, thermometer_demand(thermometer, &gauge->simulation->scope));
    return needs;
}

static void entitle(Sampler *sampler, Gauge *gauge) {
    static const char *const coordinates[] = {"", " Coord1", " Coord1 Coord2",
                                              " Coord1 Coord2 Coord3"};
    ChunkAverage *self = (ChunkAverage *)sampler;
    const char *group = gauge->simulation->scope.groups->names[__builtin_ctz(sampler->base.group)];
    char *start = memory_printf("# Chunk%s%s Ncount", self->shows_originals ? " OrigID" : "",
                                coordinates[self->coordinate_count]);
    average_file_suggest(
        &sampler->file, 0,
        memory_printf("# Chunk-averaged data for fix %s and group %s", sampler->base.id, group));
    average_file_suggest(&sampler->file, 1, memory_text("# Timestep Number-of-chunks Total-count"));
    average_file_suggest(&sampler->file, 2, sampler_list_inputs(sampler, start));
    free(start);
}

static void carry(Sampler *sampler, Gauge *gauge, Carrier *carrier) {
    ChunkAverage *self = (ChunkAverage *)sampler;
    CARRY(carrier, self->sums.bins);
    if (sampler->schedule.taken == 0)
        return;
    bin_sums_carry(&self->sums, gauge->simulation, carrier);
    carry_array(carrier, &self->values);
    carry_array(carrier, &self->volumes);
}

static void release(Sampler *sampler) {
    ChunkAverage *self = (ChunkAverage *)sampler;
    free(self->chunks_id);
    free(self->bias_id);
    bin_sums_release(&self->sums);
    array_release(&self->values);
    array_release(&self->volumes);
    array_release(&self->storage);
}

bool fix_average_chunk_new(Words *words, const FixStep *step, Fix **fix) {
    static const SamplerStyle style = {.entitle = entitle,
                                       .setup = setup,
                                       .demand = demand,
                                       .sample = sample,
                                       .conclude = conclude,
                                       .carry = carry,
                                       .release = release,
                                       .own_inputs = own_inputs};
    static const char *const norms[] = {"all", "sample", "none", NULL};
    static const Field keywords[] = {
        SAMPLER_FORMAT,
        SAMPLER_HISTORY_AND_FILE,
        {"norm", FIELD_CHOICE, AT(ChunkAverage, norm), .choices = norms},
        {"bias", FIELD_TEXT, AT(ChunkAverage, bias_id)},
        {"adof", FIELD_NUMBER, AT(ChunkAverage, freedom_per_atom)},
        {"cdof", FIELD_NUMBER, AT(ChunkAverage, freedom_per_chunk)}};
    ChunkAverage *self = sampler_new(sizeof *self, &style, fix);
    Sampler *sampler = &self->sampler;
    sampler->shape = SHAPE_PER_ATOM;
    self->freedom_per_atom = system_box(step->system, HOST)->dimension;
    self->sums = bin_sums_new();
    self->values = self->volumes = self->storage = ARRAY_OF(double, "chunk averages");

    Chunks *chunks = NULL;
    Words inputs;
    TRY(sample_schedule_read(&sampler->schedule, words, true));
    TRY(chunks_read_id(words, step->scope->gauge, &self->chunks_id, &chunks));
    TRY(sampler_read_keywords(sampler, words, keywords, COUNT_OF(keywords), &inputs));
    TRY(sampler_read_inputs(sampler, inputs, step->scope->gauge));
    self->shows_originals = chunks->settings.compresses;
    self->coordinate_count = chunks_coordinate_count(chunks);
    sampler->results = (Compute){.methods = &sampler_gives_table,
                                 .columns = self->shows_originals + self->coordinate_count + 1 +
                                            sampler->inputs.count,
                                 .grows = true,
                                 .pads = true};
    return true;
}

/* The computes that give a row for each chunk: com/chunk, vcm/chunk, msd/chunk, gyration/chunk and
 * property/chunk. Sums are taken where the atoms live, and finished on the host. */
#include "base/memory.h"
#include "measure/averages/chunks.h"
#include "measure/averages/per_chunk_kernels.h"
#include "measure/averages/selector.h"
#include "measure/averages/styles.h"

enum { PROPERTY_COUNT, PROPERTY_ID, PROPERTY_COORDINATE };

typedef struct {
    Compute base;
    ComputeMethods methods;
    char *chunks_id;
    Chunks *chunks; /* as of the latest `resize` */
    BinSums moments, spread;
    Array arms;      /* vec3, for each atom */
    int *properties; /* for each column of property/chunk */
    vec3 *origins;   /* for msd/chunk */
    int origin_count;
} PerChunk;

static bool resize(Compute *compute, Gauge *gauge) {
    PerChunk *self = (PerChunk *)compute;
    TRY(chunks_update(gauge, self->chunks_id, &self->chunks));
    compute->rows = compute->vector_size = self->chunks->count;
    return true;
}

/* Adds the product of `factor_count` factors to a column. */
static void add(PerChunk *self, Gauge *gauge, BinSums *sums, int column, int factor_count,
                const AtomReader *factors) {
    BinTerm term = chunks_term(self->chunks, gauge, self->base.group);
    for (; term.factor_count < factor_count; term.factor_count++)
        term.factors[term.factor_count] = factors[term.factor_count];
    bin_sums_add(sums, column, gauge->simulation->placement.atoms,
                 gauge->simulation->system.atoms.count, &term);
}

static const char *const unwrapped_position[] = {"xu", "yu", "zu"};

static bool sum_moments(PerChunk *self, Gauge *gauge, const char *const components[3]) {
    TRY(bin_sums_reset(&self->moments, gauge->simulation, self->base.rows, MOMENT_COLUMNS));
    AtomReader factors[2] = {selector_property(gauge, "mass")};
    add(self, gauge, &self->moments, MOMENT_MASS, 1, factors);
    for (int axis = 0; axis < 3; axis++) {
        factors[1] = selector_property(gauge, components[axis]);
        add(self, gauge, &self->moments, MOMENT_VECTOR + axis, 2, factors);
    }
    bin_sums_total(&self->moments, gauge->simulation);
    return true;
}

static bool measure_means(PerChunk *self, Gauge *gauge, const char *const components[3],
                          vec3 *means) {
    TRY(sum_moments(self, gauge, components));
    const double *moments = array_read(&self->moments.totals, HOST);
    for (int chunk = 1; chunk <= self->base.rows; chunk++)
        means[chunk - 1] = chunk_mean(moments, chunk);
    return true;
}

static bool measure_centres(Compute *compute, Gauge *gauge, double *values) {
    return measure_means((PerChunk *)compute, gauge, unwrapped_position, (vec3 *)values);
}

static bool measure_velocities(Compute *compute, Gauge *gauge, double *values) {
    static const char *const velocity[] = {"vx", "vy", "vz"};
    return measure_means((PerChunk *)compute, gauge, velocity, (vec3 *)values);
}

static bool set_origins(PerChunk *self, Gauge *gauge) {
    self->origin_count = self->base.rows;
    self->origins = memory_zeroed((size_t)self->origin_count, sizeof *self->origins);
    return measure_means(self, gauge, unwrapped_position, self->origins);
}

static bool measure_displacements(Compute *compute, Gauge *gauge, double *values) {
    PerChunk *self = (PerChunk *)compute;
    TRY(self->origins || set_origins(self, gauge));
    if (compute->rows != self->origin_count)
        return FAIL("compute '%s' began with %d chunks, but there are %d now; use 'nchunk once'",
                    compute->id, self->origin_count, compute->rows);
    TRY(sum_moments(self, gauge, unwrapped_position));
    const double *moments = array_read(&self->moments.totals, HOST);
    for (int chunk = 1; chunk <= compute->rows; chunk++, values += compute->columns) {
        vec3 moved = vec3_sub(chunk_mean(moments, chunk), self->origins[chunk - 1]);
        for (int axis = 0; axis < 3; axis++)
            values[axis] = moved.at[axis] * moved.at[axis];
        values[3] = vec3_dot(moved, moved);
    }
    return true;
}

static bool find_arms(PerChunk *self, Gauge *gauge) {
    Side side = gauge->simulation->placement.atoms;
    int count = gauge->simulation->system.atoms.count;
    TRY(sum_moments(self, gauge, unwrapped_position));
    array_reset(&self->arms, (size_t)count);
    ArmArgs arguments = {.chunks = chunks_term(self->chunks, gauge, GROUP_ALL).bins,
                         .moments = array_read(&self->moments.totals, side),
                         .arms = array_overwrite(&self->arms, side)};
    TRY(selector_view(gauge, GROUP_ALL, NULL, &arguments.atoms));
    find_arm_in_chunk_launch(side, count, &arguments);
    return true;
}

/* The gyration tensor, or the radius: the root of its trace. */
static bool measure_gyration(Compute *compute, Gauge *gauge, double *values) {
    static const int axes[TENSOR_SIZE][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};
    PerChunk *self = (PerChunk *)compute;
    bool is_tensor = compute->columns == TENSOR_SIZE;
    TRY(find_arms(self, gauge));
    TRY(bin_sums_reset(&self->spread, gauge->simulation, compute->rows, compute->columns));
    for (int k = 0; k < (is_tensor ? TENSOR_SIZE : 3); k++)
        add(self, gauge, &self->spread, is_tensor ? k : 0, 3,
            (AtomReader[]){selector_property(gauge, "mass"),
                           selector_column(gauge, &self->arms, axes[k][0]),
                           selector_column(gauge, &self->arms, axes[k][1])});
    bin_sums_total(&self->spread, gauge->simulation);
    const double *moments = array_read(&self->moments.totals, HOST);
    const double *spread = array_read(&self->spread.totals, HOST);
    for (size_t k = 0; k < self->spread.totals.count; k++) {
        double mass = moments[k / compute->columns * MOMENT_COLUMNS + MOMENT_MASS];
        double mean = mass > 0 ? spread[k] / mass : 0;
        values[k] = is_tensor ? mean : sqrt(mean);
    }
    return true;
}

static bool check_property(const Chunks *chunks, int property) {
    if (property == PROPERTY_ID && !chunks->settings.compresses)
        return FAIL("'id' needs 'compress yes' in compute '%s'", chunks->base.id);
    return property < PROPERTY_COORDINATE + chunks_coordinate_count(chunks) ||
           FAIL("the chunks of compute '%s' have no coord%d", chunks->base.id,
                property - PROPERTY_COORDINATE + 1);
}

static bool measure_properties(Compute *compute, Gauge *gauge, double *values) {
    PerChunk *self = (PerChunk *)compute;
    for (int k = 0; k < compute->columns; k++)
        TRY(check_property(self->chunks, self->properties[k]));
    TRY(bin_sums_reset(&self->moments, gauge->simulation, compute->rows, 1));
    add(self, gauge, &self->moments, 0, 0, NULL);
    bin_sums_total(&self->moments, gauge->simulation);
    const double *counts = array_read(&self->moments.totals, HOST);
    for (int chunk = 1; chunk <= compute->rows; chunk++)
        for (int k = 0; k < compute->columns; k++) {
            int property = self->properties[k];
            *values++ =
                property == PROPERTY_COUNT ? counts[chunk - 1]
                : property == PROPERTY_ID
                    ? chunks_original(self->chunks, chunk)
                    : chunks_coordinate(self->chunks, chunk, property - PROPERTY_COORDINATE);
        }
    return true;
}

static void hold(Compute *compute, Gauge *gauge, int64_t last_step) {
    chunks_hold(&((PerChunk *)compute)->chunks->base, gauge, last_step);
}

static Demand demand(Compute *compute, Gauge *gauge) {
    return chunks_demand(gauge, ((PerChunk *)compute)->chunks_id);
}

static bool prepare(Compute *compute, Gauge *gauge) {
    PerChunk *self = (PerChunk *)compute;
    TRY(chunks_find(gauge, self->chunks_id, &self->chunks));
    /* Displacements count from the start of the first run, if that can be measured already. */
    if (self->methods.table != measure_displacements || self->origins ||
        !chunks_can_begin(self->chunks, gauge))
        return true;
    return compute_resize(compute, gauge) && set_origins(self, gauge);
}

static void carry(Compute *compute, Carrier *carrier) {
    PerChunk *self = (PerChunk *)compute;
    double *origins = (double *)self->origins;
    CARRY(carrier, self->origin_count);
    carry_doubles(carrier, &origins, 3 * (size_t)self->origin_count);
    self->origins = (vec3 *)origins;
}

static void release(Compute *compute) {
    PerChunk *self = (PerChunk *)compute;
    free(self->chunks_id);
    free(self->properties);
    free(self->origins);
    bin_sums_release(&self->moments);
    bin_sums_release(&self->spread);
    array_release(&self->arms);
}

static bool construct(Words *words, Gauge *gauge, Compute **compute) {
    PerChunk *self = NEW(PerChunk);
    *self = (PerChunk){.base = {.methods = &self->methods, .grows = true},
                       .methods = {.resize = resize,
                                   .hold = hold,
                                   .prepare = prepare,
                                   .demand = demand,
                                   .carry = carry,
                                   .release = release},
                       .moments = bin_sums_new(),
                       .spread = bin_sums_new(),
                       .arms = ARRAY_OF(vec3, "arms in chunks")};
    *compute = &self->base;
    return chunks_read_id(words, gauge, &self->chunks_id, &self->chunks);
}

/* One column makes a vector, and more make a table. */
static bool give(Compute *compute, int columns, bool (*measure)(Compute *, Gauge *, double *)) {
    ComputeMethods *methods = &((PerChunk *)compute)->methods;
    compute->columns = columns;
    *(columns == 1 ? &methods->vector : &methods->table) = measure;
    return true;
}

bool compute_chunk_centre_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)group;
    return construct(words, gauge, compute) && give(*compute, 3, measure_centres);
}

bool compute_chunk_velocity_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)group;
    return construct(words, gauge, compute) && give(*compute, 3, measure_velocities);
}

bool compute_chunk_displacement_new(Words *words, GroupMask group, Gauge *gauge,
                                    Compute **compute) {
    (void)group;
    return construct(words, gauge, compute) && give(*compute, 4, measure_displacements);
}

bool compute_chunk_gyration_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)group;
    return construct(words, gauge, compute) &&
           give(*compute, words_accept(words, "tensor") ? TENSOR_SIZE : 1, measure_gyration);
}

bool compute_chunk_property_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    static const char *const names[] = {"count", "id", "coord1", "coord2", "coord3", NULL};
    (void)group;
    TRY(construct(words, gauge, compute));
    PerChunk *self = (PerChunk *)*compute;
    int count = int_max(words_left(words), 1);
    self->properties = memory_zeroed((size_t)count, sizeof *self->properties);
    for (int k = 0; k < count; k++)
        TRY(words_choice(words, "property", names, &self->properties[k]) &&
            check_property(self->chunks, self->properties[k]));
    return give(*compute, count, measure_properties);
}

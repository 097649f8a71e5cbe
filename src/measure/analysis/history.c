/* `compute msd`, `vacf` and `displace/atom`. Their origins are a column of the atoms. Positions are
 * unwrapped, which a flip of the box does not change. */
#include "base/fields.h"
#include "base/memory.h"
#include "measure/analysis/history_kernels.h"
#include "measure/analysis/styles.h"

typedef struct {
    Compute base;
    Origins origins;
    Array group_sums;
    bool of_velocities, removes_drift, averages;
    int64_t samples, sampled_step; /* in the origins, if they are averages */
} History;

static HistoryArgs arguments_of(History *self, Gauge *gauge) {
    AtomSet set = analysis_atoms(gauge, self->base.group);
    if (self->removes_drift)
        group_sum(&set, MEASURE_CENTRE, &self->group_sums);
    return (HistoryArgs){
        .atoms = atom_set_view(&set),
        .velocity = self->of_velocities ? array_read(&set.system->atoms.velocity, set.side) : NULL,
        .origins = array_modify(&self->origins.column, set.side),
        .group_sums = self->removes_drift ? array_read(&self->group_sums, set.side) : NULL};
}

/* Gives an origin to each atom that has none. */
static bool take_origins(Compute *compute, Gauge *gauge) {
    History *self = (History *)compute;
    HistoryArgs a = arguments_of(self, gauge);
    take_atom_origin_launch(gauge->simulation->placement.atoms, self->origins.atoms->count, &a);
    self->sampled_step = -1;
    return true;
}

static bool measure_displacements(Compute *compute, Gauge *gauge) {
    History *self = (History *)compute;
    Side side = gauge->simulation->placement.atoms;
    TRY(gauge->running || take_origins(compute, gauge));
    HistoryArgs a = arguments_of(self, gauge);
    a.displacements = array_overwrite(&compute->atom_values, side);
    measure_displacement_launch(side, self->origins.atoms->count, &a);
    return true;
}

/* A running mean, with one sample for each step of a run on which the compute is used. */
static void average_origins(History *self, const Gauge *gauge, HistoryArgs *a) {
    const Simulation *simulation = gauge->simulation;
    if (!gauge->running || self->sampled_step == simulation->clock.step)
        return;
    self->sampled_step = simulation->clock.step;
    a->pull = 1 / (double)++self->samples;
    pull_atom_origin_launch(simulation->placement.atoms, self->origins.atoms->count, a);
}

static bool measure_means(Compute *compute, Gauge *gauge, double *values) {
    History *self = (History *)compute;
    Side side = gauge->simulation->placement.atoms;
    TRY(gauge->running || take_origins(compute, gauge));
    HistoryArgs a = arguments_of(self, gauge);
    if (self->averages)
        average_origins(self, gauge, &a);
    double sums[HISTORY_SUMS];
    sum_history_products_launch(side, self->origins.atoms->count, &a, kernel_mailbox(side));
    analysis_collect(gauge, sums, HISTORY_SUMS);
    for (int axis = 0; axis < 3; axis++)
        values[axis] = sums[axis] / fmax(sums[HISTORY_ATOM_COUNT], 1);
    values[3] = values[0] + values[1] + values[2];
    return true;
}

static void carry(Compute *compute, Carrier *carrier) {
    CARRY(carrier, ((History *)compute)->samples);
    CARRY(carrier, ((History *)compute)->sampled_step);
}

static void release(Compute *compute) {
    History *self = (History *)compute;
    origins_release(&self->origins);
    array_release(&self->group_sums);
}

static const ComputeMethods mean_methods = {
    .vector = measure_means, .prepare = take_origins, .carry = carry, .release = release};
static const ComputeMethods atom_methods = {
    .per_atom = measure_displacements, .prepare = take_origins, .carry = carry, .release = release};

static History *make(const ComputeMethods *methods, GroupMask group, Compute **compute) {
    History *self = NEW(History);
    *self = (History){.base = {.methods = methods,
                               .group = group,
                               .vector_size = methods->vector ? HISTORY_COLUMNS : 0,
                               .atom_columns = methods->per_atom ? HISTORY_COLUMNS : 0},
                      .group_sums = ARRAY_OF(double, "group sums")};
    *compute = &self->base;
    return self;
}

static bool begin(History *self, Gauge *gauge) {
    System *system = &gauge->simulation->system;
    TRY(!self->removes_drift || system_check_masses(system));
    TRY(origins_attach(&self->origins, &system->atoms));
    self->base.kept = &self->origins.column;
    return take_origins(&self->base, gauge);
}

bool compute_displacement_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)words;
    return begin(make(&atom_methods, group, compute), gauge);
}

bool compute_msd_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    static const Field keywords[] = {{"com", FIELD_FLAG, AT(History, removes_drift)},
                                     {"average", FIELD_FLAG, AT(History, averages)}};
    History *self = make(&mean_methods, group, compute);
    self->samples = 1;
    TRY(fields_read_keywords(words, "keyword", keywords, COUNT_OF(keywords), self));
    return begin(self, gauge);
}

bool compute_vacf_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)words;
    History *self = make(&mean_methods, group, compute);
    self->of_velocities = true;
    return begin(self, gauge);
}

#include "measure/averages/chunks.h"

#include "base/memory.h"
#include "measure/averages/chunks_kernels.h"
#include "measure/averages/selector.h"
#include "measure/averages/styles.h"

#include <string.h>

static bool is_labelled_by(const Chunks *self, const char *property) {
    return self->settings.label && strcmp(self->settings.label, property) == 0;
}

static bool label_atoms(Chunks *self, Gauge *gauge) {
    const ChunkSettings *settings = &self->settings;
    Simulation *simulation = gauge->simulation;
    Side side = simulation->placement.atoms;
    LabelArgs arguments = {
        .grid = self->grid,
        .cap = settings->compresses && settings->limit_comes_first ? settings->limit : 0,
        .capped = settings->discard == DISCARD_NO ? settings->limit : NO_LABEL};
    TRY(!settings->label || selector_read_atoms(gauge, settings->label, self->base.group,
                                                &self->storage, &arguments.value));
    TRY(selector_view(gauge, self->base.group, settings->region_id, &arguments.atoms));
    array_reset(&self->labels, (size_t)simulation->system.atoms.count);
    arguments.labels = array_overwrite(&self->labels, side);
    label_atom_launch(side, simulation->system.atoms.count, &arguments);
    return true;
}

static int compare_labels(const void *a, const void *b) {
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

/* Sorts labels, drops repeats and NO_LABEL, and returns how many are left. */
static size_t keep_distinct(int *labels, size_t count) {
    qsort(labels, count, sizeof *labels, compare_labels);
    size_t kept = 0;
    for (size_t k = 0; k < count; k++)
        if (labels[k] != (kept > 0 ? labels[kept - 1] : NO_LABEL))
            labels[kept++] = labels[k];
    return kept;
}

/* Sets `originals` to the labels that are in use on any rank. This is done on the host. */
static void compress(Chunks *self, const Comm *comm) {
    int *mine = memory_zeroed(self->labels.count + 1, sizeof *mine);
    if (self->labels.count > 0)
        array_peek(&self->labels, 0, self->labels.count, mine);
    size_t count = keep_distinct(mine, self->labels.count);
    size_t most = (size_t)comm_max_int64(comm, (int64_t)count) + 1;
    mine = memory_resize(mine, most, sizeof *mine);
    while (count < most)
        mine[count++] = NO_LABEL;
    array_reset(&self->originals, most * (size_t)comm->size);
    int *all = array_overwrite(&self->originals, HOST);
    comm_gather_all(comm, mine, most * sizeof *mine, all);
    array_resize(&self->originals, keep_distinct(all, self->originals.count));
    free(mine);
}

static double count_without_limit(Chunks *self, Simulation *simulation) {
    if (self->settings.compresses) {
        compress(self, simulation->comm);
        return (double)self->originals.count;
    }
    if (!self->settings.label)
        return bin_grid_count(&self->grid);
    if (is_labelled_by(self, "type"))
        return simulation->system.atoms.type_count;
    Side side = simulation->placement.atoms;
    double largest = 0;
    find_largest_label_launch(side, simulation->system.atoms.count,
                              &(ChunkArgs){.labels = array_read(&self->labels, side)},
                              kernel_mailbox(side));
    kernel_collect(side, &largest, 1);
    comm_max(simulation->comm, &largest, 1);
    return largest;
}

static bool count_chunks(Chunks *self, Simulation *simulation) {
    const ChunkSettings *settings = &self->settings;
    double count = fmax(count_without_limit(self, simulation), 1);
    if (settings->limit > 0)
        count = settings->limit_is_exact ? settings->limit : fmin(count, settings->limit);
    if (count > MOST_CHUNKS)
        return FAIL("%.0f chunks are over the limit of %d; try 'compress yes'", count, MOST_CHUNKS);
    self->count = (int)count;
    return true;
}

static void assign_atoms(Chunks *self, Simulation *simulation) {
    Side side = simulation->placement.atoms;
    /* Bins have taken in those beyond their ends already. */
    bool keeps_strays = self->settings.discard == DISCARD_NO && self->settings.label;
    array_reset(&self->ids, self->labels.count);
    assign_chunk_launch(
        side, simulation->system.atoms.count,
        &(ChunkArgs){.labels = array_read(&self->labels, side),
                     .chunks = array_overwrite(&self->ids, side),
                     .count = self->count,
                     .stray = keeps_strays ? self->count : 0,
                     .is_compressed = self->settings.compresses,
                     .originals = self->originals.count ? array_read(&self->originals, side) : NULL,
                     .original_count = (int)self->originals.count});
}

static bool divide(Chunks *self, Gauge *gauge, bool recounts) {
    Simulation *simulation = gauge->simulation;
    if (recounts) {
        self->box = *system_box(&simulation->system, HOST);
        TRY(self->settings.label || bin_plan_lay_out(&self->settings.bins, &self->box,
                                                     self->settings.discard, &self->grid));
    }
    TRY(label_atoms(self, gauge));
    TRY(!recounts || count_chunks(self, simulation));
    assign_atoms(self, simulation);
    self->revision = gauge->running ? simulation->revision : 0;
    return true;
}

static bool is_held(const Chunks *self, int64_t step) {
    return step >= self->held_from && step <= self->held_until;
}

static bool update(Compute *compute, Gauge *gauge) {
    Chunks *self = (Chunks *)compute;
    const Simulation *simulation = gauge->simulation;
    bool held = is_held(self, simulation->clock.step);
    bool is_current =
        gauge->running && self->revision == simulation->revision && self->revision > 0;
    bool keeps_ids = self->settings.reassign == REASSIGN_ONCE ||
                     (self->settings.reassign == REASSIGN_EACH_HOLD && held);
    if (self->count > 0 && (is_current || keeps_ids))
        return true;
    return divide(self, gauge, self->count == 0 || !(self->counts_once || held)) ||
           FAIL_AT("compute %s", compute->id);
}

void chunks_hold(Compute *chunks, Gauge *gauge, int64_t last_step) {
    Chunks *self = (Chunks *)chunks;
    int64_t step = gauge->simulation->clock.step;
    if (!is_held(self, step) || last_step > self->held_until)
        self->held_until = last_step;
    self->held_from = step;
}

static bool box_changes(Simulation *simulation) {
    for (const Fix *fix = simulation->fixes; fix; fix = fix->next)
        if (fix->changes_box)
            return true;
    return box_is_shrink_wrapped(system_box(&simulation->system, HOST));
}

static bool counts_once(const Chunks *self, Simulation *simulation) {
    const ChunkSettings *settings = &self->settings;
    if (settings->recount != RECOUNT_BY_DEFAULT || settings->reassign == REASSIGN_ONCE)
        return settings->recount != RECOUNT_EVERY;
    if (settings->compresses)
        return false;
    if (!settings->label)
        return settings->bins.units == BIN_UNITS_REDUCED || !box_changes(simulation);
    return is_labelled_by(self, "type") || (is_labelled_by(self, "mol") && !settings->region_id);
}

static Demand demand(Compute *compute, Gauge *gauge) {
    const ChunkSettings *settings = &((Chunks *)compute)->settings;
    const Scope *scope = &gauge->simulation->scope;
    Demand of_region = region_demand(scope->regions, settings->region_id, scope->variables);
    return settings->label ? demand_join(of_region, reference_demand(gauge, settings->label))
                           : of_region;
}

/* A compute or a fix that gives the labels, or a tally, is not there until the run is set up. */
bool chunks_can_begin(Chunks *chunks, Gauge *gauge) {
    const char *label = chunks->settings.label;
    return !(label && reference_is(label) && label[0] != 'v') &&
           compute_demand(&chunks->base, gauge).level == TALLY_FORCES;
}

/* Gives a shrink-wrapped box the size that the run will start with. Other boxes are left for the
 * run to wrap, since fix deform may then change velocities. */
static bool fit_box(Simulation *simulation) {
    return !box_is_shrink_wrapped(system_box(&simulation->system, HOST)) ||
           simulation_wrap_atoms(simulation);
}

/* What is done only once is done at the start of the first run. */
static bool prepare(Compute *compute, Gauge *gauge) {
    Chunks *self = (Chunks *)compute;
    Simulation *simulation = gauge->simulation;
    self->counts_once = counts_once(self, simulation);
    TRY(!self->settings.label || reference_check(gauge, self->settings.label, SHAPE_PER_ATOM));
    if (self->count == 0 && self->counts_once && chunks_can_begin(self, gauge))
        TRY(fit_box(simulation) && divide(self, gauge, true));
    self->revision = 0;
    return true;
}

static bool give_count(Compute *compute, Gauge *gauge, double *value) {
    TRY(update(compute, gauge));
    *value = ((Chunks *)compute)->count;
    return true;
}

static bool give_ids(Compute *compute, Gauge *gauge) {
    Side side = gauge->simulation->placement.atoms;
    TRY(update(compute, gauge));
    show_chunk_launch(side, gauge->simulation->system.atoms.count,
                      &(ChunkArgs){.labels = array_read(&((Chunks *)compute)->ids, side),
                                   .values = array_overwrite(&compute->atom_values, side)});
    return true;
}

static void carry(Compute *compute, Carrier *carrier) {
    Chunks *self = (Chunks *)compute;
    CARRY(carrier, self->count);
    CARRY(carrier, self->grid);
    CARRY(carrier, self->box);
    CARRY(carrier, self->held_from);
    CARRY(carrier, self->held_until);
    carry_array(carrier, &self->originals);
    if (self->carriers)
        carry_column(carrier, &self->ids);
}

static void release(Compute *compute) {
    Chunks *self = (Chunks *)compute;
    if (self->carriers)
        atoms_detach(self->carriers, &self->ids);
    Array *arrays[] = {&self->ids, &self->labels, &self->originals, &self->storage};
    for (int k = 0; k < COUNT_OF(arrays); k++)
        array_release(arrays[k]);
    chunk_settings_release(&self->settings);
}

static const ComputeMethods methods = {.scalar = give_count,
                                       .per_atom = give_ids,
                                       .resize = update,
                                       .hold = chunks_hold,
                                       .prepare = prepare,
                                       .demand = demand,
                                       .carry = carry,
                                       .release = release};

bool compute_chunk_atom_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)group;
    Chunks *self = NEW(Chunks);
    *self = (Chunks){.base = {.methods = &methods},
                     .ids = ARRAY_OF(int, "chunk ids"),
                     .labels = ARRAY_OF(int, "chunk labels"),
                     .originals = ARRAY_OF(int, "original chunk ids"),
                     .storage = ARRAY_OF(double, "chunk variable"),
                     .held_until = -1};
    *compute = &self->base;
    TRY(chunk_settings_read(&self->settings, words, gauge));
    if (self->settings.reassign == REASSIGN_EVERY)
        return true;
    TRY(atoms_attach_zeros(&gauge->simulation->system.atoms, &self->ids));
    self->carriers = &gauge->simulation->system.atoms;
    return true;
}

bool chunks_find(Gauge *gauge, const char *id, Chunks **chunks) {
    Compute *compute = NULL;
    TRY(compute_find(gauge, id, &compute));
    *chunks = (Chunks *)compute;
    return compute->methods == &methods ||
           FAIL("compute '%s' has the style %s, not chunk/atom", id, compute->style);
}

bool chunks_read_id(Words *words, Gauge *gauge, char **id, Chunks **chunks) {
    return words_copy(words, "ID of a compute chunk/atom", id) && chunks_find(gauge, *id, chunks);
}

Demand chunks_demand(Gauge *gauge, const char *id) {
    Chunks *chunks = NULL;
    return chunks_find(gauge, id, &chunks) ? compute_demand(&chunks->base, gauge) : (Demand){0};
}

bool chunks_update(Gauge *gauge, const char *id, Chunks **chunks) {
    return chunks_find(gauge, id, chunks) && compute_resize(&(*chunks)->base, gauge);
}

BinTerm chunks_term(Chunks *chunks, Gauge *gauge, GroupMask group) {
    Simulation *simulation = gauge->simulation;
    Side side = simulation->placement.atoms;
    return (BinTerm){.members = members_of(&simulation->system.atoms, group, side),
                     .bins = array_read(&chunks->ids, side)};
}

int chunks_original(Chunks *chunks, int chunk) {
    if (!chunks->settings.compresses)
        return chunk;
    return (size_t)chunk <= chunks->originals.count
               ? ((const int *)array_read(&chunks->originals, HOST))[chunk - 1]
               : 0;
}

int chunks_coordinate_count(const Chunks *chunks) {
    return chunks->settings.bins.layer_axes + (chunks->settings.bins.shell_count > 0);
}

double chunks_coordinate(Chunks *chunks, int chunk, int which) {
    return bin_grid_coordinate(&chunks->grid, int_max(chunks_original(chunks, chunk), 1), which);
}

ivec3 chunks_stretch(const Chunks *chunks) {
    return bin_grid_stretch(&chunks->grid, &chunks->box);
}

double chunks_volume(Chunks *chunks, int chunk) {
    return chunks->settings.label ? box_volume(&chunks->box)
                                  : bin_grid_volume(&chunks->grid, &chunks->box,
                                                    int_max(chunks_original(chunks, chunk), 1));
}

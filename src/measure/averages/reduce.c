/* compute reduce and reduce/region: one number from each per-atom value. */
#include "base/memory.h"
#include "measure/averages/reduce_kernels.h"
#include "measure/averages/selector.h"
#include "measure/averages/styles.h"

typedef enum { TOTAL, MEAN, LEAST, GREATEST } Operation;

typedef struct {
    const char *name;
    Operation operation;
    Transform transform;
} ReduceMode;

static const ReduceMode modes[] = {
    {"sum", TOTAL, TAKE_VALUE},        {"ave", MEAN, TAKE_VALUE},
    {"min", LEAST, TAKE_VALUE},        {"max", GREATEST, TAKE_VALUE},
    {"sumsq", TOTAL, TAKE_SQUARE},     {"avesq", MEAN, TAKE_SQUARE},
    {"sumabs", TOTAL, TAKE_MAGNITUDE}, {"aveabs", MEAN, TAKE_MAGNITUDE},
    {"minabs", LEAST, TAKE_MAGNITUDE}, {"maxabs", GREATEST, TAKE_MAGNITUDE}};

typedef struct {
    Array storage; /* for a variable */
    AtomProperty property;
    int leader; /* of `replace`: the input, from 1, at whose extreme this one is read; or 0 */
} ReduceInput;

typedef struct {
    Compute base;
    const ReduceMode *mode;
    char *region_id; /* or NULL */
    References names;
    ReduceInput *inputs;
    double *totals; /* REDUCED_SIZE for each input */
} Reduce;

static bool is_extreme(const ReduceMode *mode) {
    return mode->operation == LEAST || mode->operation == GREATEST;
}

static double finish(Operation operation, const double *totals) {
    double value = totals[REDUCED_VALUE], count = totals[REDUCED_COUNT];
    if (operation == TOTAL)
        return value;
    if (operation == MEAN)
        return count > 0 ? value / count : 0;
    return (operation == LEAST ? -1 : 1) * (count > 0 ? value : -EXTREME_OF_NOTHING);
}

static AtomReader reader_of(Reduce *self, Simulation *simulation, int input) {
    return atom_property_reader(&self->inputs[input].property, &simulation->system,
                                simulation->comm->rank, simulation->placement.atoms);
}

static double find_extreme(Simulation *simulation, ReduceArgs arguments, Operation operation) {
    Side side = simulation->placement.atoms;
    double totals[REDUCED_SIZE];
    arguments.sign = operation == LEAST ? -1 : 1;
    reduce_to_extreme_launch(side, simulation->system.atoms.count, &arguments,
                             kernel_mailbox(side));
    kernel_collect(side, totals, REDUCED_SIZE);
    comm_max(simulation->comm, totals, REDUCED_SIZE);
    return finish(operation, totals);
}

/* The input's value on the atom that has the leader's `extreme`; of several, the lowest id. */
static double follow(Reduce *self, Gauge *gauge, ReduceArgs arguments, int input, double extreme) {
    Simulation *simulation = gauge->simulation;
    arguments.is_keyed = true;
    arguments.key = reader_of(self, simulation, self->inputs[input].leader - 1);
    arguments.wanted = extreme;
    arguments.value = selector_property(gauge, "id");
    arguments.wanted = find_extreme(simulation, arguments, LEAST);
    arguments.key = arguments.value;
    arguments.value = reader_of(self, simulation, input);
    return find_extreme(simulation, arguments, self->mode->operation);
}

/* The host waits once for as many inputs as the mailbox holds. */
static void reduce_all(Reduce *self, Simulation *simulation, ReduceArgs arguments) {
    enum { BATCH = MOST_REDUCED_VALUES / REDUCED_SIZE };
    Side side = simulation->placement.atoms;
    int count = self->names.count;
    for (int first = 0; first < count; first += BATCH) {
        int batch = int_min(BATCH, count - first);
        for (int k = 0; k < batch; k++) {
            arguments.value = reader_of(self, simulation, first + k);
            (is_extreme(self->mode) ? reduce_to_extreme_launch : reduce_to_sum_launch)(
                side, simulation->system.atoms.count, &arguments,
                kernel_mailbox(side) + (size_t)k * REDUCED_SIZE);
        }
        kernel_collect(side, self->totals + (size_t)first * REDUCED_SIZE, batch * REDUCED_SIZE);
    }
    (is_extreme(self->mode) ? comm_max : comm_sum)(simulation->comm, self->totals,
                                                   count * REDUCED_SIZE);
}

static bool measure(Compute *compute, Gauge *gauge, double *values) {
    Reduce *self = (Reduce *)compute;
    int count = self->names.count;
    for (int k = 0; k < count; k++)
        TRY(reference_per_atom(gauge, self->names.names[k], compute->group,
                               &self->inputs[k].storage, &self->inputs[k].property));
    ReduceArgs arguments = {.transform = self->mode->transform,
                            .sign = self->mode->operation == LEAST ? -1 : 1};
    TRY(selector_view(gauge, compute->group, self->region_id, &arguments.atoms));
    reduce_all(self, gauge->simulation, arguments);
    for (int k = 0; k < count; k++) {
        int leader = self->inputs[k].leader, input = leader > 0 ? leader - 1 : k;
        values[k] = finish(self->mode->operation, self->totals + (size_t)input * REDUCED_SIZE);
        if (leader > 0)
            values[k] = follow(self, gauge, arguments, k, values[k]);
    }
    return true;
}

static bool prepare(Compute *compute, Gauge *gauge) {
    const References *names = &((Reduce *)compute)->names;
    for (int k = 0; k < names->count; k++)
        TRY(reference_check(gauge, names->names[k], SHAPE_PER_ATOM));
    return true;
}

static Demand demand(Compute *compute, Gauge *gauge) {
    Reduce *self = (Reduce *)compute;
    const Scope *scope = &gauge->simulation->scope;
    return demand_join(references_demand(&self->names, gauge),
                       region_demand(scope->regions, self->region_id, scope->variables));
}

static void release(Compute *compute) {
    Reduce *self = (Reduce *)compute;
    for (int k = 0; self->inputs && k < self->names.count; k++)
        array_release(&self->inputs[k].storage);
    free(self->inputs);
    free(self->region_id);
    references_release(&self->names);
    free(self->totals);
}

static bool read_replace(Reduce *self, Words *words) {
    int input = 0, leader = 0;
    if (!is_extreme(self->mode) || self->mode->transform != TAKE_VALUE)
        return FAIL("'replace' needs the mode min or max, not %s", self->mode->name);
    TRY(words_int(words, "the value to replace", 1, self->names.count, &input));
    TRY(words_int(words, "the value to follow", 1, self->names.count, &leader));
    if (input == leader)
        return FAIL("'replace %d %d' must name two different values", input, leader);
    self->inputs[input - 1].leader = leader;
    return true;
}

static bool read_keywords(Reduce *self, Words *words) {
    enum { REPLACE, INPUTS };
    static const char *const keywords[] = {"replace", "inputs", NULL};
    while (words_left(words) > 0) {
        int keyword = 0;
        TRY(words_choice(words, "keyword", keywords, &keyword));
        if (keyword == REPLACE)
            TRY(read_replace(self, words));
        else if (!words_accept(words, "peratom"))
            return FAIL("'inputs %s': duomd has per-atom inputs only", words_peek(words));
    }
    return true;
}

static bool construct(Words *words, bool in_region, Gauge *gauge, Compute **compute) {
    static const ComputeMethods
        of_one = {.scalar = measure, .prepare = prepare, .demand = demand, .release = release},
        of_several = {.vector = measure, .prepare = prepare, .demand = demand, .release = release};
    Reduce *self = NEW(Reduce);
    self->base.methods = &of_one;
    *compute = &self->base;
    int mode = 0;
    TRY(!in_region || selector_read_region(words, gauge, &self->region_id));
    TRY(WORDS_ROW(words, "mode", modes, &mode));
    self->mode = &modes[mode];
    do
        TRY(references_read(&self->names, words, SHAPE_PER_ATOM, gauge));
    while (reference_is(words_peek(words)) || atom_property_find(words_peek(words)));

    int count = self->names.count;
    self->inputs = memory_zeroed((size_t)count, sizeof *self->inputs);
    for (int k = 0; k < count; k++)
        self->inputs[k].storage = ARRAY_OF(double, "reduced variable");
    self->totals = memory_zeroed((size_t)count * REDUCED_SIZE, sizeof *self->totals);
    self->base.methods = count == 1 ? &of_one : &of_several;
    self->base.vector_size = count == 1 ? 0 : count;
    self->base.scalar_is_extensive = self->base.vector_is_extensive =
        self->mode->operation == TOTAL;
    return read_keywords(self, words);
}

bool compute_reduce_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)group;
    return construct(words, false, gauge, compute);
}

bool compute_reduce_region_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)group;
    return construct(words, true, gauge, compute);
}

#include "measure/compute.h"

#include "base/memory.h"

#include <inttypes.h>
#include <string.h>

/* The link that points to the compute with this id, or else the one that ends the list. */
static Compute **find_link(Gauge *gauge, const char *id) {
    Compute **link = &gauge->computes;
    while (*link && strcmp((*link)->id, id) != 0)
        link = &(*link)->next;
    return link;
}

bool compute_find(Gauge *gauge, const char *id, Compute **compute) {
    *compute = *find_link(gauge, id);
    return *compute || FAIL("there is no compute with the ID '%s'", id);
}

void compute_release(Compute *compute) {
    if (compute->methods && compute->methods->release)
        compute->methods->release(compute);
    array_release(&compute->atom_values);
    free(compute->scalar.values);
    free(compute->vector.values);
    free(compute->table.values);
    free(compute->id);
}

static void compute_free(Compute *compute) {
    if (compute)
        compute_release(compute);
    free(compute);
}

bool compute_add(Gauge *gauge, const ComputeStyle *style, const char *id, GroupMask group,
                 Words *words) {
    Compute *made = NULL;
    if (*find_link(gauge, id))
        return FAIL("there is already a compute with the ID '%s'; uncompute it first", id);
    if (!style->construct(words, group, gauge, &made) || !words_end(words)) {
        compute_free(made);
        return FAIL_AT("compute %s", style->name);
    }
    made->style = style->name;
    made->id = memory_text(id);
    made->group = group;
    *find_link(gauge, id) = made;
    return true;
}

void compute_discard(Gauge *gauge, const char *id) {
    Compute **link = find_link(gauge, id), *compute = *link;
    if (!compute)
        return;
    *link = compute->next;
    compute_free(compute);
}

bool compute_remove(Gauge *gauge, const char *id) {
    Compute *compute = NULL;
    TRY(compute_find(gauge, id, &compute));
    compute_discard(gauge, id);
    return true;
}

Demand compute_demand(Compute *compute, Gauge *gauge) {
    if (!compute->methods->demand || compute->is_busy)
        return compute->needs;
    compute->is_busy = true;
    Demand demand = demand_join(compute->needs, compute->methods->demand(compute, gauge));
    compute->is_busy = false;
    return demand;
}

/* Between runs any command may change the atoms, so nothing is kept. */
static bool is_current(const Measured *measured, const Gauge *gauge) {
    return gauge->running && measured->revision == gauge->simulation->revision &&
           measured->revision > 0;
}

static bool check_period(const Compute *compute, const Gauge *gauge) {
    const Clock *clock = &gauge->simulation->clock;
    if (compute->period == 0 || !gauge->running || clock->step % compute->period == 0 ||
        clock->step == clock->first_step || clock->step == clock->last_step)
        return true;
    return FAIL("fix '%s' is not computed on step %" PRId64 "; use it on multiples of %d only",
                compute->id, clock->step, compute->period);
}

static bool begin_measuring(Compute *compute, const Gauge *gauge) {
    TRY(check_period(compute, gauge));
    if (compute->is_busy)
        return FAIL("compute '%s' depends on itself: the definitions are circular", compute->id);
    TRY(gauge_check_demand(gauge, compute->needs, compute->id));
    compute->is_busy = true;
    return true;
}

static bool end_measuring(Compute *compute, const Gauge *gauge, Measured *measured, bool ok) {
    compute->is_busy = false;
    measured->revision = ok && gauge->running ? gauge->simulation->revision : 0;
    return ok;
}

bool compute_resize(Compute *compute, Gauge *gauge) {
    if (!compute->methods->resize)
        return true;
    TRY(begin_measuring(compute, gauge));
    bool ok = compute->methods->resize(compute, gauge);
    compute->is_busy = false;
    return ok;
}

static bool measure(Compute *compute, Gauge *gauge, bool (*method)(Compute *, Gauge *, double *),
                    size_t count, Measured *measured) {
    if (is_current(measured, gauge))
        return true;
    TRY(begin_measuring(compute, gauge));
    free(measured->values);
    measured->values = memory_zeroed(count + 1, sizeof(double));
    return end_measuring(compute, gauge, measured, method(compute, gauge, measured->values));
}

bool compute_scalar(Compute *compute, Gauge *gauge, double *value) {
    TRY(measure(compute, gauge, compute->methods->scalar, 1, &compute->scalar));
    *value = compute->scalar.values[0];
    return true;
}

bool compute_vector(Compute *compute, Gauge *gauge, const double **values) {
    TRY(compute_resize(compute, gauge));
    TRY(measure(compute, gauge, compute->methods->vector, (size_t)compute->vector_size,
                &compute->vector));
    *values = compute->vector.values;
    return true;
}

bool compute_table(Compute *compute, Gauge *gauge, const double **values) {
    TRY(compute_resize(compute, gauge));
    TRY(measure(compute, gauge, compute->methods->table,
                (size_t)compute->rows * (size_t)compute->columns, &compute->table));
    *values = compute->table.values;
    return true;
}

bool compute_per_atom(Compute *compute, Gauge *gauge) {
    if (is_current(&compute->per_atom, gauge))
        return true;
    TRY(begin_measuring(compute, gauge));
    compute->atom_values.name = "computed values";
    compute->atom_values.item_size = sizeof(double) * int_max(compute->atom_columns, 1);
    array_reset(&compute->atom_values, (size_t)gauge->simulation->system.atoms.count);
    return end_measuring(compute, gauge, &compute->per_atom,
                         compute->methods->per_atom(compute, gauge));
}

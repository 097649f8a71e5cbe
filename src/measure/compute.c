#include "measure/compute.h"

#include "base/memory.h"

#include <string.h>

static const char prefix[] = "c_";

static const struct {
    const char *name;
    ComputeConstructor *construct;
} styles[] = {{"pair", compute_pair_new},
              {"pe/atom", compute_atom_energy_new},
              {"stress/atom", compute_atom_stress_new}};

/* The link that points to the compute with this id, or else the one that ends the list. */
static Compute **find_link(Gauge *gauge, const char *id, size_t length) {
    Compute **link = &gauge->computes;
    while (*link && (strlen((*link)->id) != length || strncmp((*link)->id, id, length) != 0))
        link = &(*link)->next;
    return link;
}

bool compute_add(Gauge *gauge, const char *id, GroupMask group, Words *words) {
    Compute **link = find_link(gauge, id, strlen(id)), *made = NULL;
    int style = 0;
    if (*link)
        return FAIL("there is already a compute with the ID '%s'; uncompute it first", id);
    TRY(WORDS_ROW(words, "compute style", styles, &style));
    if (!styles[style].construct(words, gauge->simulation, &made) || !words_end(words)) {
        free(made);
        return FAIL_AT("compute %s", styles[style].name);
    }
    made->id = memory_text(id);
    made->group = group;
    made->atom_values = (Array){.name = "computed values",
                                .item_size = sizeof(double) * int_max(made->atom_columns, 1)};
    *link = made;
    return true;
}

bool compute_remove(Gauge *gauge, const char *id) {
    Compute **link = find_link(gauge, id, strlen(id)), *compute = *link;
    if (!compute)
        return FAIL("there is no compute with the ID '%s'", id);
    *link = compute->next;
    array_release(&compute->atom_values);
    free(compute->id);
    free(compute);
    return true;
}

bool compute_is_reference(const char *name) {
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

typedef struct {
    Compute *compute;
    int64_t first, last; /* 0 without an index */
} Reference;

static bool read_indices(Reference *reference, const char *bracket, int size) {
    size_t length = strlen(bracket);
    if (size == 0)
        return FAIL("compute '%s' takes no index here", reference->compute->id);
    if (bracket[length - 1] != ']')
        return FAIL("the index '%s' lacks its closing bracket", bracket);
    char *range = memory_printf("%.*s", (int)length - 2, bracket + 1);
    bool ok =
        words_range(&(Words){&range, 1, 0}, "the index", size, &reference->first, &reference->last);
    free(range);
    return ok;
}

static bool resolve(Gauge *gauge, const char *name, ComputeScope scope, Reference *reference) {
    const char *id = name + strlen(prefix);
    size_t length = strcspn(id, "[");
    Compute *compute = *find_link(gauge, id, length);
    *reference = (Reference){.compute = compute};
    if (!compute)
        return FAIL("there is no compute with the ID '%.*s'", (int)length, id);
    const ComputeMethods *methods = compute->methods;
    bool is_global = scope == COMPUTE_GLOBAL;
    if (is_global ? !methods->scalar && !methods->vector : !methods->per_atom)
        return FAIL("compute '%s' has no %s values", compute->id,
                    is_global ? "global" : "per-atom");
    int size = is_global ? compute->vector_size : compute->atom_columns;
    if (id[length] == '[')
        return read_indices(reference, id + length, size);
    bool needs_index = is_global ? !methods->scalar : size > 0;
    return !needs_index || FAIL("%s needs an index from 1 to %d, as in %s[1]", name, size, name);
}

static bool resolve_one(Gauge *gauge, const char *name, ComputeScope scope, Reference *reference) {
    return resolve(gauge, name, scope, reference) &&
           (reference->first == reference->last || FAIL("%s is more than one value", name));
}

bool compute_expand(Gauge *gauge, const char *reference, ComputeScope scope,
                    void (*add)(void *context, const char *name, const Compute *compute),
                    void *context) {
    Reference found;
    TRY(resolve(gauge, reference, scope, &found));
    for (int index = (int)found.first; index <= found.last; index++) {
        char *name = index ? memory_printf("%s%s[%d]", prefix, found.compute->id, index)
                           : memory_text(reference);
        add(context, name, found.compute);
        free(name);
    }
    return true;
}

static bool measure_component(const Reference *reference, Gauge *gauge, double *value) {
    Compute *compute = reference->compute;
    double *values = memory_zeroed((size_t)compute->vector_size, sizeof *values);
    bool ok = compute->methods->vector(compute, gauge, values);
    *value = values[reference->first - 1];
    free(values);
    return ok;
}

bool compute_value(Gauge *gauge, const char *name, bool as_thermo, double *value) {
    Reference reference;
    TRY(resolve_one(gauge, name, COMPUTE_GLOBAL, &reference));
    Compute *compute = reference.compute;
    TRY(reference.first ? measure_component(&reference, gauge, value)
                        : compute->methods->scalar(compute, gauge, value));
    if (as_thermo && compute->is_extensive)
        *value = gauge_normalize(gauge, *value);
    return true;
}

bool compute_atom_property(Gauge *gauge, const char *name, AtomProperty *property) {
    Reference reference;
    TRY(resolve_one(gauge, name, COMPUTE_PER_ATOM, &reference));
    Compute *compute = reference.compute;
    const Simulation *simulation = gauge->simulation;
    if (compute->needs_atom_tally &&
        !(simulation->tally_step == simulation->clock.step && simulation->tallied_per_atom))
        return FAIL("%s: per-atom energy and stress were not computed on this step", name);
    array_reset(&compute->atom_values, (size_t)simulation->system.atoms.count);
    *property =
        atom_property_of_array(name, &compute->atom_values, int_max((int)reference.first - 1, 0));
    return compute->methods->per_atom(compute, gauge);
}

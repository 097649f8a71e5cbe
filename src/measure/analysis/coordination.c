/* `compute coord/atom`. */
#include "base/memory.h"
#include "measure/analysis/neighbors.h"
#include "measure/analysis/styles.h"

typedef struct {
    Compute base;
    double cutoff;
    char *group_name; /* of the neighbours that count */
    GroupMask counted;
    int range_count;
    struct {
        int first, last;
    } types[];
} Coordination;

static void count_neighbors(const void *context, NeighborShell shell) {
    const ShellValues *to = context;
    const Coordination *self = (const Coordination *)to->compute;
    double *counts = to->values + (size_t)shell.index * self->range_count;
    for (const Neighbor *n = shell.neighbors; n < shell.neighbors + shell.count; n++)
        for (int k = 0; (n->atom->groups & self->counted) && k < self->range_count; k++)
            counts[k] +=
                n->atom->type >= self->types[k].first && n->atom->type <= self->types[k].last;
}

static bool find_group(Compute *compute, Gauge *gauge) {
    Coordination *self = (Coordination *)compute;
    return groups_require(gauge->simulation->scope.groups, self->group_name, &self->counted);
}

static bool measure(Compute *compute, Gauge *gauge) {
    return find_group(compute, gauge) &&
           neighbors_measure(compute, gauge, ((Coordination *)compute)->cutoff, count_neighbors);
}

static void release(Compute *compute) {
    free(((Coordination *)compute)->group_name);
}

bool compute_coordination_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)group;
    static const ComputeMethods methods = {
        .per_atom = measure, .prepare = find_group, .release = release};
    static const char *const kinds[] = {"cutoff", NULL};
    Coordination *self =
        memory_zeroed(1, sizeof *self + (size_t)(words_left(words) + 1) * sizeof *self->types);
    self->base.methods = &methods;
    *compute = &self->base;
    int kind = 0;
    const char *group_name = "all";
    TRY(words_choice(words, "the kind of coordination", kinds, &kind));
    TRY(words_positive(words, "the cutoff", &self->cutoff));
    TRY(!words_accept(words, "group") || words_text(words, "a group", &group_name));
    self->group_name = memory_text(group_name);
    self->range_count = int_max(words_left(words), 1);
    self->base.atom_columns = self->range_count > 1 ? self->range_count : 0;
    self->types[0].last = MOST_ATOM_TYPES;
    for (int k = 0; words_left(words) > 0; k++)
        TRY(words_type_range(words, &gauge->simulation->system, ATOM_TYPES, &self->types[k].first,
                             &self->types[k].last));
    return find_group(&self->base, gauge);
}

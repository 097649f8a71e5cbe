#include "md/splitting.h"

#include "base/memory.h"

/* Whether some rule has a charge at both of its ends. */
static bool excludes_charges(Simulation *simulation) {
    const ExclusionRules *rules = &simulation->neighbor.exclusions;
    Atoms *atoms = &simulation->system.atoms;
    if (rules->count == 0)
        return false;
    const double *charge = array_read(&atoms->charge, HOST);
    RulesView view = {.type = array_read(&atoms->type, HOST),
                      .groups = array_read(&atoms->groups, HOST)};
    double largest[2 * MOST_EXCLUSION_RULES] = {0}; /* for each end of each rule */
    for (int end = 0; end < 2 * rules->count; end++)
        for (int i = 0; i < atoms->count && largest[end] == 0; i++)
            if (rule_names_atom(&view, &rules->at[end / 2], end % 2, i))
                largest[end] = fabs(charge[i]);
    comm_max(simulation->comm, largest, 2 * rules->count);
    for (int end = 0; end < 2 * rules->count; end += 2)
        if (largest[end] > 0 && largest[end + 1] > 0)
            return true;
    return false;
}

/* `largest_charge` is by type, from 0, and excuses those without any. NULL excuses none. */
static bool all_types_follow(const Pair *pair, const double *largest_charge, int type_count) {
    for (int i = 0; i < type_count; i++)
        for (int j = 0; j <= i; j++)
            if ((!largest_charge || (largest_charge[i] > 0 && largest_charge[j] > 0)) &&
                !pair_follows_splitting(pair, i + 1, j + 1))
                return false;
    return true;
}

static bool charged_types_follow(Simulation *simulation) {
    Atoms *atoms = &simulation->system.atoms;
    const double *charge = array_read(&atoms->charge, HOST);
    const int *type = array_read(&atoms->type, HOST);
    double *largest = memory_zeroed((size_t)atoms->type_count, sizeof *largest);
    for (int i = 0; i < atoms->count; i++)
        largest[type[i] - 1] = fmax(largest[type[i] - 1], fabs(charge[i]));
    comm_max(simulation->comm, largest, atoms->type_count);
    bool follow = all_types_follow(simulation->pair, largest, atoms->type_count);
    free(largest);
    return follow;
}

bool splitting_is_free(Simulation *simulation) {
    const Atoms *atoms = &simulation->system.atoms;
    if (!atoms->has_charge || simulation->measures_splitting || excludes_charges(simulation))
        return false;
    return all_types_follow(simulation->pair, NULL, atoms->type_count) ||
           charged_types_follow(simulation);
}

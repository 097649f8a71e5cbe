#include "script/balancing.h"

#include "base/memory.h"
#include "base/output_file.h"
#include "script/log_file.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

/* One pass puts each cut where it belongs, so the limit on iterations is never reached. */
bool balancing_read_shift(Balancing *balancing, Simulation *simulation, Words *words) {
    const char *axes = NULL;
    const char *allowed = system_box(&simulation->system, HOST)->dimension == 2 ? "xy" : "xyz";
    int iterations = 0;
    TRY(words_text(words, "the axes to shift", &axes));
    for (const char *axis = axes; *axis; axis++)
        if (!strchr(allowed, *axis) || strchr(axis + 1, *axis))
            return FAIL("the axes to shift must be letters of '%s', none twice, not '%s'", allowed,
                        axes);
    snprintf(balancing->axes, sizeof balancing->axes, "%s", axes);
    balancing->style = BALANCE_SHIFT;
    TRY(words_int(words, "the number of iterations", 1, INT_MAX, &iterations));
    TRY(words_number(words, "the imbalance to stop at", &balancing->good_enough));
    return balancing->good_enough >= 1 ||
           FAIL("the imbalance to stop at must be at least 1, not %g", balancing->good_enough);
}

static Weighting *add_weighting(Balancing *balancing) {
    balancing->weightings = memory_resize(
        balancing->weightings, (size_t)balancing->weighting_count + 1, sizeof(Weighting));
    Weighting *weighting = &balancing->weightings[balancing->weighting_count++];
    *weighting = (Weighting){0};
    return weighting;
}

static bool read_group_weights(Balancing *balancing, const Scope *scope, Words *words) {
    int count = 0;
    TRY(words_int(words, "the number of groups", 1, INT_MAX, &count));
    for (int k = 0; k < count; k++) {
        Weighting *weighting = add_weighting(balancing);
        GroupMask group = 0;
        TRY(words_copy(words, "group", &weighting->group));
        TRY(groups_require(scope->groups, weighting->group, &group));
        TRY(words_positive(words, "the group's weight", &weighting->factor));
    }
    return true;
}

static bool read_weight(Balancing *balancing, Simulation *simulation, Words *words) {
    enum { GROUP, VARIABLE, NEIGHBORS, TIME, STORE };
    static const char *const styles[] = {"group", "var", "neigh", "time", "store", NULL};
    int style = 0;
    double factor = 0;
    TRY(words_choice(words, "weight style", styles, &style));
    if (style == GROUP)
        return read_group_weights(balancing, &simulation->scope, words);
    if (style == VARIABLE)
        return words_copy(words, "the weight's variable", &add_weighting(balancing)->variable);
    if (style == STORE)
        return FAIL("'weight store' needs fix property/atom, which duomd lacks; leave it out");
    TRY(words_positive(words, "the weight's factor", &factor));
    log_printf(simulation->log, "  'weight %s' has no effect; only group and var weigh atoms\n",
               styles[style]);
    return true;
}

bool balancing_read_keywords(Balancing *balancing, Simulation *simulation, Words *words) {
    enum { WEIGHT, OUT, SORT };
    static const char *const keywords[] = {"weight", "out", "sort", NULL};
    if (balancing->style == BALANCE_RCB)
        log_printf(simulation->log, "  'rcb' shifts the cuts of a grid of bricks, which duomd "
                                    "keeps under either comm_style\n");
    while (words_left(words) > 0) {
        int keyword = 0;
        bool sorts = false; /* atoms always arrive in a fixed order */
        TRY(words_choice(words, "keyword", keywords, &keyword));
        TRY(keyword == WEIGHT ? read_weight(balancing, simulation, words)
            : keyword == OUT  ? words_copy(words, "the file's name", &balancing->out_path)
                              : words_flag(words, "sort", &sorts));
    }
    return !balancing->out_path || log_file_open(&balancing->out, simulation->comm, "balance file",
                                                 balancing->out_path, false);
}

void balancing_release(Balancing *balancing) {
    for (int k = 0; k < balancing->weighting_count; k++) {
        free(balancing->weightings[k].group);
        free(balancing->weightings[k].variable);
    }
    free(balancing->weightings);
    free(balancing->out_path);
    if (balancing->out)
        output_file_close(balancing->out);
}

static bool weigh_by_group(const Weighting *weighting, Simulation *simulation, double *weights) {
    Atoms *atoms = &simulation->system.atoms;
    GroupMask group = 0;
    TRY(groups_require(simulation->scope.groups, weighting->group, &group));
    const GroupMask *groups = array_read(&atoms->groups, HOST);
    for (int i = 0; i < atoms->count; i++)
        weights[i] *= groups[i] & group ? weighting->factor : 1;
    return true;
}

static bool weigh_by_variable(const char *name, Simulation *simulation, double *weights) {
    const VariableSource *source = &simulation->scope.variables;
    Array values = ARRAY_OF(double, "balance weights");
    bool ok = source->per_atom(source->context, name, GROUP_ALL, &values);
    const double *value = ok ? array_read(&values, HOST) : NULL;
    for (int i = 0; ok && i < simulation->system.atoms.count; i++) {
        weights[i] *= value[i];
        ok = value[i] > 0 ||
             FAIL("variable '%s' gives a weight of %g; weights must be positive", name, value[i]);
    }
    array_release(&values);
    return comm_agree(simulation->comm, ok);
}

/* Leaves *weights NULL if all are 1. The caller frees them, even after a failure. */
static bool weigh(const Balancing *balancing, Simulation *simulation, double **weights) {
    int count = simulation->system.atoms.count;
    if (balancing->weighting_count == 0)
        return true;
    *weights = memory_zeroed((size_t)count + 1, sizeof **weights);
    for (int i = 0; i < count; i++)
        (*weights)[i] = 1;
    for (int k = 0; k < balancing->weighting_count; k++) {
        const Weighting *weighting = &balancing->weightings[k];
        TRY(weighting->group ? weigh_by_group(weighting, simulation, *weights)
                             : weigh_by_variable(weighting->variable, simulation, *weights));
    }
    return true;
}

/* Returns how many axes it took. */
static int shift(const Balancing *balancing, Load *load, Decomposition *decomposition) {
    int taken = 0;
    while (balancing->axes[taken]) {
        load_shift_cuts(load, decomposition, balancing->axes[taken++] - 'x');
        if (load_imbalance(load, load_most_in_brick(load, decomposition)) <= balancing->good_enough)
            break;
    }
    return taken;
}

static void rebalance(const Balancing *balancing, Simulation *simulation, Load *load,
                      bool is_settled, Decomposition *decomposition, BalanceOutcome *outcome) {
    if (balancing->style == BALANCE_GIVEN)
        *decomposition = balancing->given;
    else if (balancing->style == BALANCE_SHIFT)
        outcome->iterations = shift(balancing, load, decomposition);
    else if (!is_settled)
        balance_choose_grid(simulation, load, decomposition);
    else
        for (int axis = 0; axis < 3; axis++)
            load_shift_cuts(load, decomposition, axis);
    outcome->most_after = load_most_in_brick(load, decomposition);
    outcome->imbalance_after = load_imbalance(load, outcome->most_after);
}

bool balancing_perform(const Balancing *balancing, Simulation *simulation, bool is_settled,
                       Decomposition *decomposition, BalanceOutcome *outcome) {
    double *weights = NULL;
    bool ok = weigh(balancing, simulation, &weights);
    Load load = load_of(&simulation->system, simulation->comm, weights);
    ok = ok && (isfinite(load.total * load.comm->size) || FAIL("the weights are too large"));
    if (ok) {
        double most = is_settled ? load_most_held(&load) : load_most_in_brick(&load, decomposition);
        double imbalance = load_imbalance(&load, most);
        *outcome =
            (BalanceOutcome){imbalance > balancing->threshold, 0, most, most, imbalance, imbalance};
        if (outcome->was_needed)
            rebalance(balancing, simulation, &load, is_settled, decomposition, outcome);
    }
    load_release(&load);
    free(weights);
    return ok;
}

static void write_corners(Log *file, const Box *box, const Decomposition *decomposition, int rank) {
    /* Around the bottom face, and then around the top. */
    static const ivec3 corners[] = {{{0, 0, 0}}, {{1, 0, 0}}, {{1, 1, 0}}, {{0, 1, 0}},
                                    {{0, 0, 1}}, {{1, 0, 1}}, {{1, 1, 1}}, {{0, 1, 1}}};
    int count = 1 << box->dimension;
    ivec3 place = decomposition_place(decomposition, rank);
    for (int k = 0; k < count; k++) {
        vec3 s;
        for (int axis = 0; axis < 3; axis++)
            s.at[axis] =
                decomposition_cut(decomposition, axis, place.at[axis] + corners[k].at[axis]);
        vec3 corner = box_from_fractional(box, s);
        log_printf(file, "%d 1 %g %g %g\n", rank * count + k + 1, corner.x, corner.y,
                   box->dimension == 3 ? corner.z : 0);
    }
}

bool balancing_write_bricks(const Balancing *balancing, Simulation *simulation,
                            const Decomposition *decomposition) {
    if (!balancing->out_path)
        return true;
    const Box *box = system_box(&simulation->system, HOST);
    const char *shapes = box->dimension == 3 ? "CUBES" : "SQUARES";
    int ranks = simulation->comm->size, corners = 1 << box->dimension;
    int64_t step = simulation->clock.step;
    Log file = {.file = balancing->out};
    log_printf(&file, "ITEM: TIMESTEP\n%" PRId64 "\nITEM: NUMBER OF NODES\n%d\nITEM: BOX BOUNDS\n",
               step, ranks * corners);
    for (int axis = 0; axis < 3; axis++)
        log_printf(&file, "%g %g\n", box->lo.at[axis], box->hi.at[axis]);
    log_printf(&file, "ITEM: NODES\n");
    for (int rank = 0; rank < ranks; rank++)
        write_corners(&file, box, decomposition, rank);
    log_printf(&file, "ITEM: TIMESTEP\n%" PRId64 "\nITEM: NUMBER OF %s\n%d\nITEM: %s\n", step,
               shapes, ranks, shapes);
    for (int rank = 0; rank < ranks; rank++) {
        log_printf(&file, "%d 1", rank + 1);
        for (int k = 1; k <= corners; k++)
            log_printf(&file, " %d", rank * corners + k);
        log_printf(&file, "\n");
    }
    return log_file_flush_stream(balancing->out, simulation->comm, "balance file");
}

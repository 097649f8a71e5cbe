/* The command `balance`. */
#include "script/commands.h"

#include "base/memory.h"
#include "script/balancing.h"

#include <string.h>

static const char *const axis_names[] = {"x", "y", "z", NULL};

/* The cuts along an axis, as the script has listed them. */
typedef struct {
    bool is_named;
    int layers; /* 0 for `uniform` */
    float cuts[MOST_SHIFTED_LAYERS];
} Listing;

static bool read_listing(Words *words, Listing *listing) {
    listing->is_named = true;
    if (words_accept(words, "uniform"))
        return true;
    listing->layers = 1;
    for (double cut = 0, last = 0; text_to_number(words_peek(words), &cut); last = cut) {
        if (!(cut > last && cut < 1))
            return FAIL("cuts must ascend between 0 and 1, but %g follows %g", cut, last);
        if (listing->layers == MOST_SHIFTED_LAYERS)
            return FAIL("an axis can have at most %d uneven layers", MOST_SHIFTED_LAYERS);
        listing->cuts[listing->layers++] = (float)cut;
        words->next++;
    }
    return true;
}

static bool is_axis(const char *word) {
    return strlen(word) == 1 && strchr("xyz", *word);
}

/* Keeps the shifted cuts along the other axes, if some grid allows that. */
static bool change_grid(Simulation *simulation, ivec3 wanted, Decomposition *given) {
    const Comm *comm = simulation->comm;
    const Box *box = system_box(&simulation->system, HOST);
    const Decomposition old = *given;
    ivec3 keeping = wanted;
    for (int axis = 0; axis < 3; axis++)
        if (old.is_shifted[axis] && wanted.at[axis] == 0)
            keeping.at[axis] = old.grid.at[axis];
    TRY(decomposition_choose(given, box, keeping, comm->rank, comm->size) ||
        decomposition_choose(given, box, wanted, comm->rank, comm->size));
    memcpy(given->cuts, old.cuts, sizeof old.cuts);
    for (int axis = 0; axis < 3; axis++)
        given->is_shifted[axis] = old.is_shifted[axis] && given->grid.at[axis] == old.grid.at[axis];
    return true;
}

/* Unless `processors` has fixed it, the grid follows from the number of cuts. */
static bool fit_grid(Simulation *simulation, const Listing *listings, Decomposition *given) {
    ivec3 wanted = simulation->processors, grid = given->grid;
    bool fits = true, is_free = true;
    for (int axis = 0; axis < 3; axis++) {
        int layers = listings[axis].layers;
        if (layers == 0 || wanted.at[axis] == layers)
            continue;
        fits &= grid.at[axis] == layers;
        is_free &= wanted.at[axis] == 0;
        wanted.at[axis] = layers;
    }
    return fits || (is_free && change_grid(simulation, wanted, given)) ||
           FAIL("the cuts do not fit the grid of %d by %d by %d ranks; an axis takes one cut fewer "
                "than it has ranks",
                grid.x, grid.y, grid.z);
}

static bool read_given(Script *script, Words *words, Decomposition *given) {
    Listing listings[3] = {0};
    while (is_axis(words_peek(words))) {
        int axis = 0;
        TRY(words_choice(words, "axis", axis_names, &axis));
        if (axis >= system_box(&script->simulation.system, HOST)->dimension)
            return FAIL("z cannot be cut in two dimensions");
        TRY(read_listing(words, &listings[axis]));
    }
    if (script->rehearsal)
        return true; /* it does not have the ranks of the real run */
    TRY(fit_grid(&script->simulation, listings, given));
    for (int axis = 0; axis < 3; axis++) {
        if (!listings[axis].is_named)
            continue;
        given->is_shifted[axis] = listings[axis].layers > 1;
        memcpy(given->cuts[axis], listings[axis].cuts, sizeof given->cuts[axis]);
    }
    return true;
}

static bool read_style(Script *script, Words *words, Balancing *balancing) {
    static const char *const styles[] = {"shift", "rcb", "x", "y", "z", NULL};
    int style = 0;
    if (is_axis(words_peek(words))) {
        balancing->style = BALANCE_GIVEN;
        return read_given(script, words, &balancing->given);
    }
    TRY(words_choice(words, "balance style", styles, &style));
    balancing->style = (BalanceStyle)style;
    return style == BALANCE_RCB || balancing_read_shift(balancing, &script->simulation, words);
}

static void report(Log *log, const BalanceOutcome *outcome, const Decomposition *decomposition,
                   double seconds) {
    log_printf(log,
               " rebalancing time: %.3f seconds\n"
               "  iteration count = %d\n"
               "  initial/final maximal load/proc = %.8g %.8g\n"
               "  initial/final imbalance factor  = %.8g %.8g\n",
               seconds, outcome->iterations, outcome->most_before, outcome->most_after,
               outcome->imbalance_before, outcome->imbalance_after);
    for (int axis = 0; axis < 3; axis++) {
        log_printf(log, "  %s cuts:", axis_names[axis]);
        for (int layer = 0; layer <= decomposition->grid.at[axis]; layer++)
            log_printf(log, " %.7g", decomposition_cut(decomposition, axis, layer));
        log_printf(log, "\n");
    }
}

static bool read_and_perform(Script *script, Words *words, Balancing *balancing) {
    Simulation *simulation = &script->simulation;
    double started = wall_seconds();
    Decomposition cuts;
    BalanceOutcome outcome;
    log_printf(simulation->log, "Balancing ...\n");
    TRY(simulation_wrap_atoms(simulation));
    simulation->revision++;
    TRY(balance_starting_point(simulation, &cuts));
    balancing->given = cuts;
    TRY(words_number(words, "the threshold", &balancing->threshold));
    TRY(read_style(script, words, balancing));
    TRY(balancing_read_keywords(balancing, simulation, words));
    TRY(balancing_perform(balancing, simulation, false, &cuts, &outcome));
    if (!outcome.was_needed)
        return true;
    simulation->script_cuts = cuts;
    report(simulation->log, &outcome, &cuts, wall_seconds() - started);
    return balancing_write_bricks(balancing, simulation, &cuts);
}

static bool balance(Script *script, Words *words) {
    Balancing balancing = {0};
    bool ok = read_and_perform(script, words, &balancing);
    balancing_release(&balancing);
    return ok;
}

static const Command commands[] = {
    {"balance", balance, AFTER_BOX, NOT_JOURNALED,
     "THRESHOLD (x|y|z uniform|CUT...)... [KEYWORD]...\n"
     "THRESHOLD shift AXES ITERATIONS STOP [KEYWORD]...\n"
     "THRESHOLD rcb [KEYWORD]...",
     "Moves the cuts between the ranks' bricks, if the imbalance is above the threshold. KEYWORD "
     "is weight group N (GROUP WEIGHT)..., weight var NAME, weight neigh|time FACTOR, sort yes|no, "
     "or out FILE."},
};
const CommandTable balance_commands = {commands, COUNT_OF(commands)};

/* fix thermal/conductivity and viscosity. */
#include "base/fields.h"
#include "base/memory.h"
#include "md/driving/forcing.h"
#include "md/driving/styles.h"
#include "md/driving/swap_kernels.h"

enum { MOST_SWAPS = 10000 };

typedef struct {
    Fix fix;
    SwapRule rule;
    int interval, swap_count;
    Array best_score, negated_id, partners; /* see SwapArgs */
    Array carried;                          /* by atoms of this rank */
} Swap;

static void swap_one_pair(Swap *swap, const FixStep *step) {
    Atoms *atoms = &step->system->atoms;
    Side side = step->side;
    AtomSet set = fix_atoms(&swap->fix, step);
    SwapArgs arguments = {.atoms = atom_set_view(&set),
                          .rule = swap->rule,
                          .id = array_read(&atoms->id, side),
                          .velocity = array_modify(&atoms->velocity, side),
                          .carried = array_modify(&swap->carried, side)};
    find_best_swap_score_launch(side, atoms->count, &arguments,
                                array_overwrite(&swap->best_score, side));
    comm_max_array(step->comm, &swap->best_score);
    arguments.best_score = array_read(&swap->best_score, side);
    find_swap_partner_launch(side, atoms->count, &arguments,
                             array_overwrite(&swap->negated_id, side));
    comm_max_array(step->comm, &swap->negated_id);
    arguments.negated_id = array_read(&swap->negated_id, side);
    describe_swap_partner_launch(side, atoms->count, &arguments,
                                 array_overwrite(&swap->partners, side));
    comm_sum_array(step->comm, &swap->partners);
    arguments.partners = array_read(&swap->partners, side);
    collide_swap_partners_launch(side, atoms->count, &arguments);
}

static bool after_step(Fix *fix, const FixStep *step) {
    Swap *swap = (Swap *)fix;
    if (step->clock->step % swap->interval == 0)
        for (int k = 0; k < swap->swap_count; k++)
            swap_one_pair(swap, step);
    return true;
}

static double carried(Fix *fix, const FixStep *step) {
    Swap *swap = (Swap *)fix;
    double sum = *(const double *)array_read(&swap->carried, HOST);
    comm_sum(step->comm, &sum, 1);
    return swap->rule.carries_heat ? sum * step->system->units->energy_per_mv2 : sum;
}

static void carry(Fix *fix, const FixStep *step, Carrier *carrier) {
    (void)step;
    carry_sums(carrier, &((Swap *)fix)->carried);
}

static void destroy(Fix *fix) {
    Swap *swap = (Swap *)fix;
    array_release(&swap->best_score);
    array_release(&swap->negated_id);
    array_release(&swap->partners);
    array_release(&swap->carried);
    free(swap);
}

static Swap *swap_new(bool carries_heat) {
    static const FixMethods methods = {.stage = {[FIX_AFTER_STEP] = after_step},
                                       .scalar = carried,
                                       .carry = carry,
                                       .destroy = destroy};
    Swap *swap = NEW(Swap);
    *swap = (Swap){.fix.methods = &methods, .rule.carries_heat = carries_heat, .swap_count = 1};
    swap->best_score = swap->negated_id = swap->partners = swap->carried =
        ARRAY_OF(double, "swap sums");
    array_reset(&swap->best_score, SWAP_LAYER_COUNT);
    array_reset(&swap->negated_id, SWAP_LAYER_COUNT);
    array_reset(&swap->partners, (size_t)SWAP_LAYER_COUNT * PARTNER_SIZE);
    array_reset(&swap->carried, 1);
    array_zero(&swap->carried, HOST);
    return swap;
}

static bool read_swap_count(Words *words, void *count) {
    return words_int(words, "the number of swaps", 1, MOST_SWAPS, count);
}

static bool read_target(Words *words, void *target) {
    *(double *)target = 0;
    return words_accept(words, "INF") || words_positive(words, "vtarget", target);
}

static bool read_swap(Words *words, bool carries_heat, Fix **fix) {
    static const char *const axes[] = {"x", "y", "z", NULL};
    static const Field keywords[] = {
        {"swap", FIELD_CUSTOM, AT(Swap, swap_count), .parse = read_swap_count},
        {"vtarget", FIELD_CUSTOM, AT(Swap, rule.target), .parse = read_target}};
    Swap *swap = swap_new(carries_heat);
    SwapRule *rule = &swap->rule;
    *fix = &swap->fix;
    TRY(words_int(words, "N", 1, INT32_MAX, &swap->interval));
    TRY(carries_heat || words_choice(words, "velocity component", axes, &rule->component));
    TRY(words_choice(words, "direction of the flux", axes, &rule->axis));
    TRY(words_int(words, "the number of layers", 4, INT32_MAX, &rule->layer_count));
    if (rule->layer_count % 2 != 0)
        return FAIL("the number of layers must be even, but is %d", rule->layer_count);
    return fields_read_keywords(words, "keyword", keywords, carries_heat ? 1 : COUNT_OF(keywords),
                                swap);
}

bool fix_thermal_conductivity_new(Words *words, const FixStep *step, Fix **fix) {
    (void)step;
    return read_swap(words, true, fix);
}

bool fix_viscosity_new(Words *words, const FixStep *step, Fix **fix) {
    (void)step;
    return read_swap(words, false, fix);
}

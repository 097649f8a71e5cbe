/* fix heat and ehex: a steady flow of heat into or out of a set of atoms. */
#include "base/fields.h"
#include "base/memory.h"
#include "md/driving/forcing.h"
#include "md/driving/heat_kernels.h"
#include "md/driving/styles.h"

#include <inttypes.h>

typedef struct {
    Forcing forcing; /* its one parameter is the flux */
    int interval;
    bool is_plain; /* it moves no atoms */
    Array sums;
    Array state; /* HeatState */
} Heat;

static void sum(Heat *heat, const AtomSet *set) {
    Atoms *atoms = &set->system->atoms;
    sum_reservoir_launch(
        set->side, atoms->count,
        &(SumReservoirArgs){.atoms = atom_set_view(set),
                            .velocity = array_read(&atoms->velocity, set->side),
                            .force = heat->is_plain ? NULL : array_read(&atoms->force, set->side)},
        array_overwrite(&heat->sums, set->side));
    comm_sum_array(set->comm, &heat->sums);
}

static bool exchange(Fix *fix, const FixStep *step) {
    Heat *heat = (Heat *)fix;
    if (step->clock->step % heat->interval != 0)
        return true;
    Atoms *atoms = &step->system->atoms;
    Side side = step->side;
    AtomSet set;
    TRY(forcing_update(&heat->forcing, step, &set));
    sum(heat, &set);
    double per_force = step->system->units->acceleration_per_force;
    double flux = heat->forcing.parameters.at->value * per_force;
    double timestep = step->clock->timestep;
    choose_heat_scale_launch(side, 1,
                             &(ChooseHeatScaleArgs){.sums = array_read(&heat->sums, side),
                                                    .gain = flux * heat->interval * timestep,
                                                    .step = step->clock->step,
                                                    .state = array_modify(&heat->state, side)});
    exchange_heat_launch(
        side, atoms->count,
        &(ExchangeHeatArgs){.atoms = atom_set_view(&set),
                            .sums = array_read(&heat->sums, side),
                            .state = array_read(&heat->state, side),
                            .velocity = array_modify(&atoms->velocity, side),
                            .position =
                                heat->is_plain ? NULL : array_modify(&atoms->position, side),
                            .force = heat->is_plain ? NULL : array_read(&atoms->force, side),
                            .flux = flux * heat->interval,
                            .timestep = timestep,
                            .acceleration_per_force = per_force});
    return true;
}

static const HeatState *state_of(Fix *fix) {
    return array_read(&((Heat *)fix)->state, HOST);
}

static bool check(Fix *fix, const FixStep *step) {
    (void)step;
    int64_t fault_step = state_of(fix)->fault_step;
    return fault_step == 0 ||
           FAIL("the atoms of fix %s had too little thermal motion on step %" PRId64
                "; lower the flux, or give the fix more atoms or warmer ones",
                fix->id, fault_step);
}

static double latest_scale(Fix *fix, const FixStep *step) {
    (void)step;
    return state_of(fix)->scale;
}

static void carry(Fix *fix, const FixStep *step, Carrier *carrier) {
    (void)step;
    carry_array(carrier, &((Heat *)fix)->state);
}

static void destroy(Fix *fix) {
    array_release(&((Heat *)fix)->sums);
    array_release(&((Heat *)fix)->state);
    forcing_destroy(fix);
}

static bool read_heat(Words *words, const FixStep *step, bool is_plain, Fix **fix) {
    static const FixMethods methods = {.demand = forcing_demand,
                                       .stage = {[FIX_AFTER_STEP] = exchange},
                                       .check = check,
                                       .scalar = latest_scale,
                                       .carry = carry,
                                       .destroy = destroy};
    static const Field keywords[] = {{"region", FIELD_TEXT, AT(Forcing, region_id)},
                                     {"hex", FIELD_SWITCH, AT(Heat, is_plain)}};
    Heat *heat = forcing_new(sizeof *heat, (Fix){.methods = &methods}, fix);
    (*fix)->minimizes = (*fix)->scalar_is_extensive = false;
    heat->is_plain = is_plain;
    heat->sums = ARRAY_OF(double, "reservoir sums");
    heat->state = ARRAY_OF(HeatState, "heat scale");
    array_reset(&heat->sums, RESERVOIR_SUM_COUNT);
    array_reset(&heat->state, 1);
    *(HeatState *)array_overwrite(&heat->state, HOST) = (HeatState){.scale = 1};
    TRY(words_int(words, "N", 1, INT32_MAX, &heat->interval));
    TRY(parameter_read(words, "the flux", 0, heat->forcing.parameters.at));
    TRY(fields_read_keywords(words, "keyword", keywords, is_plain ? 1 : COUNT_OF(keywords), heat));
    return forcing_check_region(&heat->forcing, step);
}

bool fix_heat_new(Words *words, const FixStep *step, Fix **fix) {
    return read_heat(words, step, true, fix);
}

bool fix_ehex_new(Words *words, const FixStep *step, Fix **fix) {
    return read_heat(words, step, false, fix);
}

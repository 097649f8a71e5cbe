/* fix nvt, nvt/sllod, npt and nph: making them, and setting a run up. */
#include "base/memory.h"
#include "md/box_control.h"
#include "md/box_flip.h"
#include "md/ensemble_fixes.h"
#include "md/nose_hoover_settings.h"
#include "md/nose_hoover_step.h"
#include "md/nose_hoover_values.h"

#include <string.h>

/* In box lengths. The margin over 1/2 keeps a box from flipping back and forth. */
static const double LARGEST_TILT = 0.6;
/* Below this a temperature is too uncertain to give a barostat its masses. */
static const double LOWEST_BAROSTAT_TEMPERATURE = 1e-6;

/* Unlike the thermostat's masses, the barostat's stay as they are at the start of the run. */
static void start_barostat(Barostat *barostat, const NoseHooverSettings *all, const FixStep *step) {
    const BarostatSettings *settings = &all->barostat;
    double atom_count = (double)step->system->atoms.total,
           energy = nose_hoover_thermal_energy(all, step);
    double shortest_period = INFINITY;
    for (int k = 0; k < TENSOR_SIZE; k++) {
        double period = settings->stress[k].damping;
        barostat->mass.at[k] = (atom_count + 1) * energy * period * period;
        if (barostat_drives(settings, k))
            shortest_period = fmin(shortest_period, period);
    }
    double mtk_count = settings->mtk ? settings->axis_count * atom_count : 0;
    barostat->mtk_weight = mtk_count > 0 ? 1 / mtk_count : 0;

    Chain *chain = &barostat->chain;
    chain->first_mass = chain->other_mass = energy * shortest_period * shortest_period;
    chain->drag = all->drag / shortest_period;
    chain_start(chain, settings->chain);

    if (barostat->reference_volume == 0 || nose_hoover_resets_reference(settings, step->clock))
        barostat_set_reference(barostat, system_box(step->system, HOST));
    barostat_aim(barostat, settings, clock_progress(step->clock));
}

static bool adopt_barostat_temperature(NoseHoover *nose_hoover, double temperature) {
    nose_hoover->settings.barostat_temperature = temperature;
    return temperature >= LOWEST_BAROSTAT_TEMPERATURE ||
           FAIL("fix nph '%s' takes its masses from the temperature, which is %g; create "
                "velocities, or use the keyword ptemp",
                nose_hoover->integrator.fix.id, temperature);
}

static bool find_dilated(NoseHoover *nose_hoover, const Scope *scope) {
    const char *name = nose_hoover->dilated_name;
    nose_hoover->dilated = strcmp(name, "all") == 0 ? GROUP_ALL : groups_find(scope->groups, name);
    return nose_hoover->dilated || FAIL("there is no group '%s' to dilate", name);
}

static bool survey(Fix *fix, const FixStep *step) {
    NoseHoover *nose_hoover = (NoseHoover *)fix;
    return instruments_survey(&nose_hoover->instruments, fix, step) &&
           find_dilated(nose_hoover, step->scope);
}

static bool check_flow(const NoseHoover *nose_hoover, const System *system) {
    const char *id = nose_hoover->integrator.fix.id;
    if (!system->flow.wrapped)
        return FAIL("fix nvt/sllod '%s' needs a fix deform with 'remap v'", id);
    return nose_hoover->instruments.thermometer->bias != BIAS_NONE ||
           FAIL("fix nvt/sllod '%s' needs a temperature with a bias, such as temp/deform", id);
}

static bool setup(Fix *fix, const FixStep *step) {
    NoseHoover *nose_hoover = (NoseHoover *)fix;
    const NoseHooverSettings *settings = &nose_hoover->settings;
    TRY(box_check_sole_control(fix));
    TRY(!settings->follows_flow || check_flow(nose_hoover, step->system));
    integrator_setup(&nose_hoover->integrator, step);
    nose_hoover_plan(nose_hoover, step);
    if (step->goes_on)
        return true;

    ThermometerReading reading;
    TRY(thermometer_read(nose_hoover->instruments.thermometer, step, &reading));
    NoseHooverState *state = array_modify(&nose_hoover->state, HOST);
    state->kinetic = kinetic_tensor(reading.sums);
    state->degrees_of_freedom = reading.degrees_of_freedom;
    if (nose_hoover_has_thermostat(settings))
        state->thermostat.drag = settings->drag / settings->temperature.damping;
    else if (settings->barostat_temperature == 0)
        TRY(adopt_barostat_temperature(nose_hoover, reading.temperature));

    nose_hoover_aim(state, settings, nose_hoover_thermal_energy(settings, step));
    chain_start(&state->thermostat, settings->chain);
    if (settings->has_barostat)
        start_barostat(&state->barostat, settings, step);
    return true;
}

static Demand demand(Fix *fix, const FixStep *step) {
    (void)step;
    return instruments_demand(&((NoseHoover *)fix)->instruments);
}

static void before_rebuild(Fix *fix, const FixStep *step) {
    if (((NoseHoover *)fix)->settings.flips)
        box_flip(step->system, step->side, LARGEST_TILT);
}

static bool modify(Fix *fix, Words *words, const FixStep *step) {
    return instruments_modify(&((NoseHoover *)fix)->instruments, fix, words, step);
}

static void carry(Fix *fix, const FixStep *step, Carrier *carrier) {
    (void)step;
    NoseHoover *nose_hoover = (NoseHoover *)fix;
    carry_bytes(carrier, array_modify(&nose_hoover->state, HOST), sizeof(NoseHooverState));
}

static void destroy(Fix *fix) {
    NoseHoover *nose_hoover = (NoseHoover *)fix;
    integrator_release(&nose_hoover->integrator);
    instruments_release(&nose_hoover->instruments);
    nose_hoover_release_arrays(nose_hoover);
    free(nose_hoover->dilated_name);
    free(nose_hoover);
}

static const FixMethods methods = {
    .survey = survey,
    .setup = setup,
    .demand = demand,
    .stage = {[FIX_BEGIN_STEP] = nose_hoover_begin_step, [FIX_END_STEP] = nose_hoover_end_step},
    .before_rebuild = before_rebuild,
    .reservoir_energy = nose_hoover_energy,
    .scalar = nose_hoover_energy,
    .vector = nose_hoover_vector,
    .modify = modify,
    .save = nose_hoover_save,
    .restore = nose_hoover_restore,
    .carry = carry,
    .destroy = destroy};

static bool check_ensemble(const NoseHooverSettings *settings, bool thermostat, bool barostat) {
    if (thermostat && !nose_hoover_has_thermostat(settings))
        return FAIL("missing 'temp Tstart Tstop Tdamp'");
    if (barostat && !settings->has_barostat)
        return FAIL("missing a pressure, such as 'iso Pstart Pstop Pdamp'");
    if (!thermostat && nose_hoover_has_thermostat(settings))
        return FAIL("this style takes no 'temp'; use fix npt");
    if (!barostat && settings->has_barostat)
        return FAIL("this style takes no pressure; use fix npt");
    return true;
}

enum { THERMOSTAT = 1, BAROSTAT = 2, SLLOD = 4 };

static bool construct(Words *words, System *system, int features, Fix **fix) {
    NoseHooverSettings settings;
    const char *dilated = NULL;
    bool barostat = features & BAROSTAT;
    TRY(nose_hoover_read_settings(words, system, features & SLLOD, &settings, &dilated));
    TRY(check_ensemble(&settings, features & THERMOSTAT, barostat));
    NoseHoover *nose_hoover = NEW(NoseHoover);
    *nose_hoover =
        (NoseHoover){.settings = settings,
                     .instruments = {.own_style = features & SLLOD ? "temp/deform" : "temp",
                                     .measures_all = barostat,
                                     .has_pressure = barostat},
                     .dilated_name = memory_text(dilated)};
    nose_hoover_init_arrays(nose_hoover);
    integrator_init(&nose_hoover->integrator, &methods);
    *fix = &nose_hoover->integrator.fix;
    (*fix)->needs_virial = (*fix)->changes_box = barostat;
    (*fix)->leaves_atoms_behind = strcmp(dilated, "all") != 0;
    (*fix)->needs_trace_only = settings.barostat.isotropic;
    (*fix)->box_components = barostat_components(&settings.barostat);
    (*fix)->scalar_is_extensive = true;
    (*fix)->vector_size = nose_hoover_vector_size(&settings);
    return true;
}

bool fix_nvt_new(Words *words, const FixStep *step, Fix **fix) {
    return construct(words, step->system, THERMOSTAT, fix);
}

bool fix_nvt_sllod_new(Words *words, const FixStep *step, Fix **fix) {
    return construct(words, step->system, THERMOSTAT | SLLOD, fix);
}

bool fix_npt_new(Words *words, const FixStep *step, Fix **fix) {
    return construct(words, step->system, THERMOSTAT | BAROSTAT, fix);
}

bool fix_nph_new(Words *words, const FixStep *step, Fix **fix) {
    return construct(words, step->system, BAROSTAT, fix);
}

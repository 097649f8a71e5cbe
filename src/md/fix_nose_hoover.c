/* fix nvt, npt and nph. md/nose_hoover_kernels.h lays out the step. */
#include "base/memory.h"
#include "md/box_flip.h"
#include "md/fix_styles.h"
#include "md/integrator.h"
#include "md/nose_hoover_kernels.h"
#include "md/nose_hoover_settings.h"

/* Below this a temperature is too uncertain to give a barostat its masses. */
static const double LOWEST_BAROSTAT_TEMPERATURE = 1e-6;

typedef struct {
    Integrator integrator;
    NoseHooverSettings settings;
    Array state, maps;              /* one NoseHooverState and one NoseHooverMaps */
    Array measured, measured_group; /* kinetic sums */
} NoseHoover;

static bool has_thermostat(const NoseHooverSettings *settings) {
    return ramp_is_set(&settings->temperature);
}

static double thermal_energy(const NoseHooverSettings *settings, const FixStep *step) {
    return step->system->units->boltzmann *
           (has_thermostat(settings) ? ramp_at(&settings->temperature, clock_progress(step->clock))
                                     : settings->barostat_temperature);
}

static bool resets_reference(const BarostatSettings *settings, const Clock *clock) {
    return settings->deviatoric && settings->reset_interval > 0 &&
           (clock->step - clock->first_step) % settings->reset_interval == 0;
}

static void measure(const FixStep *step, GroupMask group, Array *sums) {
    kinetic_sum(step->system, group, step->side, sums);
    comm_sum_array(step->comm, sums);
}

/* Unlike the thermostat's masses, the barostat's stay as they are at the start of the run. */
static void start_barostat(Barostat *barostat, const NoseHooverSettings *all, const FixStep *step) {
    const BarostatSettings *settings = &all->barostat;
    double atom_count = (double)step->system->atoms.total, energy = thermal_energy(all, step);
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

    if (barostat->reference_volume == 0 || resets_reference(settings, step->clock))
        barostat_set_reference(barostat, system_box(step->system, HOST));
    barostat_aim(barostat, settings, clock_progress(step->clock));
}

static bool check_sole_barostat(const NoseHoover *nose_hoover) {
    const Fix *fix = &nose_hoover->integrator.fix;
    for (const Fix *other = fix->next; other; other = other->next)
        for (int k = 0; k < TENSOR_SIZE && other->methods == fix->methods; k++)
            if (barostat_drives(&nose_hoover->settings.barostat, k) &&
                barostat_drives(&((const NoseHoover *)other)->settings.barostat, k))
                return FAIL("fixes '%s' and '%s' both change the same dimension of the box; unfix "
                            "one, or make it nvt",
                            fix->id, other->id);
    return true;
}

static bool adopt_barostat_temperature(NoseHoover *nose_hoover, double temperature) {
    nose_hoover->settings.barostat_temperature = temperature;
    return temperature >= LOWEST_BAROSTAT_TEMPERATURE ||
           FAIL("fix nph '%s' takes its masses from the temperature, which is %g; create "
                "velocities, or use the keyword ptemp",
                nose_hoover->integrator.fix.id, temperature);
}

static bool setup(Fix *fix, const FixStep *step) {
    NoseHoover *nose_hoover = (NoseHoover *)fix;
    const NoseHooverSettings *settings = &nose_hoover->settings;
    TRY(check_sole_barostat(nose_hoover));
    integrator_setup(&nose_hoover->integrator, step);

    measure(step, settings->has_barostat ? GROUP_ALL : fix->group, &nose_hoover->measured);
    const double *sums = array_read(&nose_hoover->measured, HOST);
    NoseHooverState *state = array_modify(&nose_hoover->state, HOST);
    state->kinetic = kinetic_tensor(sums);
    state->degrees_of_freedom =
        kinetic_degrees_of_freedom(system_box(step->system, HOST)->dimension, sums);
    if (has_thermostat(settings))
        state->thermostat.drag = settings->drag / settings->temperature.damping;
    else if (settings->barostat_temperature == 0)
        TRY(adopt_barostat_temperature(
            nose_hoover,
            kinetic_temperature(sums, state->degrees_of_freedom, step->system->units->boltzmann)));

    nose_hoover_aim(state, settings, thermal_energy(settings, step));
    chain_start(&state->thermostat, settings->chain);
    if (settings->has_barostat)
        start_barostat(&state->barostat, settings, step);
    return true;
}

/* All but the box and the kinetic sums. */
static ReservoirArgs reservoir_arguments(NoseHoover *nose_hoover, const FixStep *step) {
    const NoseHooverSettings *settings = &nose_hoover->settings;
    const double *tally = settings->has_barostat ? array_read(step->tally, step->side) : NULL;
    return (ReservoirArgs){.settings = *settings,
                           .state = array_modify(&nose_hoover->state, step->side),
                           .maps = array_modify(&nose_hoover->maps, step->side),
                           .virial = tally ? tally + VIRIAL : NULL,
                           .timestep = step->clock->timestep,
                           .progress = clock_progress(step->clock),
                           .thermal_energy = thermal_energy(settings, step),
                           .resets_reference = resets_reference(&settings->barostat, step->clock)};
}

static CoupledMotionArgs motion_arguments(NoseHoover *nose_hoover, const FixStep *step) {
    return (CoupledMotionArgs){.motion = integrator_motion(&nose_hoover->integrator, step),
                               .maps = array_read(&nose_hoover->maps, step->side),
                               .mass = array_read(&step->system->atoms.mass, step->side),
                               .energy_per_mv2 = step->system->units->energy_per_mv2,
                               .has_barostat = nose_hoover->settings.has_barostat};
}

static bool begin_step(Fix *fix, const FixStep *step) {
    NoseHoover *nose_hoover = (NoseHoover *)fix;
    Atoms *atoms = &step->system->atoms;
    /* Other fixes move the other atoms, whose share of the pressure must be measured afresh. */
    bool measures = fix->changes_box && fix->group != GROUP_ALL;
    if (measures) {
        measure(step, GROUP_ALL, &nose_hoover->measured);
        measure(step, fix->group, &nose_hoover->measured_group);
    }
    ReservoirArgs reservoirs = reservoir_arguments(nose_hoover, step);
    if (measures) {
        reservoirs.measured = array_read(&nose_hoover->measured, step->side);
        reservoirs.measured_group = array_read(&nose_hoover->measured_group, step->side);
    }
    if (fix->changes_box)
        reservoirs.box = reservoirs.new_box = system_modify_box(step->system, step->side);
    begin_reservoirs_launch(step->side, 1, &reservoirs);

    CoupledMotionArgs motion = motion_arguments(nose_hoover, step);
    motion.position = array_modify(&atoms->position, step->side);
    scale_kick_and_drift_launch(step->side, atoms->count, &motion);
    return true;
}

static bool end_step(Fix *fix, const FixStep *step) {
    NoseHoover *nose_hoover = (NoseHoover *)fix;
    int count = step->system->atoms.count;
    CoupledMotionArgs motion = motion_arguments(nose_hoover, step);
    kick_scale_and_measure_launch(step->side, count, &motion,
                                  array_overwrite(&nose_hoover->measured, step->side));
    comm_sum_array(step->comm, &nose_hoover->measured);

    ReservoirArgs reservoirs = reservoir_arguments(nose_hoover, step);
    reservoirs.measured = array_read(&nose_hoover->measured, step->side);
    if (fix->changes_box)
        reservoirs.box = system_box(step->system, step->side);
    end_reservoirs_launch(step->side, 1, &reservoirs);

    if (has_thermostat(&nose_hoover->settings)) {
        motion = motion_arguments(nose_hoover, step);
        apply_thermostat_launch(step->side, count, &motion);
    }
    return true;
}

static void before_rebuild(Fix *fix, const FixStep *step) {
    if (((NoseHoover *)fix)->settings.flips)
        box_flip(step->system, step->side);
}

static double reservoir_energy(Fix *fix, const FixStep *step) {
    NoseHoover *nose_hoover = (NoseHoover *)fix;
    const NoseHooverSettings *settings = &nose_hoover->settings;
    const NoseHooverState *state = array_read(&nose_hoover->state, HOST);
    double energy = chain_energy(&state->thermostat, settings->chain, state->degrees_of_freedom);
    if (settings->has_barostat)
        energy +=
            barostat_energy(&state->barostat, &settings->barostat, system_box(step->system, HOST));
    return energy;
}

static void destroy(Fix *fix) {
    NoseHoover *nose_hoover = (NoseHoover *)fix;
    integrator_release(&nose_hoover->integrator);
    array_release(&nose_hoover->state);
    array_release(&nose_hoover->maps);
    array_release(&nose_hoover->measured);
    array_release(&nose_hoover->measured_group);
    free(nose_hoover);
}

static const FixMethods methods = {
    .setup = setup,
    .stage = {[FIX_BEGIN_STEP] = begin_step, [FIX_END_STEP] = end_step},
    .before_rebuild = before_rebuild,
    .reservoir_energy = reservoir_energy,
    .destroy = destroy};

static bool check_ensemble(const NoseHooverSettings *settings, bool thermostat, bool barostat) {
    if (thermostat && !has_thermostat(settings))
        return FAIL("missing 'temp Tstart Tstop Tdamp'");
    if (barostat && !settings->has_barostat)
        return FAIL("missing a pressure, such as 'iso Pstart Pstop Pdamp'");
    if (!thermostat && has_thermostat(settings))
        return FAIL("this style takes no 'temp'; use fix npt");
    if (!barostat && settings->has_barostat)
        return FAIL("this style takes no pressure; use fix npt");
    return true;
}

static bool construct(Words *words, System *system, bool thermostat, bool barostat, Fix **fix) {
    NoseHooverSettings settings;
    TRY(nose_hoover_read_settings(words, system, &settings));
    TRY(check_ensemble(&settings, thermostat, barostat));
    NoseHoover *nose_hoover = NEW(NoseHoover);
    *nose_hoover = (NoseHoover){.settings = settings,
                                .state = ARRAY_OF(NoseHooverState, "Nose-Hoover state"),
                                .maps = ARRAY_OF(NoseHooverMaps, "Nose-Hoover maps"),
                                .measured = ARRAY_OF(double, "kinetic sum"),
                                .measured_group = ARRAY_OF(double, "group's kinetic sum")};
    array_reset(&nose_hoover->state, 1);
    array_zero(&nose_hoover->state, HOST);
    array_reset(&nose_hoover->maps, 1);
    integrator_init(&nose_hoover->integrator, &methods);
    *fix = &nose_hoover->integrator.fix;
    (*fix)->needs_virial = (*fix)->changes_box = barostat;
    return true;
}

bool fix_nvt_new(Words *words, const FixStep *step, Fix **fix) {
    return construct(words, step->system, true, false, fix);
}

bool fix_npt_new(Words *words, const FixStep *step, Fix **fix) {
    return construct(words, step->system, true, true, fix);
}

bool fix_nph_new(Words *words, const FixStep *step, Fix **fix) {
    return construct(words, step->system, false, true, fix);
}

#include "md/nose_hoover_step.h"

#include "md/fix_nve_kernels.h"
#include "md/nose_hoover_kernels.h"

void nose_hoover_init_arrays(NoseHoover *nose_hoover) {
    nose_hoover->state = ARRAY_OF(NoseHooverState, "Nose-Hoover state");
    nose_hoover->maps = ARRAY_OF(NoseHooverMaps, "Nose-Hoover maps");
    nose_hoover->measured = ARRAY_OF(double, "kinetic sum");
    nose_hoover->measured_other = ARRAY_OF(double, "second kinetic sum");
    array_reset(&nose_hoover->state, 1);
    array_zero(&nose_hoover->state, HOST);
    array_reset(&nose_hoover->maps, 1);
    array_reset(&nose_hoover->measured, KINETIC_SIZE);
}

void nose_hoover_release_arrays(NoseHoover *nose_hoover) {
    array_release(&nose_hoover->state);
    array_release(&nose_hoover->maps);
    array_release(&nose_hoover->measured);
    array_release(&nose_hoover->measured_other);
}

double nose_hoover_thermal_energy(const NoseHooverSettings *settings, const FixStep *step) {
    return step->system->units->boltzmann *
           (nose_hoover_has_thermostat(settings)
                ? ramp_at(&settings->temperature, clock_progress(step->clock))
                : settings->barostat_temperature);
}

bool nose_hoover_resets_reference(const BarostatSettings *settings, const Clock *clock) {
    return settings->deviatoric && settings->reset_interval > 0 &&
           (clock->step - clock->first_step) % settings->reset_interval == 0;
}

/* Those that keep results only take samples, and those that change the box only move atoms. */
static bool may_change_velocities(const Fix *fix) {
    return fix->methods->stage[FIX_AFTER_STEP] && !fix->results && !fix->changes_box;
}

void nose_hoover_plan(NoseHoover *nose_hoover, const FixStep *step) {
    const Instruments *instruments = &nose_hoover->instruments;
    const Thermometer *thermometer = instruments->thermometer;
    GroupMask group = nose_hoover->integrator.fix.group;
    bool has_barostat = nose_hoover->settings.has_barostat;
    nose_hoover->is_fused = thermometer->bias == BIAS_NONE && !thermometer_recounts(thermometer) &&
                            thermometer->group == (has_barostat ? GROUP_ALL : group) &&
                            (!has_barostat || (instruments->pressure_thermometer == thermometer &&
                                               nose_hoover->dilated == GROUP_ALL));
    nose_hoover->remeasures = has_barostat && group != GROUP_ALL;
    for (const Fix *other = *step->scope->fixes; other && has_barostat; other = other->next)
        nose_hoover->remeasures |= may_change_velocities(other);
}

/* All but the kinetic sums and the box to be changed. */
static ReservoirArgs reservoir_arguments(NoseHoover *nose_hoover, const FixStep *step) {
    const NoseHooverSettings *settings = &nose_hoover->settings;
    ReservoirArgs arguments = {.settings = *settings,
                               .state = array_modify(&nose_hoover->state, step->side),
                               .maps = array_modify(&nose_hoover->maps, step->side),
                               .box_rate = step->system->flow.rate,
                               .timestep = step->clock->timestep,
                               .progress = clock_progress(step->clock),
                               .thermal_energy = nose_hoover_thermal_energy(settings, step),
                               .resets_reference =
                                   nose_hoover_resets_reference(&settings->barostat, step->clock)};
    if (settings->has_barostat || settings->follows_flow)
        arguments.box = system_box(step->system, step->side);
    if (settings->has_barostat) {
        arguments.tally = array_read(step->tally, step->side);
        arguments.virial_parts = nose_hoover->instruments.manometer->parts;
    }
    return arguments;
}

static CoupledMotionArgs motion_arguments(NoseHoover *nose_hoover, const FixStep *step) {
    return (CoupledMotionArgs){.motion = integrator_motion(&nose_hoover->integrator, step),
                               .maps = array_read(&nose_hoover->maps, step->side),
                               .mass = array_read(&step->system->atoms.mass, step->side),
                               .energy_per_mv2 = step->system->units->energy_per_mv2,
                               .has_barostat = nose_hoover->settings.has_barostat};
}

static bool remeasure(NoseHoover *nose_hoover, const FixStep *step, ReservoirArgs *reservoirs) {
    GroupMask group = nose_hoover->integrator.fix.group;
    TRY(thermometer_sum(nose_hoover->instruments.thermometer, step, &nose_hoover->measured));
    reservoirs->measured_group = reservoirs->measured =
        array_read(&nose_hoover->measured, step->side);
    if (group != GROUP_ALL) {
        kinetic_sum(step->system, group, step->side, &nose_hoover->measured_other);
        comm_sum_array(step->comm, &nose_hoover->measured_other);
        reservoirs->measured_group = array_read(&nose_hoover->measured_other, step->side);
    }
    return true;
}

static bool begin_fused(NoseHoover *nose_hoover, const FixStep *step) {
    Atoms *atoms = &step->system->atoms;
    ReservoirArgs reservoirs = reservoir_arguments(nose_hoover, step);
    TRY(!nose_hoover->remeasures || remeasure(nose_hoover, step, &reservoirs));
    if (nose_hoover->settings.has_barostat)
        reservoirs.new_box = system_modify_box(step->system, step->side);
    if (nose_hoover->owes_end)
        reservoirs.owed_sums = array_read(&nose_hoover->measured, step->side);
    nose_hoover->owes_end = false;
    begin_reservoirs_launch(step->side, 1, &reservoirs);

    CoupledMotionArgs motion = motion_arguments(nose_hoover, step);
    motion.position = array_modify(&atoms->position, step->side);
    scale_kick_and_drift_launch(step->side, atoms->count, &motion);
    return true;
}

static void end_fused(NoseHoover *nose_hoover, const FixStep *step) {
    int count = step->system->atoms.count;
    CoupledMotionArgs motion = motion_arguments(nose_hoover, step);
    kick_scale_and_measure_launch(step->side, count, &motion,
                                  array_overwrite(&nose_hoover->measured, step->side));
    comm_sum_array(step->comm, &nose_hoover->measured);
    nose_hoover->owes_end = step->joins_next_step && !nose_hoover->remeasures;
    if (nose_hoover->owes_end)
        return;

    ReservoirArgs reservoirs = reservoir_arguments(nose_hoover, step);
    reservoirs.measured = array_read(&nose_hoover->measured, step->side);
    end_reservoirs_launch(step->side, 1, &reservoirs);
    if (nose_hoover_has_thermostat(&nose_hoover->settings)) {
        motion = motion_arguments(nose_hoover, step);
        apply_thermostat_launch(step->side, count, &motion);
    }
}

/* Gives the reservoirs' arguments, with fresh sums for the temperature and the pressure. */
static bool measure(NoseHoover *nose_hoover, const FixStep *step, ReservoirArgs *reservoirs) {
    Thermometer *thermometer = nose_hoover->instruments.thermometer;
    Thermometer *for_pressure = nose_hoover->instruments.pressure_thermometer;
    bool has_second = for_pressure && for_pressure != thermometer;
    TRY(thermometer_sum(thermometer, step, &nose_hoover->measured));
    TRY(!has_second || thermometer_sum(for_pressure, step, &nose_hoover->measured_other));
    *reservoirs = reservoir_arguments(nose_hoover, step);
    reservoirs->measured = array_read(&nose_hoover->measured, step->side);
    reservoirs->measures_pressure_apart = for_pressure != thermometer;
    if (has_second)
        reservoirs->measured_for_pressure = array_read(&nose_hoover->measured_other, step->side);
    reservoirs->recounts = thermometer_recounts(thermometer);
    reservoirs->freedom = thermometer_freedom(thermometer, step->system);
    return true;
}

typedef enum { BY_THERMOSTAT, BY_BAROSTAT } Scaling;

static void scale_velocities(NoseHoover *nose_hoover, const FixStep *step, Scaling scaling) {
    const NoseHooverSettings *settings = &nose_hoover->settings;
    if (scaling == BY_THERMOSTAT ? !nose_hoover_has_thermostat(settings) : !settings->has_barostat)
        return;
    const NoseHooverMaps *maps = array_read(&nose_hoover->maps, step->side);
    thermometer_transform(nose_hoover->instruments.thermometer, step,
                          nose_hoover->integrator.fix.group,
                          scaling == BY_THERMOSTAT ? &maps->thermal_map : &maps->velocity_map);
}

static bool begin_in_passes(NoseHoover *nose_hoover, const FixStep *step) {
    Atoms *atoms = &step->system->atoms;
    bool has_barostat = nose_hoover->settings.has_barostat;
    ReservoirArgs reservoirs = reservoir_arguments(nose_hoover, step);
    begin_chains_launch(step->side, 1, &reservoirs);
    scale_velocities(nose_hoover, step, BY_THERMOSTAT);
    if (has_barostat) {
        TRY(measure(nose_hoover, step, &reservoirs));
        reservoirs.new_box = system_modify_box(step->system, step->side);
        begin_barostat_launch(step->side, 1, &reservoirs);
    }
    scale_velocities(nose_hoover, step, BY_BAROSTAT);
    DilatedDriftArgs drift = {.motion = integrator_motion(&nose_hoover->integrator, step),
                              .dilated = members_of(atoms, nose_hoover->dilated, step->side),
                              .maps =
                                  has_barostat ? array_read(&nose_hoover->maps, step->side) : NULL,
                              .position = array_modify(&atoms->position, step->side)};
    kick_and_drift_dilated_launch(step->side, atoms->count, &drift);
    return true;
}

static bool end_in_passes(NoseHoover *nose_hoover, const FixStep *step) {
    Motion motion = integrator_motion(&nose_hoover->integrator, step);
    ReservoirArgs reservoirs;
    kick_launch(step->side, step->system->atoms.count, &motion);
    scale_velocities(nose_hoover, step, BY_BAROSTAT);
    TRY(measure(nose_hoover, step, &reservoirs));
    end_reservoirs_launch(step->side, 1, &reservoirs);
    scale_velocities(nose_hoover, step, BY_THERMOSTAT);
    return true;
}

bool nose_hoover_begin_step(Fix *fix, const FixStep *step) {
    NoseHoover *nose_hoover = (NoseHoover *)fix;
    return (nose_hoover->is_fused ? begin_fused : begin_in_passes)(nose_hoover, step);
}

bool nose_hoover_end_step(Fix *fix, const FixStep *step) {
    NoseHoover *nose_hoover = (NoseHoover *)fix;
    if (!nose_hoover->is_fused)
        return end_in_passes(nose_hoover, step);
    end_fused(nose_hoover, step);
    return true;
}

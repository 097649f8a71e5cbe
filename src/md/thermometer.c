#include "md/thermometer.h"

#include "md/thermometer_kernels.h"

#include <stdlib.h>
#include <string.h>

Thermometer thermometer_of(GroupMask group, BiasKind bias) {
    return (Thermometer){.group = group,
                         .bias = bias,
                         .is_thermal = {true, true, true},
                         .group_sums = ARRAY_OF(double, "thermometer's group sums"),
                         .sums = ARRAY_OF(double, "thermometer's sums")};
}

void thermometer_release(Thermometer *thermometer) {
    free(thermometer->region_id);
    array_release(&thermometer->group_sums);
    array_release(&thermometer->sums);
}

static AtomSet atoms_of(const Thermometer *thermometer, const FixStep *step) {
    return (AtomSet){.system = step->system,
                     .comm = step->comm,
                     .side = step->side,
                     .group = thermometer->group};
}

static bool find_region(Thermometer *thermometer, const Scope *scope) {
    return region_find(*scope->regions, thermometer->region_id, &thermometer->region) &&
           region_update(thermometer->region, scope->variables);
}

bool thermometer_begin_run(Thermometer *thermometer, const FixStep *step) {
    AtomSet set = atoms_of(thermometer, step);
    thermometer->atoms_at_start = thermometer->group == GROUP_ALL
                                      ? (double)step->system->atoms.total
                                      : group_measure(&set, 0).count;
    thermometer->dimension = system_box(step->system, HOST)->dimension;
    thermometer->in_run = true;
    return !thermometer->region_id || find_region(thermometer, step->scope);
}

void thermometer_end_run(Thermometer *thermometer) {
    thermometer->in_run = false;
}

Demand thermometer_demand(const Thermometer *thermometer, const Scope *scope) {
    return region_demand(scope->regions, thermometer->region_id, scope->variables);
}

bool thermometer_recounts(const Thermometer *thermometer) {
    return thermometer->is_dynamic || thermometer->bias == BIAS_OUTSIDE;
}

/* With some axes left out, so is their share of what is taken off. As in LAMMPS, a region knows
 * nothing of constraints. */
FreedomRule thermometer_freedom(const Thermometer *thermometer, System *system) {
    /* A barostat keeps the box away from the host. */
    int dimension =
        thermometer->in_run ? thermometer->dimension : system_box(system, HOST)->dimension;
    double axes = 0;
    for (int axis = 0; axis < dimension; axis++)
        axes += thermometer->is_thermal[axis];
    bool in_region = thermometer->bias == BIAS_OUTSIDE;
    bool keeps_count = thermometer->in_run && !thermometer_recounts(thermometer);
    return (FreedomRule){.per_atom = axes,
                         .per_constraint = in_region ? 0 : axes / dimension,
                         .extra =
                             thermometer->has_extra ? thermometer->extra * axes / dimension : axes,
                         .atom_count = keeps_count ? thermometer->atoms_at_start : -1};
}

static bool update_bias(Thermometer *thermometer, const FixStep *step) {
    if (thermometer->bias == BIAS_CENTRE) {
        AtomSet set = atoms_of(thermometer, step);
        group_sum(&set, MEASURE_VELOCITY, &thermometer->group_sums);
    }
    if (thermometer->bias != BIAS_OUTSIDE)
        return true;
    bool is_current = thermometer->in_run && !thermometer->region->varies;
    return is_current || find_region(thermometer, step->scope);
}

Bias thermometer_latest_bias(Thermometer *thermometer, const FixStep *step) {
    Bias bias = {
        .kind = thermometer->bias, .slope = thermometer->slope, .flow = step->system->flow};
    memcpy(bias.is_thermal, thermometer->is_thermal, sizeof bias.is_thermal);
    if (bias.kind == BIAS_CENTRE)
        bias.group_sums = array_read(&thermometer->group_sums, step->side);
    if (bias.kind == BIAS_OUTSIDE)
        bias.zone = region_zone(thermometer->region, step->side);
    if (bias.kind == BIAS_FLOW || bias.kind == BIAS_SLOPE || bias.kind == BIAS_OUTSIDE) {
        bias.box = system_box(step->system, step->side);
        bias.position = array_read(&step->system->atoms.position, step->side);
    }
    return bias;
}

bool thermometer_bias(Thermometer *thermometer, const FixStep *step, Bias *bias) {
    TRY(update_bias(thermometer, step));
    *bias = thermometer_latest_bias(thermometer, step);
    return true;
}

static void sum_with_bias(Thermometer *thermometer, const FixStep *step, Array *sums) {
    System *system = step->system;
    Atoms *atoms = &system->atoms;
    Side side = step->side;
    SumThermalMotionArgs arguments = {
        .members = members_of(atoms, thermometer->group, side),
        .bias = thermometer_latest_bias(thermometer, step),
        .velocity = array_read(&atoms->velocity, side),
        .mass = array_read(&atoms->mass, side),
        .constraints = system->constraints ? array_read(system->constraints, side) : NULL,
        .energy_per_mv2 = system->units->energy_per_mv2};
    array_reset(sums, KINETIC_SIZE);
    sum_thermal_motion_launch(side, atoms->count, &arguments, array_overwrite(sums, side));
}

bool thermometer_sum(Thermometer *thermometer, const FixStep *step, Array *sums) {
    TRY(update_bias(thermometer, step));
    if (thermometer->bias == BIAS_NONE)
        kinetic_sum(step->system, thermometer->group, step->side, sums);
    else
        sum_with_bias(thermometer, step, sums);
    comm_sum_array(step->comm, sums);
    return true;
}

bool thermometer_read(Thermometer *thermometer, const FixStep *step, ThermometerReading *reading) {
    TRY(thermometer_sum(thermometer, step, &thermometer->sums));
    array_peek(&thermometer->sums, 0, KINETIC_SIZE, reading->sums);
    FreedomRule rule = thermometer_freedom(thermometer, step->system);
    reading->degrees_of_freedom = freedom_of(&rule, reading->sums);
    reading->temperature = kinetic_temperature(reading->sums, reading->degrees_of_freedom,
                                               step->system->units->boltzmann);
    return true;
}

void thermometer_transform(Thermometer *thermometer, const FixStep *step, GroupMask group,
                           const Triangle *map) {
    Atoms *atoms = &step->system->atoms;
    TransformThermalMotionArgs arguments = {.members = members_of(atoms, group, step->side),
                                            .bias = thermometer_latest_bias(thermometer, step),
                                            .map = map,
                                            .velocity = array_modify(&atoms->velocity, step->side)};
    transform_thermal_motion_launch(step->side, atoms->count, &arguments);
}

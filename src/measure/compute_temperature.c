#include "measure/compute_temperature.h"

#include "base/fields.h"
#include "base/memory.h"

#include <string.h>

typedef struct {
    Compute base;
    Thermometer thermometer;
    TemperatureReading reading;
    int64_t revision; /* of the simulation, when that was taken within a run; else -1 */
} Temperature;

static bool take_reading(Temperature *self, Gauge *gauge) {
    Simulation *simulation = gauge->simulation;
    int64_t now = gauge->running ? (int64_t)simulation->revision : gauge->final_revision;
    if (self->revision >= 0 && self->revision == now)
        return true;
    FixStep step = simulation_fix_step(simulation);
    TRY(system_check_masses(step.system));
    TRY(thermometer_read(&self->thermometer, &step, &self->reading.motion));
    self->reading.volume = box_volume(system_box(step.system, HOST));
    self->revision = gauge->running ? now : -1;
    return true;
}

static bool measure_temperature(Compute *compute, Gauge *gauge, double *value) {
    Temperature *self = (Temperature *)compute;
    TRY(take_reading(self, gauge));
    *value = self->reading.motion.temperature;
    return true;
}

static bool measure_tensor(Compute *compute, Gauge *gauge, double *values) {
    Temperature *self = (Temperature *)compute;
    TRY(take_reading(self, gauge));
    memcpy(values, self->reading.motion.sums, TENSOR_SIZE * sizeof *values);
    return true;
}

static bool measure_energy(Compute *compute, Gauge *gauge, double *value) {
    Temperature *self = (Temperature *)compute;
    TRY(take_reading(self, gauge));
    *value = kinetic_trace(self->reading.motion.sums) / 2;
    return true;
}

static bool prepare(Compute *compute, Gauge *gauge) {
    Temperature *self = (Temperature *)compute;
    FixStep step = simulation_fix_step(gauge->simulation);
    self->revision = -1;
    return thermometer_begin_run(&self->thermometer, &step);
}

static Demand demand(Compute *compute, Gauge *gauge) {
    return thermometer_demand(&((Temperature *)compute)->thermometer, &gauge->simulation->scope);
}

static bool read_extra(Words *words, void *field) {
    Thermometer *thermometer = field;
    thermometer->has_extra = true;
    return words_number(words, "the extra degrees of freedom", &thermometer->extra);
}

static bool modify(Compute *compute, Words *words) {
    static const Field fields[] = {{"extra/dof", FIELD_CUSTOM, .parse = read_extra},
                                   {"extra", FIELD_CUSTOM, .parse = read_extra},
                                   {"dynamic/dof", FIELD_FLAG, AT(Thermometer, is_dynamic)},
                                   {"dynamic", FIELD_FLAG, AT(Thermometer, is_dynamic)}};
    if (words_left(words) == 0)
        return FAIL("missing compute_modify keyword");
    return fields_read_keywords(words, "compute_modify keyword", fields, COUNT_OF(fields),
                                &((Temperature *)compute)->thermometer);
}

static void release(Compute *compute) {
    thermometer_release(&((Temperature *)compute)->thermometer);
}

/* A thermostat begins a step with the bias of the step before. */
static void carry(Compute *compute, Carrier *carrier) {
    Thermometer *thermometer = &((Temperature *)compute)->thermometer;
    CARRY(carrier, thermometer->atoms_at_start);
    carry_array(carrier, &thermometer->group_sums);
}

static const ComputeMethods methods = {.scalar = measure_temperature,
                                       .vector = measure_tensor,
                                       .prepare = prepare,
                                       .demand = demand,
                                       .modify = modify,
                                       .carry = carry,
                                       .release = release};

static bool find(Gauge *gauge, const char *id, Temperature **found) {
    Compute *compute = NULL;
    TRY(compute_find(gauge, id, &compute));
    *found = (Temperature *)compute;
    return compute->methods == &methods ||
           FAIL("compute '%s' has the style %s, which is not a temperature", id, compute->style);
}

bool temperature_find(Gauge *gauge, const char *id, Thermometer **thermometer) {
    Temperature *self = NULL;
    TRY(find(gauge, id, &self));
    *thermometer = &self->thermometer;
    return true;
}

bool temperature_read(Gauge *gauge, const char *id, const TemperatureReading **reading) {
    Temperature *self = NULL;
    TRY(find(gauge, id, &self));
    *reading = &self->reading;
    return take_reading(self, gauge) || FAIL_AT("compute %s", id);
}

void temperatures_end_run(Gauge *gauge) {
    for (Compute *compute = gauge->computes; compute; compute = compute->next)
        if (compute->methods == &methods)
            thermometer_end_run(&((Temperature *)compute)->thermometer);
}

static Thermometer *construct(GroupMask group, BiasKind bias, Compute **compute) {
    Temperature *self = NEW(Temperature);
    *self = (Temperature){
        .base = {.methods = &methods, .vector_size = TENSOR_SIZE, .vector_is_extensive = true},
        .thermometer = thermometer_of(group, bias),
        .revision = -1};
    *compute = &self->base;
    return &self->thermometer;
}

bool compute_temp_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)words, (void)gauge;
    return construct(group, BIAS_NONE, compute);
}

bool compute_temp_com_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)words, (void)gauge;
    return construct(group, BIAS_CENTRE, compute);
}

bool compute_temp_deform_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)words, (void)gauge;
    return construct(group, BIAS_FLOW, compute);
}

bool compute_temp_partial_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    static const char *const names[] = {"xflag", "yflag", "zflag"};
    bool *is_thermal = construct(group, BIAS_AXES, compute)->is_thermal;
    for (int axis = 0; axis < 3; axis++)
        TRY(words_flag(words, names[axis], &is_thermal[axis]));
    return !is_thermal[2] || system_box(&gauge->simulation->system, HOST)->dimension == 3 ||
           FAIL("zflag must be 0 in two dimensions");
}

bool compute_temp_region_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    const char *id = NULL;
    Region *region = NULL;
    TRY(words_text(words, "region ID", &id));
    construct(group, BIAS_OUTSIDE, compute)->region_id = memory_text(id);
    return region_find(*gauge->simulation->scope.regions, id, &region);
}

bool compute_temp_ramp_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    Slope *slope = &construct(group, BIAS_SLOPE, compute)->slope;
    int units = LATTICE_UNITS;
    TRY(slope_read(slope, words, true));
    while (words_accept(words, "units"))
        TRY(words_choice(words, "units", length_unit_names, &units));
    if (units == LATTICE_UNITS)
        slope_scale(slope, gauge->simulation->scope.lattice->spacing);
    return true;
}

bool compute_ke_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)words, (void)gauge;
    static const ComputeMethods energy_methods = {.scalar = measure_energy, .release = release};
    construct(group, BIAS_NONE, compute);
    **compute = (Compute){.methods = &energy_methods, .scalar_is_extensive = true};
    return true;
}

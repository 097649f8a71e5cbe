#include "measure/compute_pressure.h"

#include "base/memory.h"
#include "measure/compute_temperature.h"
#include "measure/parts.h"

#include <string.h>

static bool check_group(GroupMask group) {
    return group == GROUP_ALL || FAIL("its group must be 'all'");
}

typedef struct {
    Compute base;
    Manometer manometer;
} Pressure;

/* As in LAMMPS, the mean is made from the temperature, to which a lone atom adds nothing. */
static bool take_reading(const Manometer *manometer, Gauge *gauge, double *reading) {
    System *system = &gauge->simulation->system;
    const Box *box = system_box(system, HOST);
    const TemperatureReading at_rest = {.volume = box_volume(box)}, *kinetic = &at_rest;
    TRY(!manometer->has_kinetic || temperature_read(gauge, manometer->temperature, &kinetic));
    const ThermometerReading *motion = &kinetic->motion;
    Triangle virial =
        virial_of_parts(array_read(&gauge->simulation->tally, HOST), manometer->parts);
    double factor = system->units->pressure_per_energy / kinetic->volume;
    double trace = motion->degrees_of_freedom * system->units->boltzmann * motion->temperature;
    for (int k = 0; k < TENSOR_SIZE; k++) {
        bool exists = box->dimension == 3 || k == XX || k == YY || k == XY;
        reading[k] = exists ? factor * (motion->sums[k] + virial.at[k]) : 0;
        trace += k < box->dimension ? virial.at[k] : 0;
    }
    reading[MEAN_PRESSURE] = factor * trace / box->dimension;
    return true;
}

static bool measure_mean(Compute *compute, Gauge *gauge, double *value) {
    double reading[PRESSURE_READING_SIZE];
    TRY(pressure_read(gauge, compute->id, reading));
    *value = reading[MEAN_PRESSURE];
    return true;
}

static bool measure_tensor(Compute *compute, Gauge *gauge, double *values) {
    double reading[PRESSURE_READING_SIZE];
    TRY(pressure_read(gauge, compute->id, reading));
    memcpy(values, reading, TENSOR_SIZE * sizeof *values);
    return true;
}

static void release(Compute *compute) {
    free(((Pressure *)compute)->manometer.temperature);
}

static const ComputeMethods pressure_methods = {
    .scalar = measure_mean, .vector = measure_tensor, .release = release};

bool pressure_find(Gauge *gauge, const char *id, Manometer **manometer) {
    Compute *compute = NULL;
    TRY(compute_find(gauge, id, &compute));
    if (compute->methods != &pressure_methods)
        return FAIL("compute '%s' has the style %s, which is not a pressure", id, compute->style);
    *manometer = &((Pressure *)compute)->manometer;
    return true;
}

bool pressure_read(Gauge *gauge, const char *id, double reading[PRESSURE_READING_SIZE]) {
    Manometer *manometer = NULL;
    TRY(pressure_find(gauge, id, &manometer));
    return take_reading(manometer, gauge, reading) || FAIL_AT("compute %s", id);
}

bool compute_pressure_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    const char *temperature = NULL;
    Thermometer *thermometer = NULL;
    unsigned parts = 0;
    TRY(words_accept(words, "NULL") || (words_text(words, "temperature compute", &temperature) &&
                                        temperature_find(gauge, temperature, &thermometer)));
    TRY(check_group(group) && parts_read_for_stress(words, gauge->simulation, &parts));
    if (parts & KINETIC_PART && !temperature)
        return FAIL("the kinetic part needs a temperature compute in place of NULL; or name the "
                    "other parts, as in 'NULL virial'");
    Pressure *self = NEW(Pressure);
    *self = (Pressure){.base = {.methods = &pressure_methods,
                                .vector_size = TENSOR_SIZE,
                                .needs = {.level = TALLY_VIRIAL}},
                       .manometer = {.temperature = temperature ? memory_text(temperature) : NULL,
                                     .has_kinetic = parts & KINETIC_PART,
                                     .parts = parts & ALL_FORCE_PARTS}};
    *compute = &self->base;
    return true;
}

typedef struct {
    Compute base;
    unsigned parts;
} PotentialEnergy;

double potential_energy(Simulation *simulation, unsigned parts) {
    double energies[FORCE_PART_COUNT] = {
        [PART_FIX] = parts >> PART_FIX & 1 ? simulation_fix_energy(simulation) : 0};
    const double *tally = array_read(&simulation->tally, HOST);
    energies[PART_PAIR] = tally[ENERGY_VDW] + tally[ENERGY_COULOMB] + tally[ENERGY_TAIL];
    energies[PART_KSPACE] = tally[ENERGY_KSPACE];
    for (int kind = 0; kind < TERM_KINDS; kind++)
        energies[PART_BOND + kind] = tally[ENERGY_BOND + kind];
    double energy = 0;
    for (int part = 0; part < FORCE_PART_COUNT; part++)
        energy += parts >> part & 1 ? energies[part] : 0;
    return energy;
}

static bool measure_energy(Compute *compute, Gauge *gauge, double *value) {
    *value = potential_energy(gauge->simulation, ((PotentialEnergy *)compute)->parts);
    return true;
}

bool compute_pe_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    static const ComputeMethods methods = {.scalar = measure_energy};
    PotentialEnergy *self = NEW(PotentialEnergy);
    self->base = (Compute){
        .methods = &methods, .scalar_is_extensive = true, .needs = {.level = TALLY_ENERGY}};
    *compute = &self->base;
    return check_group(group) && parts_read_for_energy(words, gauge->simulation, &self->parts);
}

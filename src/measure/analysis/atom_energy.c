/* `compute pe/atom`, `ke/atom` and `stress/atom`. */
#include "base/memory.h"
#include "md/thermometer.h"
#include "measure/analysis/atom_energy_kernels.h"
#include "measure/analysis/styles.h"
#include "measure/parts.h"

typedef struct {
    Compute base;
    unsigned parts;
    char *temperature_id; /* whose bias the stress goes without; or NULL */
} AtomEnergy;

static AtomEnergyArgs arguments_of(AtomEnergy *self, Gauge *gauge) {
    AtomSet set = analysis_atoms(gauge, self->base.group);
    const Units *units = set.system->units;
    Array *velocity = &set.system->atoms.velocity;
    return (AtomEnergyArgs){.atoms = atom_set_view(&set),
                            .velocity =
                                self->parts & KINETIC_PART ? array_read(velocity, set.side) : NULL,
                            .energy_per_mv2 = units->energy_per_mv2,
                            .pressure_per_energy = units->pressure_per_energy,
                            .values = array_overwrite(&self->base.atom_values, set.side)};
}

/* `tallied` is the shares' energies or their virials. */
static bool pick_parts(const AtomEnergy *self, Gauge *gauge, Array *tallied, AtomEnergyArgs *a) {
    Simulation *simulation = gauge->simulation;
    const AtomShares *shares = &simulation->shares;
    if (!gauge->running && (self->parts & ALL_FORCE_PARTS))
        TRY(comm_agree(simulation->comm,
                       shares->atom_count == simulation->system.atoms.count ||
                           FAIL("the atoms have changed since '%s' was computed; put 'run 0' "
                                "before this",
                                self->base.id)));
    for (ForcePart part = 0; part < FORCE_PART_COUNT; part++)
        if (shares->is_open[part] && (self->parts >> part & 1))
            a->parts[a->part_count++] = array_read(&tallied[part], simulation->placement.atoms);
    return true;
}

static bool measure_potential(Compute *compute, Gauge *gauge) {
    Simulation *simulation = gauge->simulation;
    AtomEnergyArgs a = arguments_of((AtomEnergy *)compute, gauge);
    TRY(pick_parts((AtomEnergy *)compute, gauge, simulation->shares.energy, &a));
    measure_atom_energy_launch(simulation->placement.atoms, simulation->system.atoms.count, &a);
    return true;
}

static bool measure_kinetic(Compute *compute, Gauge *gauge) {
    Simulation *simulation = gauge->simulation;
    AtomEnergyArgs a = arguments_of((AtomEnergy *)compute, gauge);
    measure_atom_kinetic_launch(simulation->placement.atoms, simulation->system.atoms.count, &a);
    return true;
}

/* Gives NULL if the compute names none. */
static bool find_thermometer(const Compute *compute, Gauge *gauge, Thermometer **thermometer) {
    const char *id = ((const AtomEnergy *)compute)->temperature_id;
    *thermometer = NULL;
    return !id || scope_thermometer(&gauge->simulation->scope, id, thermometer);
}

static bool check_thermometer(Compute *compute, Gauge *gauge) {
    Thermometer *thermometer = NULL;
    return find_thermometer(compute, gauge, &thermometer);
}

static Demand demand_of_bias(Compute *compute, Gauge *gauge) {
    Thermometer *thermometer = NULL;
    if (!find_thermometer(compute, gauge, &thermometer) || !thermometer)
        return (Demand){0};
    return thermometer_demand(thermometer, &gauge->simulation->scope);
}

static bool measure_stress(Compute *compute, Gauge *gauge) {
    Simulation *simulation = gauge->simulation;
    FixStep step = simulation_fix_step(simulation);
    Thermometer *thermometer = NULL;
    Bias bias = {0};
    TRY(find_thermometer(compute, gauge, &thermometer));
    TRY(!thermometer || thermometer_bias(thermometer, &step, &bias));
    AtomEnergyArgs a = arguments_of((AtomEnergy *)compute, gauge);
    a.bias = bias;
    TRY(pick_parts((AtomEnergy *)compute, gauge, simulation->shares.virial, &a));
    measure_atom_stress_launch(simulation->placement.atoms, simulation->system.atoms.count, &a);
    return true;
}

static void release(Compute *compute) {
    free(((AtomEnergy *)compute)->temperature_id);
}

static AtomEnergy *make(const ComputeMethods *methods, Compute **compute) {
    AtomEnergy *self = NEW(AtomEnergy);
    self->base.methods = methods;
    *compute = &self->base;
    return self;
}

static bool read_parts(AtomEnergy *self, Words *words, Gauge *gauge,
                       bool (*read)(Words *, Simulation *, unsigned *)) {
    TRY(read(words, gauge->simulation, &self->parts));
    if (self->parts & ALL_FORCE_PARTS)
        self->base.needs = (Demand){.level = TALLY_ENERGY, .per_atom = true};
    return true;
}

bool compute_atom_energy_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)group;
    static const ComputeMethods methods = {.per_atom = measure_potential};
    return read_parts(make(&methods, compute), words, gauge, parts_read_for_energy);
}

bool compute_atom_kinetic_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)words, (void)group, (void)gauge;
    static const ComputeMethods methods = {.per_atom = measure_kinetic};
    make(&methods, compute)->parts = KINETIC_PART;
    return true;
}

bool compute_atom_stress_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)group;
    static const ComputeMethods methods = {.per_atom = measure_stress,
                                           .prepare = check_thermometer,
                                           .demand = demand_of_bias,
                                           .release = release};
    AtomEnergy *self = make(&methods, compute);
    self->base.atom_columns = TENSOR_SIZE;
    if (!words_accept(words, "NULL")) {
        TRY(words_copy(words, "the ID of a temperature compute, or NULL", &self->temperature_id));
        TRY(check_thermometer(&self->base, gauge));
    }
    return read_parts(self, words, gauge, parts_read_for_stress);
}

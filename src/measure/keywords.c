#include "measure/keywords.h"

#include "base/memory.h"
#include "measure/compute_pressure.h"
#include "measure/compute_temperature.h"

#include <string.h>

enum {
    EXTENSIVE = 1 << 0,
    NEEDS_RUN = 1 << 1,
    NEEDS_BOX = 1 << 2,
    NEEDS_MASSES = 1 << 3,
    NEEDS_VIRIAL = 1 << 4,
    NEEDS_ENERGY = 1 << 5,
    NEEDS_TEMPERATURE = 1 << 6,
    THERMAL = NEEDS_BOX | NEEDS_TEMPERATURE,
    PRESSURE = NEEDS_BOX | NEEDS_VIRIAL,
    POTENTIAL = EXTENSIVE | NEEDS_ENERGY,
    TOTAL = POTENTIAL | THERMAL,
};

/* Sets of the tally's slots. */
enum {
    TAIL = 1 << ENERGY_TAIL,
    VDW = 1 << ENERGY_VDW | TAIL,
    COULOMB = 1 << ENERGY_COULOMB,
    KSPACE = 1 << ENERGY_KSPACE,
    PAIR = VDW | COULOMB | KSPACE,
    BOND = 1 << ENERGY_BOND,
    ANGLE = 1 << ENERGY_ANGLE,
    DIHEDRAL = 1 << ENERGY_DIHEDRAL,
    IMPROPER = 1 << ENERGY_IMPROPER,
    MOLECULAR = BOND | ANGLE | DIHEDRAL | IMPROPER,
};

static double ratio_or_zero(double numerator, double denominator) {
    return denominator > 0 ? numerator / denominator : 0;
}

static const Units *units_of(const Gauge *gauge) {
    return gauge->simulation->system.units;
}

static const Box *box_of(Gauge *gauge) {
    return system_box(&gauge->simulation->system, HOST);
}

static const double *tally_of(Gauge *gauge) {
    return array_read(&gauge->simulation->tally, HOST);
}

/* For what cannot exist in duomd: partitions. */
static double zero(Gauge *gauge, int unused) {
    (void)gauge, (void)unused;
    return 0;
}

/* By rank 0's clock, so that all ranks take the same branch of a script. */
static double seconds_to_deadline(Gauge *gauge, int unused) {
    (void)unused;
    double seconds = fmax(*gauge->simulation->scope.deadline - wall_seconds(), 0);
    comm_broadcast(gauge->simulation->comm, &seconds, sizeof seconds);
    return seconds;
}

enum { STEP, ELAPSED, ELAPSED_IN_RAMP, TIMESTEP, TIME, ATOMS, BUILDS, DANGEROUS_BUILDS };

static double counter(Gauge *gauge, int which) {
    const Simulation *simulation = gauge->simulation;
    const Clock *clock = &simulation->clock;
    const double values[] = {[STEP] = (double)clock->step,
                             [ELAPSED] = (double)(clock->step - clock->first_step),
                             [ELAPSED_IN_RAMP] = (double)(clock->step - clock->ramp_start),
                             [TIMESTEP] = clock->timestep,
                             [TIME] = simulation_time(simulation),
                             [ATOMS] = (double)simulation->system.atoms.total,
                             [BUILDS] = (double)simulation->statistics.builds,
                             [DANGEROUS_BUILDS] = (double)simulation->statistics.dangerous_builds};
    return values[which];
}

static double term_total(Gauge *gauge, int kind) {
    return (double)gauge->simulation->system.topology.total[kind];
}

enum { SECONDS, TIME_RATE, STEP_RATE, CPU_PERCENT, SECONDS_LEFT };

static double pace(Gauge *gauge, int which) {
    const Clock *clock = &gauge->simulation->clock;
    Progress whole = gauge_progress(gauge), recent = gauge_recent_progress(gauge);
    double step_rate = ratio_or_zero(recent.steps, recent.wall_seconds);
    double steps_left = (double)(clock->last_step - clock->step);
    const double values[] = {
        [SECONDS] = whole.wall_seconds,
        [TIME_RATE] = step_rate * clock->timestep,
        [STEP_RATE] = step_rate,
        [CPU_PERCENT] = 100 * ratio_or_zero(recent.cpu_seconds, recent.wall_seconds),
        [SECONDS_LEFT] = steps_left * ratio_or_zero(whole.wall_seconds, whole.steps)};
    return values[which];
}

enum { TEMPERATURE, KINETIC_ENERGY };

/* The kinetic energy is inferred from the temperature, so a lone atom has none. */
static double thermal(Gauge *gauge, int which) {
    const ThermometerReading *motion = &gauge->thermal;
    return which == TEMPERATURE ? motion->temperature
                                : 0.5 * motion->degrees_of_freedom * units_of(gauge)->boltzmann *
                                      motion->temperature;
}

static double pressure(Gauge *gauge, int component) {
    return gauge->pressures[component];
}

static double potential(Gauge *gauge, int slots) {
    const double *tally = tally_of(gauge);
    double energy = 0;
    for (int slot = 0; slot < PAIR_TERMS; slot++)
        if (slots & 1 << slot)
            energy += tally[slot];
    return energy;
}

static double whole_potential(Gauge *gauge, int unused) {
    (void)unused;
    return potential_energy(gauge->simulation, ALL_FORCE_PARTS);
}

static double reservoirs(Gauge *gauge, int unused) {
    (void)unused;
    FixStep step = simulation_fix_step(gauge->simulation);
    double energy = 0;
    for (Fix *fix = gauge->simulation->fixes; fix; fix = fix->next)
        if (fix->methods->reservoir_energy)
            energy += fix->methods->reservoir_energy(fix, &step);
    return energy;
}

enum { PLAIN, PLUS_PV, PLUS_RESERVOIRS };

static double total_energy(Gauge *gauge, int which) {
    double energy = whole_potential(gauge, 0) + thermal(gauge, KINETIC_ENERGY);
    if (which == PLUS_PV)
        energy += pressure(gauge, MEAN_PRESSURE) * box_volume(box_of(gauge)) /
                  units_of(gauge)->pressure_per_energy;
    return which == PLUS_RESERVOIRS ? energy + reservoirs(gauge, 0) : energy;
}

enum { VOLUME, DENSITY };

static double bulk(Gauge *gauge, int which) {
    double volume = box_volume(box_of(gauge));
    return which == VOLUME ? volume
                           : units_of(gauge)->density_per_mass * gauge_mass(gauge) / volume;
}

static double low_face(Gauge *gauge, int axis) {
    return box_of(gauge)->lo.at[axis];
}

static double high_face(Gauge *gauge, int axis) {
    return box_of(gauge)->hi.at[axis];
}

/* Edge a, b or c of the box. */
static vec3 edge(Gauge *gauge, int index) {
    vec3 unit = vec3_of(index == 0, index == 1, index == 2);
    return box_span(box_of(gauge), unit);
}

enum { AX, AY, AZ, BX, BY, BZ, CX, CY, CZ };

static double edge_component(Gauge *gauge, int which) {
    return edge(gauge, which / 3).at[which % 3];
}

static double edge_length(Gauge *gauge, int index) {
    return vec3_norm(edge(gauge, index));
}

/* In degrees, between the two edges other than `index`. */
static double edge_angle(Gauge *gauge, int index) {
    vec3 u = edge(gauge, (index + 1) % 3), v = edge(gauge, (index + 2) % 3);
    return acos(vec3_dot(u, v) / (vec3_norm(u) * vec3_norm(v))) * 180 / M_PI;
}

static double lattice_spacing(Gauge *gauge, int axis) {
    return gauge->simulation->scope.lattice->spacing.at[axis];
}

enum { LARGEST_COMPONENT, NORM };

static double force_size(Gauge *gauge, int which) {
    ForceSize size = gauge_force_size(gauge);
    return which == NORM ? size.norm : size.largest_component;
}

static const Keyword keywords[] = {
    {"step", "Step", VALUE_INTEGER, 0, counter, STEP},
    {"elapsed", "Elapsed", VALUE_INTEGER, NEEDS_RUN, counter, ELAPSED},
    {"elaplong", "Elaplong", VALUE_INTEGER, NEEDS_RUN, counter, ELAPSED_IN_RAMP},
    {"dt", "Dt", VALUE_REAL, 0, counter, TIMESTEP},
    {"time", "Time", VALUE_REAL, 0, counter, TIME},
    {"atoms", "Atoms", VALUE_INTEGER, 0, counter, ATOMS},
    {"nbuild", "Nbuild", VALUE_INTEGER, 0, counter, BUILDS},
    {"ndanger", "Ndanger", VALUE_INTEGER, 0, counter, DANGEROUS_BUILDS},

    {"cpu", "CPU", VALUE_REAL, NEEDS_RUN, pace, SECONDS},
    {"tpcpu", "T/CPU", VALUE_REAL, NEEDS_RUN, pace, TIME_RATE},
    {"spcpu", "S/CPU", VALUE_REAL, NEEDS_RUN, pace, STEP_RATE},
    {"cpuuse", "%CPU", VALUE_REAL, NEEDS_RUN, pace, CPU_PERCENT},
    {"cpuremain", "CPULeft", VALUE_REAL, NEEDS_RUN, pace, SECONDS_LEFT},
    {"part", "Part", VALUE_INTEGER, 0, zero, 0},
    {"timeremain", "TimeoutLeft", VALUE_REAL, 0, seconds_to_deadline, 0},

    {"temp", "Temp", VALUE_REAL, THERMAL, thermal, TEMPERATURE},
    {"ke", "KinEng", VALUE_REAL, THERMAL | EXTENSIVE, thermal, KINETIC_ENERGY},
    {"press", "Press", VALUE_REAL, PRESSURE, pressure, MEAN_PRESSURE},
    {"pxx", "Pxx", VALUE_REAL, PRESSURE, pressure, XX},
    {"pyy", "Pyy", VALUE_REAL, PRESSURE, pressure, YY},
    {"pzz", "Pzz", VALUE_REAL, PRESSURE, pressure, ZZ},
    {"pxy", "Pxy", VALUE_REAL, PRESSURE, pressure, XY},
    {"pxz", "Pxz", VALUE_REAL, PRESSURE, pressure, XZ},
    {"pyz", "Pyz", VALUE_REAL, PRESSURE, pressure, YZ},

    {"pe", "PotEng", VALUE_REAL, POTENTIAL, whole_potential, 0},
    {"epair", "E_pair", VALUE_REAL, POTENTIAL, potential, PAIR},
    {"evdwl", "E_vdwl", VALUE_REAL, POTENTIAL, potential, VDW},
    {"ecoul", "E_coul", VALUE_REAL, POTENTIAL, potential, COULOMB},
    {"elong", "E_long", VALUE_REAL, POTENTIAL, potential, KSPACE},
    {"etail", "E_tail", VALUE_REAL, POTENTIAL, potential, TAIL},
    {"emol", "E_mol", VALUE_REAL, POTENTIAL, potential, MOLECULAR},
    {"ebond", "E_bond", VALUE_REAL, POTENTIAL, potential, BOND},
    {"eangle", "E_angle", VALUE_REAL, POTENTIAL, potential, ANGLE},
    {"edihed", "E_dihed", VALUE_REAL, POTENTIAL, potential, DIHEDRAL},
    {"eimp", "E_impro", VALUE_REAL, POTENTIAL, potential, IMPROPER},
    {"etotal", "TotEng", VALUE_REAL, TOTAL, total_energy, PLAIN},
    {"enthalpy", "Enthalpy", VALUE_REAL, TOTAL | PRESSURE, total_energy, PLUS_PV},
    {"econserve", "Econserve", VALUE_REAL, TOTAL, total_energy, PLUS_RESERVOIRS},
    {"ecouple", "Ecouple", VALUE_REAL, EXTENSIVE, reservoirs, 0},
    {"fmax", "Fmax", VALUE_REAL, NEEDS_BOX, force_size, LARGEST_COMPONENT},
    {"fnorm", "Fnorm", VALUE_REAL, NEEDS_BOX, force_size, NORM},

    {"bonds", "Bonds", VALUE_INTEGER, 0, term_total, BONDS},
    {"angles", "Angles", VALUE_INTEGER, 0, term_total, ANGLES},
    {"dihedrals", "Diheds", VALUE_INTEGER, 0, term_total, DIHEDRALS},
    {"impropers", "Impros", VALUE_INTEGER, 0, term_total, IMPROPERS},

    {"vol", "Volume", VALUE_REAL, NEEDS_BOX, bulk, VOLUME},
    {"density", "Density", VALUE_REAL, NEEDS_BOX | NEEDS_MASSES, bulk, DENSITY},
    {"xlo", "Xlo", VALUE_REAL, NEEDS_BOX, low_face, 0},
    {"ylo", "Ylo", VALUE_REAL, NEEDS_BOX, low_face, 1},
    {"zlo", "Zlo", VALUE_REAL, NEEDS_BOX, low_face, 2},
    {"xhi", "Xhi", VALUE_REAL, NEEDS_BOX, high_face, 0},
    {"yhi", "Yhi", VALUE_REAL, NEEDS_BOX, high_face, 1},
    {"zhi", "Zhi", VALUE_REAL, NEEDS_BOX, high_face, 2},
    {"lx", "Lx", VALUE_REAL, NEEDS_BOX, edge_component, AX},
    {"ly", "Ly", VALUE_REAL, NEEDS_BOX, edge_component, BY},
    {"lz", "Lz", VALUE_REAL, NEEDS_BOX, edge_component, CZ},
    {"xy", "Xy", VALUE_REAL, NEEDS_BOX, edge_component, BX},
    {"xz", "Xz", VALUE_REAL, NEEDS_BOX, edge_component, CX},
    {"yz", "Yz", VALUE_REAL, NEEDS_BOX, edge_component, CY},
    {"avecx", "Avecx", VALUE_REAL, NEEDS_BOX, edge_component, AX},
    {"avecy", "Avecy", VALUE_REAL, NEEDS_BOX, edge_component, AY},
    {"avecz", "Avecz", VALUE_REAL, NEEDS_BOX, edge_component, AZ},
    {"bvecx", "Bvecx", VALUE_REAL, NEEDS_BOX, edge_component, BX},
    {"bvecy", "Bvecy", VALUE_REAL, NEEDS_BOX, edge_component, BY},
    {"bvecz", "Bvecz", VALUE_REAL, NEEDS_BOX, edge_component, BZ},
    {"cvecx", "Cvecx", VALUE_REAL, NEEDS_BOX, edge_component, CX},
    {"cvecy", "Cvecy", VALUE_REAL, NEEDS_BOX, edge_component, CY},
    {"cvecz", "Cvecz", VALUE_REAL, NEEDS_BOX, edge_component, CZ},
    {"cella", "Cella", VALUE_REAL, NEEDS_BOX, edge_length, 0},
    {"cellb", "Cellb", VALUE_REAL, NEEDS_BOX, edge_length, 1},
    {"cellc", "Cellc", VALUE_REAL, NEEDS_BOX, edge_length, 2},
    {"cellalpha", "CellAlpha", VALUE_REAL, NEEDS_BOX, edge_angle, 0},
    {"cellbeta", "CellBeta", VALUE_REAL, NEEDS_BOX, edge_angle, 1},
    {"cellgamma", "CellGamma", VALUE_REAL, NEEDS_BOX, edge_angle, 2},
    {"xlat", "Xlat", VALUE_REAL, 0, lattice_spacing, 0},
    {"ylat", "Ylat", VALUE_REAL, 0, lattice_spacing, 1},
    {"zlat", "Zlat", VALUE_REAL, 0, lattice_spacing, 2},
};

const Keyword *keyword_find(const char *name) {
    for (int k = 0; k < COUNT_OF(keywords); k++)
        if (strcmp(name, keywords[k].name) == 0)
            return &keywords[k];
    return NULL;
}

bool keyword_read(Words *words, const Keyword **keyword) {
    int index = 0;
    TRY(WORDS_ROW(words, "thermo keyword", keywords, &index));
    *keyword = &keywords[index];
    return true;
}

Demand keyword_demand(const Keyword *keyword) {
    if (keyword->traits & NEEDS_ENERGY)
        return (Demand){.level = TALLY_ENERGY};
    return (Demand){.level = keyword->traits & NEEDS_VIRIAL ? TALLY_VIRIAL : TALLY_FORCES};
}

/* Which of the energy, the temperature and the pressure tensor it is made from, as traits. */
static int sources_of(const Keyword *keyword) {
    bool is_of_tensor = keyword->measure == pressure && keyword->which != MEAN_PRESSURE;
    return keyword->traits & (NEEDS_ENERGY | NEEDS_TEMPERATURE | (is_of_tensor ? NEEDS_VIRIAL : 0));
}

bool keywords_are_akin(const Keyword *one, const Keyword *other) {
    return (sources_of(one) & sources_of(other)) != 0;
}

static bool check_current(const Keyword *keyword, Gauge *gauge) {
    Simulation *simulation = gauge->simulation;
    int traits = keyword->traits;
    if (traits & NEEDS_RUN && !gauge->running)
        return FAIL("'%s' has a value only during a run", keyword->name);
    if (traits & NEEDS_BOX && !simulation->system.has_box)
        return FAIL("'%s' has no value before create_box or read_data", keyword->name);
    TRY(gauge_check_demand(gauge, keyword_demand(keyword), keyword->name));
    return !(traits & NEEDS_MASSES) || system_check_masses(&simulation->system);
}

/* Reads the computes that the keyword is made from. */
static bool take_readings(const Keyword *keyword, Gauge *gauge) {
    if (keyword->traits & NEEDS_TEMPERATURE) {
        const TemperatureReading *reading = NULL;
        TRY(temperature_read(gauge, gauge->temperature, &reading));
        gauge->thermal = reading->motion;
    }
    return !(keyword->traits & NEEDS_VIRIAL) ||
           pressure_read(gauge, gauge->pressure, gauge->pressures);
}

bool keyword_value(const Keyword *keyword, Gauge *gauge, double *value) {
    TRY(check_current(keyword, gauge));
    TRY(take_readings(keyword, gauge));
    *value = keyword->measure(gauge, keyword->which);
    if (keyword->traits & EXTENSIVE)
        *value = gauge_normalize(gauge, *value);
    return true;
}

/* fix langevin: friction and a random force (Schneider and Stoll, Phys. Rev. B 17, 1302, 1978),
 * with uniform noise (Duenweg and Paul, Int. J. Mod. Phys. C 2, 817, 1991). */
#include "base/fields.h"
#include "base/memory.h"
#include "md/fix_langevin_kernels.h"
#include "md/fix_styles.h"
#include "md/instruments.h"
#include "md/target.h"

/* A uniform distribution's width, squared, over its variance. */
static const double UNIFORM_WIDTH_SQUARED = 12;

typedef struct {
    int type_count;
    double *ratio; /* by type: multiplies the damping time */
} DampingScales;

typedef struct {
    Fix fix;
    Target target;
    Instruments instruments;
    int seed;
    DampingScales scales;
    bool zeroes, tallies, planar;
    Array coupling, total_noise, work, atom_temperatures;
} Langevin;

static BathArgs bath_arguments(Langevin *bath, const FixStep *step, double temperature) {
    Atoms *atoms = &step->system->atoms;
    return (BathArgs){.members = members_of(atoms, bath->fix.group, step->side),
                      .coupling = array_read(&bath->coupling, step->side),
                      .id = array_read(&atoms->id, step->side),
                      .velocity = array_read(&atoms->velocity, step->side),
                      .force = array_modify(&atoms->force, step->side),
                      .sqrt_temperature = sqrt(temperature),
                      .step = step->clock->step,
                      .seed = (uint32_t)bath->seed,
                      .planar = bath->planar};
}

static bool act_with_options(Langevin *bath, const FixStep *step, double temperature,
                             double interval) {
    const VariableSource *variables = &step->scope->variables;
    Thermometer *thermometer = bath->instruments.thermometer;
    int count = step->system->atoms.count;
    FullBathArgs arguments = {.velocity_lag = interval / 2};
    if (bath->target.per_atom) {
        TRY(variables->per_atom(variables->context, bath->target.variable, bath->fix.group,
                                &bath->atom_temperatures));
        arguments.temperature = array_read(&bath->atom_temperatures, step->side);
    }
    TRY(!thermometer || thermometer_bias(thermometer, step, &arguments.bias));
    arguments.bath = bath_arguments(bath, step, temperature);
    if (bath->zeroes) {
        sum_bath_noise_launch(step->side, count, &arguments,
                              array_overwrite(&bath->total_noise, step->side));
        comm_sum_array(step->comm, &bath->total_noise);
        arguments.total_noise = array_read(&bath->total_noise, step->side);
    }
    BathWork *tally = array_modify(&bath->work, step->side);
    add_full_bath_force_launch(step->side, count, &arguments, tally->latest);
    if (bath->tallies || bath->target.per_atom)
        add_bath_work_launch(step->side, 1, &(AddBathWorkArgs){tally, interval});
    return true;
}

/* `interval` is the time since the bath last acted. */
static bool act(Langevin *bath, const FixStep *step, double interval) {
    const Thermometer *thermometer = bath->instruments.thermometer;
    double temperature = 0;
    TRY(bath->target.per_atom || target_now(&bath->target, step, &temperature));
    if (bath->zeroes || bath->tallies || bath->target.per_atom ||
        (thermometer && thermometer->bias != BIAS_NONE))
        return act_with_options(bath, step, temperature, interval);
    BathArgs arguments = bath_arguments(bath, step, temperature);
    add_bath_force_launch(step->side, step->system->atoms.count, &arguments);
    return true;
}

/* Fluctuation and dissipation balance when the random force has the variance 2 friction kT / dt. */
static void tabulate_couplings(Langevin *bath, const FixStep *step) {
    const Units *units = step->system->units;
    const double *masses = array_read(&step->system->atoms.mass, HOST);
    BathCoupling *coupling = array_zero(&bath->coupling, HOST);
    for (int type = 1; type <= bath->scales.type_count; type++) {
        double mass = units->energy_per_mv2 * masses[type];
        double friction = mass / (bath->target.ramp.damping * bath->scales.ratio[type]);
        double variance = 2 * friction * units->boltzmann / step->clock->timestep;
        coupling[type] = (BathCoupling){.friction = friction,
                                        .noise_width = sqrt(UNIFORM_WIDTH_SQUARED * variance),
                                        .inverse_mass = 1 / mass};
    }
}

static bool survey(Fix *fix, const FixStep *step) {
    return instruments_survey(&((Langevin *)fix)->instruments, fix, step);
}

static bool setup(Fix *fix, const FixStep *step) {
    Langevin *bath = (Langevin *)fix;
    tabulate_couplings(bath, step);
    if (!step->goes_on)
        array_zero(&bath->work, HOST);
    return (target_survey(&bath->target, step->scope, true) &&
            (step->goes_on || act(bath, step, 0))) ||
           FAIL_AT("fix %s", fix->id);
}

static Demand demand(Fix *fix, const FixStep *step) {
    const Langevin *bath = (Langevin *)fix;
    return demand_join(target_demand(&bath->target, step->scope),
                       instruments_demand(&bath->instruments));
}

static bool after_forces(Fix *fix, const FixStep *step) {
    return act((Langevin *)fix, step, step->clock->timestep);
}

static BathWork total_work(Langevin *bath, const FixStep *step) {
    const BathWork *tally = array_read(&bath->work, HOST);
    double sums[] = {tally->work, tally->faults};
    comm_sum(step->comm, sums, COUNT_OF(sums));
    return (BathWork){.work = sums[0], .faults = sums[1]};
}

static bool check(Fix *fix, const FixStep *step) {
    Langevin *bath = (Langevin *)fix;
    return !bath->target.per_atom || total_work(bath, step).faults == 0 ||
           FAIL("fix langevin '%s': variable '%s' gives an atom a negative temperature", fix->id,
                bath->target.variable);
}

static double reservoir_energy(Fix *fix, const FixStep *step) {
    Langevin *bath = (Langevin *)fix;
    return bath->tallies ? 0 - total_work(bath, step).work : 0;
}

static bool modify(Fix *fix, Words *words, const FixStep *step) {
    return instruments_modify(&((Langevin *)fix)->instruments, fix, words, step);
}

static void carry(Fix *fix, const FixStep *step, Carrier *carrier) {
    BathWork *tally = array_modify(&((Langevin *)fix)->work, HOST);
    double sums[] = {tally->work, tally->previous_power};
    comm_sum(step->comm, sums, COUNT_OF(sums));
    CARRY(carrier, sums);
    bool is_first = step->comm->rank == 0;
    *tally = (BathWork){.work = is_first ? sums[0] : 0, .previous_power = is_first ? sums[1] : 0};
}

static void destroy(Fix *fix) {
    Langevin *bath = (Langevin *)fix;
    array_release(&bath->coupling);
    array_release(&bath->total_noise);
    array_release(&bath->work);
    array_release(&bath->atom_temperatures);
    target_release(&bath->target);
    instruments_release(&bath->instruments);
    free(bath->scales.ratio);
    free(bath);
}

static const FixMethods methods = {.survey = survey,
                                   .setup = setup,
                                   .demand = demand,
                                   .stage = {[FIX_AFTER_FORCES] = after_forces},
                                   .check = check,
                                   .reservoir_energy = reservoir_energy,
                                   .scalar = reservoir_energy,
                                   .modify = modify,
                                   .carry = carry,
                                   .destroy = destroy};

static bool read_scale(Words *words, void *field) {
    DampingScales *scales = field;
    int type = 0;
    TRY(words_int(words, "the atom type to scale", 1, scales->type_count, &type));
    return words_positive(words, "the scale ratio", &scales->ratio[type]);
}

static const Field values[] = {
    {"Tstart", FIELD_CUSTOM, AT(Langevin, target), .parse = target_read},
    {"damp", FIELD_POSITIVE, AT(Langevin, target.ramp.damping)},
    {"seed", FIELD_NATURAL, AT(Langevin, seed)},
};

static const Field keywords[] = {
    {"scale", FIELD_CUSTOM, AT(Langevin, scales), .parse = read_scale},
    {"tally", FIELD_FLAG, AT(Langevin, tallies)},
    {"zero", FIELD_FLAG, AT(Langevin, zeroes)},
    {"angmom", FIELD_CUSTOM, .parse = field_only_no},
    {"gjf", FIELD_CUSTOM, .parse = field_only_no},
    {"omega", FIELD_CUSTOM, .parse = field_only_no},
};

static Langevin *langevin_new(System *system) {
    int type_count = system->atoms.type_count;
    Langevin *bath = NEW(Langevin);
    *bath =
        (Langevin){.fix = {.methods = &methods, .scalar_is_extensive = true},
                   .scales = {type_count, memory_zeroed((size_t)type_count + 1, sizeof(double))},
                   .planar = system_box(system, HOST)->dimension == 2,
                   .coupling = ARRAY_OF(BathCoupling, "bath coupling"),
                   .total_noise = ARRAY_OF(double, "bath noise"),
                   .work = ARRAY_OF(BathWork, "bath work"),
                   .atom_temperatures = ARRAY_OF(double, "bath temperatures")};
    for (int type = 1; type <= type_count; type++)
        bath->scales.ratio[type] = 1;
    array_reset(&bath->coupling, (size_t)type_count + 1);
    array_reset(&bath->total_noise, NOISE_SIZE);
    array_reset(&bath->work, 1);
    array_zero(&bath->work, HOST);
    return bath;
}

bool fix_langevin_new(Words *words, const FixStep *step, Fix **fix) {
    Langevin *bath = langevin_new(step->system);
    *fix = &bath->fix;
    TRY(fields_read_values(words, values, COUNT_OF(values), bath));
    return fields_read_keywords(words, "keyword", keywords, COUNT_OF(keywords), bath);
}

/* fix langevin: friction and a random force (Schneider and Stoll, Phys. Rev. B 17, 1302, 1978),
 * with uniform noise (Duenweg and Paul, Int. J. Mod. Phys. C 2, 817, 1991). */
#include "base/fields.h"
#include "base/memory.h"
#include "md/fix_langevin_kernels.h"
#include "md/fix_styles.h"
#include "md/ramp.h"

#include <string.h>

/* A uniform distribution's width, squared, over its variance. */
static const double UNIFORM_WIDTH_SQUARED = 12;

typedef struct {
    int type_count;
    double *ratio; /* by type: multiplies the damping time */
} DampingScales;

typedef struct {
    Fix fix;
    Ramp temperature;
    int seed;
    DampingScales scales;
    bool zeroes, tallies, planar;
    Array coupling, total_noise, work;
} Langevin;

static BathArgs bath_arguments(Langevin *bath, const FixStep *step, double interval) {
    Atoms *atoms = &step->system->atoms;
    double temperature = ramp_at(&bath->temperature, clock_progress(step->clock));
    return (BathArgs){.members = members_of(atoms, bath->fix.group, step->side),
                      .coupling = array_read(&bath->coupling, step->side),
                      .id = array_read(&atoms->id, step->side),
                      .velocity = array_read(&atoms->velocity, step->side),
                      .force = array_modify(&atoms->force, step->side),
                      .sqrt_temperature = sqrt(temperature),
                      .velocity_lag = interval / 2,
                      .step = step->clock->step,
                      .seed = (uint32_t)bath->seed,
                      .planar = bath->planar};
}

/* `interval` is the time since the bath last acted. */
static void act(Langevin *bath, const FixStep *step, double interval) {
    int count = step->system->atoms.count;
    BathArgs arguments = bath_arguments(bath, step, interval);
    if (bath->zeroes) {
        sum_bath_noise_launch(step->side, count, &arguments,
                              array_overwrite(&bath->total_noise, step->side));
        comm_sum_array(step->comm, &bath->total_noise);
        arguments.total_noise = array_read(&bath->total_noise, step->side);
    }
    if (bath->tallies) {
        BathWork *tally = array_modify(&bath->work, step->side);
        add_bath_force_and_power_launch(step->side, count, &arguments, &tally->power);
        add_bath_work_launch(step->side, 1, &(AddBathWorkArgs){tally, interval});
    } else {
        add_bath_force_launch(step->side, count, &arguments);
    }
}

/* Fluctuation and dissipation balance when the random force has the variance 2 friction kT / dt. */
static void tabulate_couplings(Langevin *bath, const FixStep *step) {
    const Units *units = step->system->units;
    const double *masses = array_read(&step->system->atoms.mass, HOST);
    BathCoupling *coupling = array_zero(&bath->coupling, HOST);
    for (int type = 1; type <= bath->scales.type_count; type++) {
        double mass = units->energy_per_mv2 * masses[type];
        double friction = mass / (bath->temperature.damping * bath->scales.ratio[type]);
        double variance = 2 * friction * units->boltzmann / step->clock->timestep;
        coupling[type] = (BathCoupling){.friction = friction,
                                        .noise_width = sqrt(UNIFORM_WIDTH_SQUARED * variance),
                                        .inverse_mass = 1 / mass};
    }
}

static bool setup(Fix *fix, const FixStep *step) {
    Langevin *bath = (Langevin *)fix;
    tabulate_couplings(bath, step);
    array_zero(&bath->work, HOST);
    act(bath, step, 0);
    return true;
}

static bool after_forces(Fix *fix, const FixStep *step) {
    act((Langevin *)fix, step, step->clock->timestep);
    return true;
}

static double reservoir_energy(Fix *fix, const FixStep *step) {
    const BathWork *tally = array_read(&((Langevin *)fix)->work, HOST);
    double work = tally->work;
    comm_sum(step->comm, &work, 1);
    return -work;
}

static void destroy(Fix *fix) {
    Langevin *bath = (Langevin *)fix;
    array_release(&bath->coupling);
    array_release(&bath->total_noise);
    array_release(&bath->work);
    free(bath->scales.ratio);
    free(bath);
}

static const FixMethods methods = {.setup = setup,
                                   .stage = {[FIX_AFTER_FORCES] = after_forces},
                                   .reservoir_energy = reservoir_energy,
                                   .destroy = destroy};

static bool read_scale(Words *words, void *field) {
    DampingScales *scales = field;
    int type = 0;
    TRY(words_int(words, "the atom type to scale", 1, scales->type_count, &type));
    return words_positive(words, "the scale ratio", &scales->ratio[type]);
}

static const Field values[] = {
    {"Tstart", FIELD_NON_NEGATIVE, AT(Langevin, temperature.start)},
    {"Tstop", FIELD_NON_NEGATIVE, AT(Langevin, temperature.stop)},
    {"damp", FIELD_POSITIVE, AT(Langevin, temperature.damping)},
    {"seed", FIELD_NATURAL, AT(Langevin, seed)},
};

static const Field keywords[] = {
    {"scale", FIELD_CUSTOM, AT(Langevin, scales), .parse = read_scale},
    {"tally", FIELD_FLAG, AT(Langevin, tallies)},
    {"zero", FIELD_FLAG, AT(Langevin, zeroes)},
};

static Langevin *langevin_new(System *system) {
    int type_count = system->atoms.type_count;
    Langevin *bath = NEW(Langevin);
    *bath =
        (Langevin){.fix.methods = &methods,
                   .scales = {type_count, memory_zeroed((size_t)type_count + 1, sizeof(double))},
                   .planar = system_box(system, HOST)->dimension == 2,
                   .coupling = ARRAY_OF(BathCoupling, "bath coupling"),
                   .total_noise = ARRAY_OF(double, "bath noise"),
                   .work = ARRAY_OF(BathWork, "bath work")};
    for (int type = 1; type <= type_count; type++)
        bath->scales.ratio[type] = 1;
    array_reset(&bath->coupling, (size_t)type_count + 1);
    array_reset(&bath->total_noise, NOISE_SIZE);
    array_reset(&bath->work, 1);
    array_zero(&bath->work, HOST);
    return bath;
}

bool fix_langevin_new(Words *words, const FixStep *step, Fix **fix) {
    if (strncmp(words_peek(words), "v_", 2) == 0)
        return FAIL("duomd cannot follow the variable '%s' as Tstart; give a number",
                    words_peek(words));
    Langevin *bath = langevin_new(step->system);
    *fix = &bath->fix;
    TRY(fields_read_values(words, values, COUNT_OF(values), bath));
    return fields_read_keywords(words, "keyword", keywords, COUNT_OF(keywords), bath);
}

#include "md/nose_hoover_values.h"

#include "md/nose_hoover_step.h"

#include <string.h>

/* The order in which LAMMPS lists the barostat's components. */
static const int VOIGT_ORDER[TENSOR_SIZE] = {XX, YY, ZZ, YZ, XZ, XY};

/* How many of them it lists. */
static int listed_components(const NoseHooverSettings *settings) {
    const BarostatSettings *barostat = &settings->barostat;
    if (!settings->has_barostat)
        return 0;
    return barostat->isotropic                             ? 1
           : barostat->driven_count > barostat->axis_count ? TENSOR_SIZE
                                                           : 3;
}

int nose_hoover_vector_size(const NoseHooverSettings *settings) {
    enum { VALUES_EACH = 4 }; /* a position, a velocity, and the energy of each */
    return VALUES_EACH * (settings->chain.length + listed_components(settings) +
                          settings->barostat.chain.length) +
           settings->barostat.deviatoric;
}

/* Those for which the thermostat was last aimed, which a recount may have changed since. */
static double aimed_freedom(const Chain *chain) {
    return chain->other_target > 0 ? chain->first_target / chain->other_target : 0;
}

double nose_hoover_energy(Fix *fix, const FixStep *step) {
    NoseHoover *nose_hoover = (NoseHoover *)fix;
    const NoseHooverSettings *settings = &nose_hoover->settings;
    const NoseHooverState *state = array_read(&nose_hoover->state, HOST);
    double energy =
        chain_energy(&state->thermostat, settings->chain, aimed_freedom(&state->thermostat));
    if (settings->has_barostat)
        energy +=
            barostat_energy(&state->barostat, &settings->barostat, system_box(step->system, HOST));
    return energy;
}

/* Where the next variables go, and where their energies go. */
typedef struct {
    double *variables, *energies;
} Cursor;

static void list_chain(Cursor *at, const Chain *chain, int length, double degrees_of_freedom) {
    for (int k = 0; k < length; k++) {
        at->variables[k] = chain->link[k].position;
        at->variables[length + k] = chain->link[k].velocity;
        at->energies[k] = chain_potential(chain, k, degrees_of_freedom);
        at->energies[length + k] = chain_twice_kinetic(chain, k) / 2;
    }
    at->variables += 2 * (ptrdiff_t)length;
    at->energies += 2 * (ptrdiff_t)length;
}

static void list_cell(Cursor *at, const Barostat *barostat, const BarostatSettings *settings,
                      int count, double volume) {
    double work = barostat->hydrostatic * (volume - barostat->reference_volume);
    int axes_each = count == 1 ? settings->axis_count : 1;
    for (int k = 0; k < count; k++) {
        int component = VOIGT_ORDER[k];
        bool does_work = component <= ZZ && barostat_drives(settings, component);
        double rate = barostat->rate.at[component];
        at->variables[k] = barostat->strain.at[component];
        at->variables[count + k] = rate;
        at->energies[k] = does_work ? work * axes_each / settings->axis_count : 0;
        at->energies[count + k] = axes_each * barostat->mass.at[component] * rate * rate / 2;
    }
    at->variables += 2 * (ptrdiff_t)count;
    at->energies += 2 * (ptrdiff_t)count;
}

void nose_hoover_vector(Fix *fix, const FixStep *step, double *values) {
    NoseHoover *nose_hoover = (NoseHoover *)fix;
    const NoseHooverSettings *settings = &nose_hoover->settings;
    const NoseHooverState *state = array_read(&nose_hoover->state, HOST);
    const Barostat *barostat = &state->barostat;
    const Box *box = system_box(step->system, HOST);
    Cursor at = {.energies = values + fix->vector_size / 2};
    at.variables = values;
    list_chain(&at, &state->thermostat, settings->chain.length, aimed_freedom(&state->thermostat));
    list_cell(&at, barostat, &settings->barostat, listed_components(settings), box_volume(box));
    list_chain(&at, &barostat->chain, settings->barostat.chain.length, 1);
    if (settings->barostat.deviatoric)
        *at.energies = barostat_strain_energy(barostat, box);
}

/* What a restart file keeps; the rest follows from it when a run is set up. */
typedef struct {
    double length;
    double position[MOST_CHAIN_LINKS], velocity[MOST_CHAIN_LINKS];
} SavedChain;

typedef struct {
    SavedChain thermostat, barostat_chain;
    Triangle strain, rate, reference_inverse;
    double reference_volume, barostat_temperature;
} Saved;

enum { SAVED_COUNT = sizeof(Saved) / sizeof(double) };

static SavedChain save_chain(const Chain *chain, int length) {
    SavedChain saved = {.length = length};
    for (int k = 0; k < length; k++) {
        saved.position[k] = chain->link[k].position;
        saved.velocity[k] = chain->link[k].velocity;
    }
    return saved;
}

/* A chain of another length starts at rest. */
static void restore_chain(Chain *chain, int length, const SavedChain *saved) {
    for (int k = 0; k < length && saved->length == length; k++)
        chain->link[k] =
            (ChainLink){.position = saved->position[k], .velocity = saved->velocity[k]};
}

int nose_hoover_save(Fix *fix, const FixStep *step, double *saved) {
    (void)step;
    NoseHoover *nose_hoover = (NoseHoover *)fix;
    const NoseHooverSettings *settings = &nose_hoover->settings;
    const NoseHooverState *state = array_read(&nose_hoover->state, HOST);
    const Barostat *barostat = &state->barostat;
    Saved kept = {.thermostat = save_chain(&state->thermostat, settings->chain.length),
                  .barostat_chain = save_chain(&barostat->chain, settings->barostat.chain.length),
                  .strain = barostat->strain,
                  .rate = barostat->rate,
                  .reference_inverse = barostat->reference_inverse,
                  .reference_volume = barostat->reference_volume,
                  .barostat_temperature = settings->barostat_temperature};
    if (saved)
        memcpy(saved, &kept, sizeof kept);
    return SAVED_COUNT;
}

bool nose_hoover_restore(Fix *fix, const FixStep *step, const double *saved, int count) {
    (void)step;
    NoseHoover *nose_hoover = (NoseHoover *)fix;
    NoseHooverSettings *settings = &nose_hoover->settings;
    if (count != SAVED_COUNT)
        return FAIL("the saved state of fix '%s' is damaged", fix->id);
    Saved kept;
    memcpy(&kept, saved, sizeof kept);
    NoseHooverState *state = array_modify(&nose_hoover->state, HOST);
    Barostat *barostat = &state->barostat;
    restore_chain(&state->thermostat, settings->chain.length, &kept.thermostat);
    restore_chain(&barostat->chain, settings->barostat.chain.length, &kept.barostat_chain);
    for (int k = 0; k < TENSOR_SIZE; k++)
        barostat->rate.at[k] = barostat_drives(&settings->barostat, k) ? kept.rate.at[k] : 0;
    barostat->strain = kept.strain;
    barostat->reference_inverse = kept.reference_inverse;
    barostat->reference_volume = kept.reference_volume;
    if (settings->barostat_temperature == 0)
        settings->barostat_temperature = kept.barostat_temperature;
    return true;
}

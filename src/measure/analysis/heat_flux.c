/* `compute heat/flux`. */
#include "base/memory.h"
#include "measure/analysis/atom_energy_kernels.h"
#include "measure/analysis/styles.h"

#include <string.h>

enum { KINETIC, POTENTIAL, STRESS, SOURCE_COUNT };
static const char *const source_styles[SOURCE_COUNT] = {"ke/atom", "pe/atom", "stress/atom"};

typedef struct {
    Compute base;
    char *ids[SOURCE_COUNT];
} HeatFlux;

static bool find_source(const Compute *compute, Gauge *gauge, int which, Compute **source) {
    TRY(compute_find(gauge, ((const HeatFlux *)compute)->ids[which], source));
    return strcmp((*source)->style, source_styles[which]) == 0 ||
           FAIL("compute '%s' has the style %s, where %s is needed", (*source)->id,
                (*source)->style, source_styles[which]);
}

static bool check_sources(Compute *compute, Gauge *gauge) {
    Compute *source = NULL;
    for (int which = 0; which < SOURCE_COUNT; which++)
        TRY(find_source(compute, gauge, which, &source));
    return true;
}

static bool measure(Compute *compute, Gauge *gauge, double *values) {
    AtomSet set = analysis_atoms(gauge, compute->group);
    Atoms *atoms = &set.system->atoms;
    const double *inputs[SOURCE_COUNT];
    for (int which = 0; which < SOURCE_COUNT; which++) {
        Compute *source = NULL;
        TRY(find_source(compute, gauge, which, &source) && compute_per_atom(source, gauge));
        inputs[which] = array_read(&source->atom_values, set.side);
    }
    sum_heat_flux_launch(
        set.side, atoms->count,
        &(HeatFluxArgs){.members = members_of(atoms, set.group, set.side),
                        .velocity = array_read(&atoms->velocity, set.side),
                        .kinetic = inputs[KINETIC],
                        .potential = inputs[POTENTIAL],
                        .stress = inputs[STRESS],
                        .energy_per_pressure = 1 / set.system->units->pressure_per_energy},
        kernel_mailbox(set.side));
    analysis_collect(gauge, values, FLUX_SIZE);
    return true;
}

static void release(Compute *compute) {
    for (int which = 0; which < SOURCE_COUNT; which++)
        free(((HeatFlux *)compute)->ids[which]);
}

bool compute_heat_flux_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)group;
    static const ComputeMethods methods = {
        .vector = measure, .prepare = check_sources, .release = release};
    static const char *const arguments[SOURCE_COUNT] = {"the ID of a ke/atom compute",
                                                        "the ID of a pe/atom compute",
                                                        "the ID of a stress/atom compute"};
    HeatFlux *self = NEW(HeatFlux);
    self->base = (Compute){.methods = &methods,
                           .vector_size = FLUX_SIZE,
                           .vector_is_extensive = true,
                           .needs = {.level = TALLY_ENERGY, .per_atom = true}};
    *compute = &self->base;
    for (int which = 0; which < SOURCE_COUNT; which++)
        TRY(words_copy(words, arguments[which], &self->ids[which]));
    return check_sources(&self->base, gauge);
}

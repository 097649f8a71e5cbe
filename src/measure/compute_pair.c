/* `compute pair`: the pair style's energy, and its own breakdown of it. As in LAMMPS, the group is
 * ignored, and neither the tail nor the long-range energy is included. */
#include "measure/compute.h"

#include "base/memory.h"

#include <string.h>

typedef enum { PART_BOTH, PART_VDW, PART_COULOMB } Part;

enum { STYLE_NAME_SIZE = 64 };

typedef struct {
    Compute base;
    char style[STYLE_NAME_SIZE];
    int part;
} PairCompute;

static bool check_style(const Pair *pair, const char *style) {
    return pair_has_style(pair, style) ||
           FAIL("the pair style is %s, not %s", pair ? pair_style_name(pair) : "none", style);
}

static bool read_tally(const PairCompute *self, Gauge *gauge, const double **tally) {
    if (!check_style(gauge->simulation->pair, self->style))
        return FAIL_AT("compute '%s'", self->base.id);
    TRY(gauge_check_tally(gauge, TALLY_ENERGY, self->base.id));
    *tally = array_read(&gauge->simulation->tally, HOST);
    return true;
}

static bool measure_energy(Compute *compute, Gauge *gauge, double *value) {
    const PairCompute *self = (PairCompute *)compute;
    const double *tally = NULL;
    TRY(read_tally(self, gauge, &tally));
    *value = (self->part == PART_COULOMB ? 0 : tally[ENERGY_VDW]) +
             (self->part == PART_VDW ? 0 : tally[ENERGY_COULOMB]);
    return true;
}

static bool measure_terms(Compute *compute, Gauge *gauge, double *values) {
    const double *tally = NULL;
    TRY(read_tally((PairCompute *)compute, gauge, &tally));
    memcpy(values, tally + PAIR_TERMS, (size_t)compute->vector_size * sizeof *values);
    return true;
}

bool compute_pair_new(Words *words, Simulation *simulation, Compute **compute) {
    static const ComputeMethods methods = {.scalar = measure_energy, .vector = measure_terms};
    static const char *const parts[] = {"epair", "evdwl", "ecoul", NULL};
    const char *style = NULL;
    TRY(words_text(words, "the pair style", &style));
    TRY(check_style(simulation->pair, style));
    PairCompute *self = NEW(PairCompute);
    self->base = (Compute){.methods = &methods,
                           .vector_size = pair_energy_term_count(simulation->pair),
                           .is_extensive = true};
    snprintf(self->style, sizeof self->style, "%s", style);
    *compute = &self->base;
    return words_left(words) == 0 || words_choice(words, "energy", parts, &self->part);
}

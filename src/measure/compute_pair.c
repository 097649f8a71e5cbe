/* `compute pair`: the energy of the pair style or of a sub-style, and its own breakdown of it. As
 * in LAMMPS, the group is ignored, and neither the tail nor the long-range energy is included. */
#include "measure/compute_pair.h"

#include "base/memory.h"

#include <string.h>

typedef enum { PART_BOTH, PART_VDW, PART_COULOMB } Part;

enum { STYLE_NAME_SIZE = 64 };

typedef struct {
    Compute base;
    char style[STYLE_NAME_SIZE];
    int part;
    int slot; /* in the tally; see pair_watch() */
} PairCompute;

static bool read_tally(const PairCompute *self, Gauge *gauge, const double **tally) {
    if (!pair_is_watched(gauge->simulation->pair, self->style, self->slot))
        return FAIL_AT("compute '%s'", self->base.id);
    *tally = array_read(&gauge->simulation->tally, HOST);
    return true;
}

static bool measure_energy(Compute *compute, Gauge *gauge, double *value) {
    const PairCompute *self = (PairCompute *)compute;
    const double *tally = NULL;
    TRY(read_tally(self, gauge, &tally));
    *value = (self->part == PART_COULOMB ? 0 : tally[self->slot]) +
             (self->part == PART_VDW ? 0 : tally[self->slot + 1]);
    return true;
}

static bool measure_terms(Compute *compute, Gauge *gauge, double *values) {
    const double *tally = NULL;
    TRY(read_tally((PairCompute *)compute, gauge, &tally));
    memcpy(values, tally + PAIR_TERMS, (size_t)compute->vector_size * sizeof *values);
    return true;
}

bool compute_pair_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)group;
    static const ComputeMethods methods = {.scalar = measure_energy, .vector = measure_terms};
    static const char *const parts[] = {"epair", "evdwl", "ecoul", NULL};
    const char *style = words_peek(words);
    const Pair *watched = NULL;
    int slot = 0;
    TRY(pair_watch(gauge->simulation->pair, words, &watched, &slot));
    PairCompute *self = NEW(PairCompute);
    self->base = (Compute){.methods = &methods,
                           .vector_size = pair_energy_term_count(watched),
                           .scalar_is_extensive = true,
                           .vector_is_extensive = true,
                           .needs = {.level = TALLY_ENERGY}};
    self->slot = slot;
    snprintf(self->style, sizeof self->style, "%s", style);
    *compute = &self->base;
    TRY(words_left(words) == 0 || words_choice(words, "energy", parts, &self->part));
    gauge->simulation->measures_splitting |= pair_needs_kspace(watched) && self->part != PART_VDW;
    return true;
}

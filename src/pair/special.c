#include "pair/special.h"

#include "base/memory.h"
#include "pair/special_kernels.h"

#include <string.h>

typedef struct {
    ForceTerm base;
    Exclusions *exclusions;
    SpecialArgs model; /* without its pointers */
    Array rows, splines, tally;
} SpecialTerm;

static bool succeed(ForceTerm *term, const ForceStep *step) {
    (void)term, (void)step;
    return true;
}

static void prepare(ForceTerm *term, const ForceStep *step) {
    (void)term, (void)step;
}

static void finish(ForceTerm *term, const ForceStep *step) {
    SpecialTerm *self = (SpecialTerm *)term;
    Atoms *atoms = &step->system->atoms;
    Side side = step->atom_side;
    SpecialArgs a = self->model;
    a.rows = array_read(&self->rows, side);
    a.splines = self->splines.count > 0 ? array_read(&self->splines, side) : NULL;
    a.first = array_read(&self->exclusions->first_special, side);
    a.pairs = array_read(&self->exclusions->special_pairs, side);
    a.box = system_box(step->system, side);
    a.position = array_read(&atoms->position, side);
    a.type = array_read(&atoms->type, side);
    a.charge = a.coulomb == COULOMB_NONE ? NULL : array_read(&atoms->charge, side);
    a.force = (step->forces_unset ? array_overwrite : array_modify)(&atoms->force, side);
    a.forces_unset = step->forces_unset;
    if (step->level == TALLY_FORCES) {
        add_special_forces_launch(side, atoms->count, &a);
        return;
    }
    if (step->atom_energy) {
        a.atom_energy = array_modify(step->atom_energy, side);
        a.atom_virial = array_modify(step->atom_virial, side);
    }
    tally_special_forces_launch(side, atoms->count, &a, array_overwrite(&self->tally, side));
    tally_add(step->tally, &self->tally, side);
}

static void destroy(ForceTerm *term) {
    SpecialTerm *self = (SpecialTerm *)term;
    array_release(&self->rows);
    array_release(&self->splines);
    array_release(&self->tally);
    free(self);
}

static bool adds_anything(const SpecialBonds *factors, CoulombKind coulomb) {
    for (int level = 0; level < SPECIAL_LEVELS; level++) {
        double lj = factors->lj[level], coul = factors->coul[level];
        if ((lj != 1 || coul != 1) && (lj != 0 || (coulomb != COULOMB_NONE && coul != 0)))
            return true;
    }
    return coulomb_is_damped(coulomb);
}

static Array copy_of(const char *name, const double *values, size_t count) {
    Array array = ARRAY_OF(double, name);
    array_reset(&array, count);
    if (count > 0)
        memcpy(array_overwrite(&array, HOST), values, count * sizeof *values);
    return array;
}

static SpecialArgs describe(const PairModel *model, const SpecialBonds *factors) {
    SpecialArgs a = {.style = model->style,
                     .coulomb = style_traits(model->style).coulomb,
                     .type_count = model->type_count,
                     .row_size = row_size(model->style),
                     .shift_index = row_shift_index(model->style),
                     .coulomb_index = row_coulomb_index(model->style),
                     .per_length = 1 / model->units.length,
                     .energy_unit = model->units.energy,
                     .charge_scale_squared = model->charge_scale * model->charge_scale,
                     .ewald = {.scale = model->ewald_scale, .terms = model->ewald_terms},
                     .factors = *factors};
    memcpy(a.ewald.energy, model->ewald_energy, sizeof a.ewald.energy);
    memcpy(a.ewald.force_over_r, model->ewald_force_over_r, sizeof a.ewald.force_over_r);
    bool is_even = a.coulomb == COULOMB_LONG && model_has_one_value(model, ROW_COULOMB_CUTOFF);
    for (int level = 0; is_even && level < SPECIAL_LEVELS; level++)
        if (factors->lj[level] == 0 && factors->coul[level] == 0)
            a.smooth_within[level] = model->rows[ROW_COULOMB_CUTOFF];
    return a;
}

ForceTerm *special_term_new(const PairModel *model, const PairRun *run) {
    Exclusions *exclusions = run->grid->exclusions;
    if (!exclusions || !exclusions->has_special_pairs)
        return NULL;
    const SpecialBonds *factors =
        run->special ? run->special : &run->system->topology.special_bonds;
    SpecialArgs a = describe(model, factors);
    bool is_zbl = model->style == STYLE_ID(zbl, NONE);
    for (int level = 0; is_zbl && level < SPECIAL_LEVELS; level++) /* LAMMPS gives it no factors */
        a.factors.lj[level] = exclusions_spare_level(exclusions, level);
    if (!is_zbl && !adds_anything(factors, a.coulomb))
        return NULL;
    size_t row_values = (size_t)a.type_count * a.type_count * a.row_size;
    SpecialTerm *self = NEW(SpecialTerm);
    *self = (SpecialTerm){.base = {.side = run->halo->side,
                                   .phase = PHASE_PAIR,
                                   .needs_no_start = true,
                                   .refresh = succeed,
                                   .prepare = prepare,
                                   .start = succeed,
                                   .finish = finish,
                                   .destroy = destroy},
                          .exclusions = exclusions,
                          .model = a,
                          .rows = copy_of("special pair parameters", model->rows, row_values),
                          .splines =
                              copy_of("special pair splines", model->splines, model->spline_values),
                          .tally = ARRAY_OF(double, "special pair tally")};
    array_reset(&self->tally, SPECIAL_TALLY_SIZE);
    return &self->base;
}

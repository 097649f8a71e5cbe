#include "pair/hybrid/merge.h"

#include "base/memory.h"

#include <string.h>

#define POTENTIAL_NAME(name, potential, coulomb, loops) #potential,
static const char *const potential_names[] = {PAIR_LOOPS(POTENTIAL_NAME)};

static bool has_vdw(PairStyle style) {
    return strcmp(potential_names[style], "none") != 0;
}

static bool has_coulomb(PairStyle style) {
    return style_traits(style).coulomb != COULOMB_NONE;
}

/* Whether the loops of `whole` have each term that those of `part` have. */
static bool includes(PairStyle whole, PairStyle part) {
    return (!has_vdw(part) || strcmp(potential_names[whole], potential_names[part]) == 0) &&
           (!has_coulomb(part) || style_traits(whole).coulomb == style_traits(part).coulomb);
}

static bool find_style(PairStyle a, PairStyle b, PairStyle *both) {
    for (*both = 0; *both < PAIR_STYLE_COUNT; (*both)++)
        if (includes(*both, a) && includes(*both, b) &&
            has_coulomb(*both) == (has_coulomb(a) || has_coulomb(b)) &&
            has_vdw(*both) == (has_vdw(a) || has_vdw(b)))
            return true;
    return false;
}

/* Whether some pair of types has a term of one kind in both. */
static bool overlap(const PairModel *a, const PairModel *b) {
    for (int i = 0; i < a->type_count; i++)
        for (int j = 0; j <= i; j++)
            for (int k = ROW_VDW_CUTOFF; k <= ROW_COULOMB_CUTOFF; k++)
                if (model_row(a, i, j)[k] > 0 && model_row(b, i, j)[k] > 0)
                    return true;
    return false;
}

static bool share_values(const PairModel *a, int in_a, const PairModel *b, int in_b, int count) {
    for (int k = 0; k < count; k++)
        if (model_shared_value(a, in_a + k) != model_shared_value(b, in_b + k))
            return false;
    return true;
}

/* Whether they agree in what a loop has only once. */
static bool agree(const PairModel *a, const PairModel *b) {
    if (has_vdw(a->style) && has_vdw(b->style) &&
        !share_values(a, row_shared_index(a->style), b, row_shared_index(b->style),
                      style_traits(a->style).shared_count))
        return false;
    if (has_coulomb(a->style) && has_coulomb(b->style) &&
        (a->ewald_scale != b->ewald_scale || a->ewald_energy[0] != b->ewald_energy[0] ||
         !share_values(a, row_coulomb_index(a->style), b, row_coulomb_index(b->style),
                       COULOMB_PARAMETERS)))
        return false;
    return (a->spline_values + b->spline_values) / SPLINE_VALUES <= MOST_TABLE_INTERVALS;
}

static void copy_row(const PairModel *part, int i, int j, PairModel *whole) {
    const double *from = model_row(part, i, j);
    double *to = model_row(whole, i, j);
    if (from[ROW_VDW_CUTOFF] > 0) {
        to[ROW_VDW_CUTOFF] = from[ROW_VDW_CUTOFF];
        for (int k = ROW_PARAMETERS; k <= row_shift_index(part->style); k++)
            to[k] = from[k];
        if (part->splines)
            to[ROW_PARAMETERS + TABLE_FIRST] += (double)whole->spline_values / SPLINE_VALUES;
    }
    if (from[ROW_COULOMB_CUTOFF] > 0) {
        to[ROW_COULOMB_CUTOFF] = from[ROW_COULOMB_CUTOFF];
        memcpy(to + row_coulomb_index(whole->style), from + row_coulomb_index(part->style),
               COULOMB_PARAMETERS * sizeof *to);
    }
}

static void absorb(PairModel *whole, const PairModel *part) {
    for (int i = 0; i < part->type_count; i++)
        for (int j = 0; j < part->type_count; j++)
            copy_row(part, i, j, whole);
    if (part->splines) {
        whole->splines = memory_resize(whole->splines, whole->spline_values + part->spline_values,
                                       sizeof(double));
        memcpy(whole->splines + whole->spline_values, part->splines,
               part->spline_values * sizeof(double));
        whole->spline_values += part->spline_values;
    }
    if (has_coulomb(part->style)) {
        whole->ewald_scale = part->ewald_scale;
        whole->ewald_terms = part->ewald_terms;
        memcpy(whole->ewald_energy, part->ewald_energy, sizeof part->ewald_energy);
        memcpy(whole->ewald_force_over_r, part->ewald_force_over_r, sizeof part->ewald_energy);
    }
    whole->tail_energy += part->tail_energy;
    whole->tail_virial += part->tail_virial;
    whole->self_energy += part->self_energy;
    whole->self_energy_per_charge_squared += part->self_energy_per_charge_squared;
}

bool model_merge(PairModel *model, const PairModel *other, const PairRun *run) {
    PairStyle style;
    if (!find_style(model->style, other->style, &style) || overlap(model, other) ||
        !agree(model, other))
        return false;
    PairModel whole;
    model_init(&whole, style, run);
    absorb(&whole, model);
    absorb(&whole, other);
    model_release(model);
    *model = whole;
    return true;
}

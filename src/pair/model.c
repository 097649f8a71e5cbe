#include "pair/model.h"

#include "base/memory.h"
#include "pair/special.h"

DECLARE_PER_PRECISION(PairTermMaker, make_pair_term);

/* Powers of two, so that changing units rounds nothing. The list cutoff is 4 to 8 lengths. */
static KernelUnits choose_units(const Units *units, double list_cutoff) {
    return (KernelUnits){.length = exp2(ceil(log2(list_cutoff)) - 3),
                         .energy = units_atomic_energy(units)};
}

void model_init(PairModel *model, PairStyle style, const PairRun *run) {
    int types = run->system->atoms.type_count;
    KernelUnits units = choose_units(run->system->units, run->list_cutoff);
    *model = (PairModel){
        .style = style,
        .type_count = types,
        .units = units,
        .charge_scale = sqrt(system_coulomb_constant(run->system) / (units.length * units.energy)),
        .rows = memory_zeroed((size_t)types * types * row_size(style), sizeof(double))};
}

void model_release(PairModel *model) {
    free(model->rows);
    free(model->splines);
}

double *model_row(const PairModel *model, int i, int j) {
    return model->rows + ((size_t)i * model->type_count + j) * row_size(model->style);
}

double model_shared_value(const PairModel *model, int index) {
    for (int i = 0; i < model->type_count; i++)
        for (int j = 0; j <= i; j++)
            if (model_row(model, i, j)[index] != 0)
                return model_row(model, i, j)[index];
    return 0;
}

bool model_has_one_value(const PairModel *model, int index) {
    for (int i = 0; i < model->type_count; i++)
        for (int j = 0; j <= i; j++)
            if (model_row(model, i, j)[index] != model->rows[index])
                return false;
    return true;
}

bool model_row_vanishes(const PairModel *model, const double *row) {
    for (int k = ROW_PARAMETERS; k < row_shared_index(model->style); k++)
        if (row[k] != 0)
            return false;
    return true;
}

bool model_has_common_cutoffs(const PairModel *model) {
    double cutoff_squared = model_shared_value(model, ROW_VDW_CUTOFF);
    for (int i = 0; i < model->type_count; i++)
        for (int j = 0; j <= i; j++) {
            const double *row = model_row(model, i, j);
            if (row[ROW_VDW_CUTOFF] != cutoff_squared && !model_row_vanishes(model, row))
                return false;
        }
    return model_has_one_value(model, ROW_COULOMB_CUTOFF);
}

bool model_is_light(const PairModel *model, int type) {
    double cutoff_squared = model_shared_value(model, ROW_COULOMB_CUTOFF);
    bool is_light = style_traits(model->style).coulomb == COULOMB_LONG;
    for (int other = 0; other < model->type_count; other++) {
        const double *row = model_row(model, type, other);
        is_light &= row[ROW_COULOMB_CUTOFF] == cutoff_squared && model_row_vanishes(model, row);
    }
    return is_light;
}

void model_add_terms(PairModel *model, const PairRun *run, ForceTerms *terms) {
    for (int i = 0; i < model->type_count; i++)
        for (int j = 0; j <= i; j++) {
            const double *row = model_row(model, i, j);
            model->longest_cutoff_squared = fmax(
                model->longest_cutoff_squared, fmax(row[ROW_VDW_CUTOFF], row[ROW_COULOMB_CUTOFF]));
        }
    terms->at[terms->count++] = FOR_PRECISION(make_pair_term, run->precision)(model, run);
    ForceTerm *special = special_term_new(model, run);
    if (special)
        terms->at[terms->count++] = special;
}

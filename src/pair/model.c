#include "pair/settings.h"

#include "base/memory.h"
#include "pair/model.h"

DECLARE_PER_PRECISION(PairTermMaker, make_pair_term);

bool pairwise_check(const Pair *pair, const PairRun *run, PairNeeds *needs) {
    System *system = run->system;
    if (style_traits(pair->style).coulomb != COULOMB_NONE && !system->atoms.has_charge)
        return FAIL("pair style %s needs charges; use 'atom_style charge'", pair_style_name(pair));
    if (pair->shift && pair->tail)
        return FAIL("pair_modify shift and tail cannot both be yes");
    if (pair->tail && system_box(system, HOST)->dimension == 2)
        return FAIL("pair_modify tail needs three dimensions");
    for (int j = 1; j <= system->atoms.type_count; j++)
        for (int i = j; i >= 1; i--) {
            Coefficients coefficients;
            TRY(pair_coefficients(pair, i, j, &coefficients));
            needs->cutoff =
                fmax(needs->cutoff, fmax(coefficients.vdw_cutoff, coefficients.coulomb_cutoff));
        }
    return true;
}

/* Powers of two, so that changing units rounds nothing. The list cutoff is 4 to 8 lengths. */
static KernelUnits choose_units(const Units *units, double list_cutoff) {
    double two_charges = units->coulomb * units->unit_charge * units->unit_charge / units->angstrom;
    return (KernelUnits){.length = exp2(ceil(log2(list_cutoff)) - 3),
                         .energy = exp2(round(log2(two_charges)))};
}

static double energy_at(PairStyle style, const double *parameters, double r) {
    return style_potential(style, (Distance){r, r * r, 1 / r, 1 / (r * r)}, parameters).energy;
}

static double *count_types(Atoms *atoms, const Comm *comm) {
    double *counts = memory_zeroed((size_t)atoms->type_count, sizeof *counts);
    const int *type = array_read(&atoms->type, HOST);
    for (int i = 0; i < atoms->count; i++)
        counts[type[i] - 1]++;
    comm_sum(comm, counts, atoms->type_count);
    return counts;
}

/* A uniform fluid beyond the cutoff adds 2 pi N_i N_j / V times the integral of r^2 E to the
 * energy, and a third as much of the integral of -r^3 dE/dr, taken here by parts, to the virial. */
static void add_tails(PairModel *model, const Potential *potential, const PairRun *run) {
    double *counts = count_types(&run->system->atoms, run->comm);
    const double *row = model->rows;
    for (int i = 0; i < model->type_count; i++)
        for (int j = 0; j < model->type_count; j++, row += row_size(model->style)) {
            double cutoff = sqrt(row[ROW_VDW_CUTOFF]);
            if (cutoff == 0)
                continue;
            double weight = 2 * M_PI * counts[i] * counts[j] * model->units.energy *
                            pow(model->units.length, 3);
            double integral = potential->tail(row + ROW_PARAMETERS, cutoff);
            double edge = pow(cutoff, 3) * energy_at(model->style, row + ROW_PARAMETERS, cutoff);
            model->tail_energy += weight * integral;
            model->tail_virial += weight * (integral + edge / 3);
        }
    free(counts);
}

static void fill_row(PairModel *model, const Pair *pair, int i, int j, double ewald_cutoff) {
    double *row = model->rows + ((size_t)i * model->type_count + j) * row_size(model->style);
    Coefficients given;
    pair_coefficients(pair, i + 1, j + 1, &given);
    double vdw_cutoff = given.vdw_cutoff / model->units.length;
    double coulomb_cutoff =
        ewald_cutoff > 0 ? ewald_cutoff : given.coulomb_cutoff / model->units.length;
    row[ROW_VDW_CUTOFF] = vdw_cutoff * vdw_cutoff;
    row[ROW_COULOMB_CUTOFF] = coulomb_cutoff * coulomb_cutoff;
    model->longest_cutoff_squared =
        fmax(model->longest_cutoff_squared, fmax(row[ROW_VDW_CUTOFF], row[ROW_COULOMB_CUTOFF]));
    if (vdw_cutoff == 0)
        return;
    pair_potential(pair)->derive(given.values, model->units, row + ROW_PARAMETERS);
    if (pair->shift)
        row[row_shift_index(model->style)] =
            -energy_at(model->style, row + ROW_PARAMETERS, vdw_cutoff);
}

bool pairwise_add_terms(const Pair *pair, const PairRun *run, ForceTerms *terms) {
    int types = run->system->atoms.type_count;
    KernelUnits units = choose_units(run->system->units, run->list_cutoff);
    PairModel model = {
        .style = pair->style,
        .type_count = types,
        .units = units,
        .charge_scale = sqrt(system_coulomb_constant(run->system) / (units.length * units.energy)),
        .rows = memory_zeroed((size_t)types * types * row_size(pair->style), sizeof(double))};
    double ewald_cutoff = pair_needs_kspace(pair)
                              ? fit_ewald(&model, run->g_ewald * units.length,
                                          run->ewald_cutoff / units.length, run->precision)
                              : 0;
    for (int i = 0; i < types; i++)
        for (int j = 0; j < types; j++)
            fill_row(&model, pair, i, j, ewald_cutoff);
    if (pair->tail && pair_potential(pair)->tail)
        add_tails(&model, pair_potential(pair), run);

    terms->at[terms->count++] = FOR_PRECISION(make_pair_term, run->precision)(&model, run);
    free(model.rows);
    return true;
}

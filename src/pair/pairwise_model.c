/* From the settings of a pairwise style to its model. */
#include "pair/settings.h"

#include "base/memory.h"

/* Terms read charges before the step's are solved for. */
static bool is_equilibrated(const PairRun *run, int type) {
    return run->equilibrated && pair_serves(run->equilibrated, type, type);
}

bool pairwise_check(const Pair *pair, const PairRun *run, PairNeeds *needs) {
    System *system = run->system;
    bool has_coulomb = style_traits(pair->style).coulomb != COULOMB_NONE;
    if (has_coulomb && !system->atoms.has_charge)
        return FAIL("pair style %s needs charges; use 'atom_style charge'", pair_style_name(pair));
    if (pair->shift && pair->tail)
        return FAIL("pair_modify shift and tail cannot both be yes");
    if (pair->tail && system_box(system, HOST)->dimension == 2)
        return FAIL("pair_modify tail needs three dimensions");
    for (int j = 1; j <= system->atoms.type_count; j++)
        for (int i = j; i >= 1; i--) {
            if (!pair_serves(pair, i, j))
                continue;
            if (has_coulomb && (is_equilibrated(run, i) || is_equilibrated(run, j)))
                return FAIL("pair style %s cannot act on the equilibrated charges of ReaxFF's "
                            "atoms, as it would for types %d and %d",
                            pair_style_name(pair), i, j);
            Coefficients coefficients;
            TRY(pair_coefficients(pair, i, j, &coefficients));
            needs->cutoff =
                fmax(needs->cutoff, fmax(coefficients.vdw_cutoff, coefficients.coulomb_cutoff));
        }
    return true;
}

static double energy_at(PairStyle style, const double *parameters, double r) {
    Distance distance = {r, r * r, 1 / r, 1 / (r * r)};
    return style_potential(style, distance, parameters, NULL).energy;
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

/* A potential that vanishes gets no cutoff, so that loops can skip it. */
static void fill_vdw(const Pairwise *self, const Coefficients *given, const PairRun *run,
                     const PairModel *model, double *row) {
    PairScales scales = {.length = model->units.length,
                         .energy = model->units.energy,
                         .inner_cutoff = self->inner_cutoff / model->units.length,
                         .cutoff = given->vdw_cutoff / model->units.length,
                         .script_units = run->system->units};
    pair_potential(&self->base)->derive(given->values, &scales, row + ROW_PARAMETERS);
    if (model_row_vanishes(model, row))
        return;
    row[ROW_VDW_CUTOFF] = scales.cutoff * scales.cutoff;
    if (self->base.shift)
        row[row_shift_index(model->style)] =
            -energy_at(model->style, row + ROW_PARAMETERS, scales.cutoff);
}

/* The part of the Coulomb term that all types share, in kernel units. */
typedef struct {
    double cutoff, parameters[COULOMB_PARAMETERS];
} CoulombShape;

/* Each charge also meets its own damping and shift, which is the self energy. */
static void shape_dsf(double damping, const PairRun *run, PairModel *model, CoulombShape *shape) {
    double cutoff = shape->cutoff, edge = erfc(damping * cutoff) / cutoff;
    double slope = (edge + M_2_SQRTPI * damping * exp(-pow(damping * cutoff, 2))) / cutoff;
    shape->parameters[DSF_SLOPE] = slope;
    shape->parameters[DSF_OFFSET] = edge + slope * cutoff;
    shape->cutoff = fit_ewald(model, damping, cutoff, run->precision);

    Atoms *atoms = &run->system->atoms;
    const double *charge = array_read(&atoms->charge, HOST);
    double squares = 0;
    for (int i = 0; i < atoms->count; i++)
        squares += charge[i] * charge[i];
    comm_sum(run->comm, &squares, 1);
    model->self_energy_per_charge_squared =
        -(shape->parameters[DSF_OFFSET] + M_2_SQRTPI * damping) / 2 * pow(model->charge_scale, 2) *
        model->units.energy;
    model->self_energy = model->self_energy_per_charge_squared * squares;
}

static void shape_band(const PairRun *run, PairModel *model, CoulombShape *shape) {
    Band band = run->band;
    band.edge *= model->units.length;
    shape->cutoff = run->ewald_cutoff / model->units.length;
    fit_band(model, &band, shape->cutoff, run->precision);
}

static CoulombShape shape_coulomb(const Pairwise *self, const PairRun *run, PairModel *model) {
    double length = model->units.length;
    CoulombShape shape = {.cutoff = self->base.coulomb_cutoff / length};
    CoulombKind kind = style_traits(model->style).coulomb;
    if (kind == COULOMB_LONG && run->band.edge > 0)
        shape_band(run, model, &shape);
    else if (kind == COULOMB_LONG)
        shape.cutoff =
            fit_ewald(model, run->g_ewald * length, run->ewald_cutoff / length, run->precision);
    else if (kind == COULOMB_SWITCHED)
        switching_derive(self->inner_coulomb_cutoff / length, shape.cutoff, shape.parameters);
    else if (kind == COULOMB_DSF)
        shape_dsf(self->damping * length, run, model, &shape);
    return shape;
}

void pairwise_make_model(const Pair *pair, const PairRun *run, PairModel *model) {
    const Pairwise *self = (const Pairwise *)pair;
    model_init(model, pair->style, run);
    CoulombShape shape = shape_coulomb(self, run, model);
    for (int i = 0; i < model->type_count; i++)
        for (int j = 0; j < model->type_count; j++) {
            Coefficients given;
            if (!pair_serves(pair, i + 1, j + 1) || !pair_coefficients(pair, i + 1, j + 1, &given))
                continue;
            double *row = model_row(model, i, j);
            if (given.vdw_cutoff > 0 && pair_potential(pair)->derive)
                fill_vdw(self, &given, run, model, row);
            if (style_traits(pair->style).coulomb == COULOMB_CUT)
                shape.cutoff = given.coulomb_cutoff / model->units.length;
            row[ROW_COULOMB_CUTOFF] = shape.cutoff * shape.cutoff;
            for (int k = 0; k < COULOMB_PARAMETERS; k++)
                row[row_coulomb_index(pair->style) + k] = shape.parameters[k];
        }
    if (pair->tail && pair_potential(pair)->tail)
        add_tails(model, pair_potential(pair), run);
}

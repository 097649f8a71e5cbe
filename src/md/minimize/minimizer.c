#include "md/minimize/minimizer.h"

#include "md/minimize/minimizer_kernels.h"

/* So that an energy that tends to zero can meet a relative tolerance. */
static const double LEAST_ENERGY_MAGNITUDE = 1e-8;

void minimizer_read_tally(Minimizer *minimizer) {
    Simulation *simulation = minimizer->run.simulation;
    timer_enter(&simulation->statistics.timer, PHASE_OTHER);
    double energy = simulation_fix_energy(simulation);
    const double *tally = array_read(&simulation->tally, HOST);
    for (int slot = ENERGY_VDW; slot <= ENERGY_IMPROPER; slot++)
        energy += slot == CUTOFF_TIES ? 0 : tally[slot];
    if (minimizer->relax) {
        const Box *box = system_box(&simulation->system, HOST);
        energy += box_relax_energy(minimizer->relax, box);
        minimizer->cell_force = box_relax_force(minimizer->relax, box, tally);
    }
    minimizer->energy = minimizer->energy_scale * energy;
}

bool minimizer_evaluate(Minimizer *minimizer) {
    Run *run = &minimizer->run;
    run->simulation->revision++;
    run->fix_step.level = TALLY_ENERGY;
    TRY(run_update_lists(run));
    TRY(forces_compute(&run->forces, minimizer->demand));
    TRY(run_fixes(run, FIX_AFTER_FORCES));
    minimizer_read_tally(minimizer);
    minimizer->result->evaluations++;
    return true;
}

Products minimizer_products(Minimizer *minimizer, Array *a, Array *b) {
    Side side = minimizer_side(minimizer);
    double sums[PRODUCT_COUNT];
    sum_vector_products_launch(side, minimizer->atoms->count,
                               &(VectorProductsArgs){array_read(a, side), array_read(b, side)},
                               kernel_mailbox(side));
    kernel_collect(side, sums, PRODUCT_COUNT);
    comm_sum(minimizer->run.simulation->comm, sums, PRODUCT_COUNT);
    return (Products){sums[PRODUCT_AA], sums[PRODUCT_AB], sums[PRODUCT_BB]};
}

Extremes minimizer_extremes(Minimizer *minimizer, Array *vectors) {
    Atoms *atoms = minimizer->atoms;
    Side side = minimizer_side(minimizer);
    double most[EXTREME_COUNT];
    find_vector_extremes_launch(side, atoms->count,
                                &(VectorExtremesArgs){members_of(atoms, GROUP_ALL, side),
                                                      array_read(&atoms->mass, side),
                                                      array_read(vectors, side)},
                                kernel_mailbox(side));
    kernel_collect(side, most, EXTREME_COUNT);
    comm_max(minimizer->run.simulation->comm, most, EXTREME_COUNT);
    return (Extremes){fmax(most[EXTREME_COMPONENT], 0), sqrt(fmax(most[EXTREME_SQUARE], 0)),
                      fmax(most[EXTREME_OVER_MASS], 0)};
}

static double two_norm(const Minimizer *minimizer, double squared_force) {
    return sqrt(squared_force + strain_dot(minimizer->cell_force, minimizer->cell_force));
}

static double largest_force(Minimizer *minimizer, ForceNorm norm) {
    Extremes extremes = minimizer_extremes(minimizer, &minimizer->atoms->force);
    return fmax(norm == NORM_INF ? extremes.component : extremes.length,
                strain_largest(minimizer->cell_force));
}

Standing minimizer_standing(Minimizer *minimizer) {
    Array *force = &minimizer->atoms->force;
    return (Standing){minimizer->energy,
                      two_norm(minimizer, minimizer_products(minimizer, force, force).aa),
                      largest_force(minimizer, NORM_INF)};
}

bool minimizer_energy_has_settled(const Minimizer *minimizer) {
    double now = minimizer->energy, before = minimizer->result->previous_energy;
    double magnitude = (fabs(now) + fabs(before) + LEAST_ENERGY_MAGNITUDE) / 2;
    return fabs(now - before) < minimizer->settings->tolerances.energy * magnitude;
}

bool minimizer_force_has_vanished(Minimizer *minimizer, double squared_force) {
    const MinimizeSettings *settings = minimizer->settings;
    double size = settings->norm == NORM_TWO ? two_norm(minimizer, squared_force)
                                             : largest_force(minimizer, settings->norm);
    return size < settings->tolerances.force;
}

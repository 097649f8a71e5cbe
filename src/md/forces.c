#include "md/forces.h"

/* Ties are far rarer than this by chance, and far commoner on a lattice with a shell at the cutoff.
 */
static const double TIES_PER_ATOM_OF_A_LATTICE = 0.02;

static bool check_styles(Simulation *simulation, double *cutoff) {
    const Pair *pair = simulation->pair;
    bool needs_kspace = pair && pair_needs_kspace(pair);
    if (needs_kspace && !simulation->kspace)
        return FAIL("pair style %s needs a kspace style, such as 'kspace_style pppm 1e-5'",
                    pair_style_name(pair));
    if (simulation->kspace && !needs_kspace)
        return FAIL("a kspace style needs a pair style that ends in coul/long");
    return !pair || pair_check(pair, &simulation->system, cutoff);
}

static bool box_changes(const Simulation *simulation) {
    for (const Fix *fix = simulation->fixes; fix; fix = fix->next)
        if (fix->changes_box)
            return true;
    return false;
}

static bool make_terms(Forces *forces) {
    Simulation *simulation = forces->simulation;
    const Placement *placement = &simulation->placement;
    Neighborhood *neighborhood = &forces->neighborhood;
    PairRun pair = {.system = &simulation->system,
                    .comm = simulation->comm,
                    .grid = &neighborhood->grid,
                    .list_kind = neighborhood->list_kind,
                    .side = placement->pair,
                    .precision = placement->precision,
                    .list_cutoff = neighborhood->cutoff + simulation->neighbor.skin};
    ForceTerm *kspace_term = NULL;
    if (simulation->kspace) {
        KspaceRun kspace = {.system = &simulation->system,
                            .comm = simulation->comm,
                            .decomposition = &simulation->decomposition,
                            .log = simulation->log,
                            .side = placement->kspace,
                            .atom_side = placement->atoms,
                            .precision = placement->precision,
                            .cutoff = pair_coulomb_cutoff(simulation->pair),
                            .box_changes = box_changes(simulation)};
        TRY(kspace_term_new(simulation->kspace, &kspace, &kspace_term, &pair.g_ewald));
    }
    forces->pair_run = pair;
    /* The pair term is first, since it alone gives the ghosts forces. */
    if (neighborhood->cutoff > 0)
        forces->terms[forces->term_count++] = pair_term_new(simulation->pair, &pair);
    if (kspace_term)
        forces->terms[forces->term_count++] = kspace_term;
    return true;
}

static ForceStep force_step(Simulation *simulation, TallyLevel level) {
    return (ForceStep){.system = &simulation->system,
                       .atom_side = simulation->placement.atoms,
                       .level = level,
                       .tally = &simulation->tally,
                       .forces_unset = true};
}

static bool refresh_terms(Forces *forces) {
    Atoms *atoms = &forces->simulation->system.atoms;
    int ghosts = neighborhood_has_ghost_forces(&forces->neighborhood) ? atoms->ghost_count : 0;
    array_reset(&atoms->force, (size_t)atoms->count + (size_t)ghosts);
    ForceStep step = force_step(forces->simulation, TALLY_FORCES);
    for (int t = 0; t < forces->term_count; t++)
        TRY(forces->terms[t]->refresh(forces->terms[t], &step));
    return true;
}

bool forces_init(Forces *forces, Simulation *simulation) {
    double cutoff = 0;
    *forces = (Forces){0};
    TRY(check_styles(simulation, &cutoff));
    forces->simulation = simulation;
    neighborhood_init(&forces->neighborhood, simulation, cutoff);
    return neighborhood_rebuild(&forces->neighborhood) && make_terms(forces) &&
           refresh_terms(forces);
}

void forces_release(Forces *forces) {
    for (int t = 0; t < forces->term_count; t++)
        forces->terms[t]->destroy(forces->terms[t]);
    if (forces->simulation)
        neighborhood_release(&forces->neighborhood);
}

bool forces_rebuild(Forces *forces) {
    forces->simulation->statistics.builds++;
    return neighborhood_rebuild(&forces->neighborhood) && refresh_terms(forces);
}

void forces_update_ghosts(Forces *forces) {
    timer_enter(&forces->simulation->statistics.timer, PHASE_COMM);
    if (forces->neighborhood.cutoff > 0)
        halo_forward_positions(&forces->neighborhood.halo);
}

static void start_terms(Forces *forces, Side side, const ForceStep *step) {
    for (int t = 0; t < forces->term_count; t++) {
        ForceTerm *term = forces->terms[t];
        if (term->side != side)
            continue;
        timer_enter(&forces->simulation->statistics.timer, term->phase);
        term->start(term, step);
    }
}

void forces_compute(Forces *forces, TallyLevel level) {
    Simulation *simulation = forces->simulation;
    Timer *timer = &simulation->statistics.timer;
    ForceStep step = force_step(simulation, level);
    for (int t = 0; t < forces->term_count; t++) {
        timer_enter(timer, forces->terms[t]->phase);
        forces->terms[t]->prepare(forces->terms[t], &step);
    }
    if (level > TALLY_FORCES)
        array_zero(&simulation->tally, step.atom_side);

    /* What the host's terms fetch is ready here, and travels while the device's terms run. */
    device_mark();
    start_terms(forces, DEVICE, &step);
    if (!simulation->placement.overlap)
        device_wait();
    start_terms(forces, HOST, &step);

    for (int t = 0; t < forces->term_count; t++) {
        timer_enter(timer, forces->terms[t]->phase);
        forces->terms[t]->finish(forces->terms[t], &step);
        step.forces_unset = false;
    }
    if (step.forces_unset)
        array_zero(&simulation->system.atoms.force, step.atom_side);
    if (neighborhood_has_ghost_forces(&forces->neighborhood)) {
        timer_enter(timer, PHASE_COMM);
        halo_return_forces(&forces->neighborhood.halo);
    }
    if (level > TALLY_FORCES) {
        comm_sum_array(simulation->comm, &simulation->tally);
        simulation->tally_level = level;
        simulation->tally_step = simulation->clock.step;
    }
}

/* A whole shell of a perfect lattice can lie at the cutoff, and which of its pairs count then rests
 * on the last bit of a double. The first step ends that, so only these forces need the precision.
 */
void forces_compute_first(Forces *forces) {
    Simulation *simulation = forces->simulation;
    forces_compute(forces, TALLY_ENERGY);
    double ties = ((const double *)array_read(&simulation->tally, HOST))[CUTOFF_TIES];
    if (!(ties > TIES_PER_ATOM_OF_A_LATTICE * (double)simulation->system.atoms.total))
        return;
    log_printf(simulation->log,
               "%.0f pairs are at the cutoff, so the first pair forces are computed in double\n",
               ties);
    PairRun in_double = forces->pair_run;
    in_double.precision = PRECISION_DOUBLE;
    ForceTerm *usual = forces->terms[0], *exact = pair_term_new(simulation->pair, &in_double);
    ForceStep step = force_step(simulation, TALLY_FORCES);
    exact->refresh(exact, &step);
    forces->terms[0] = exact;
    forces_compute(forces, TALLY_ENERGY);
    forces->terms[0] = usual;
    exact->destroy(exact);
}

/* The order of the work in one evaluation of the forces, so that the two sides work at the same
 * time and messages travel behind other work. */
#include "md/forces.h"

#include "comm/loans.h"

/* A term on the other side gets its input only after the interior, and would start that late. */
static bool has_terms_on_both_sides(const Simulation *simulation) {
    for (int t = 0; t < simulation->terms.count; t++)
        if (simulation->terms.at[t]->side != simulation->placement.atoms)
            return true;
    return false;
}

static bool starts_with_interior(const Forces *forces, int index) {
    const Simulation *simulation = forces->simulation;
    const ForceTerm *term = simulation->terms.at[index];
    return forces->ghosts_lag && term->start_interior &&
           !simulation->terms.on_charge_sites[index] && !has_terms_on_both_sides(simulation);
}

/* Kspace uses no ghost. Per-atom shares go home with the forces, in the usual way. */
static bool first_term_takes_halo(const Forces *forces, const ForceStep *step) {
    const Simulation *simulation = forces->simulation;
    const ForceTerms *terms = &simulation->terms;
    bool has_other_users = forces->neighborhood.is_bonded || forces->sites.exist || step->shares;
    for (int t = 1; t < terms->count; t++)
        has_other_users |= terms->at[t]->phase != PHASE_KSPACE;
    return simulation->comm->size > 1 && simulation->placement.mode == MODE_CPU &&
           terms->count > 0 && terms->at[0]->sends_sites && !has_other_users &&
           !forces->halo_is_timed;
}

static bool returns_ghost_forces(const Forces *forces, const ForceStep *step) {
    return neighborhood_has_ghost_forces(&forces->neighborhood) && !forces->omits_halo &&
           !(step->halo && forces->simulation->terms.at[0]->returns_sums);
}

/* Kspace puts no force on a ghost. With no device to overlap, it hides the ghosts' way home. */
static bool runs_behind_return(const Forces *forces, int index) {
    const Simulation *simulation = forces->simulation;
    return simulation->terms.at[index]->phase == PHASE_KSPACE && simulation->comm->size > 1 &&
           simulation->placement.mode == MODE_CPU && !forces->sites.exist;
}

/* The step as one term sees it. */
static ForceStep step_of_term(Forces *forces, int index, const ForceStep *step) {
    const ForceTerms *terms = &forces->simulation->terms;
    ForceStep own = *step;
    own.interior_is_started = starts_with_interior(forces, index);
    own.may_defer = terms->at[index]->finish_deferred != NULL;
    own.may_write_early =
        index == 0 && terms->at[0]->side == step->atom_side && !terms->on_charge_sites[0];
    if (!step->shares)
        return own;
    AtomShares *shares = terms->on_charge_sites[index] ? &forces->sites.shares : step->shares;
    ForcePart part = terms->at[index]->phase == PHASE_KSPACE ? PART_KSPACE : PART_PAIR;
    own.atom_energy = &shares->energy[part];
    own.atom_virial = &shares->virial[part];
    return own;
}

/* A GPU runs kspace and the bonded terms beside the pairs, since their many small kernels leave
 * much of it idle. The bonded terms add to the pairs' per-atom shares, and so wait on such steps.
 */
static bool runs_on_branch(const Forces *forces, const ForceTerm *term, const ForceStep *step) {
    bool is_apart = term->phase == PHASE_KSPACE || term->suits_branch ||
                    (term->phase == PHASE_BOND && !step->shares);
    return is_apart && term->side == DEVICE && forces->simulation->placement.overlap &&
           !forces->is_being_tuned;
}

/* Pairs take all of a GPU, so on one rank kspace gets its work in first. */
static bool runs_first(const Forces *forces, const ForceTerm *term, const ForceStep *step) {
    return term->phase == PHASE_KSPACE && runs_on_branch(forces, term, step) &&
           forces->simulation->comm->size == 1;
}

static void fork_branch(const Forces *forces, const ForceStep *step) {
    const ForceTerms *terms = &forces->simulation->terms;
    for (int t = 0; t < terms->count; t++)
        if (runs_on_branch(forces, terms->at[t], step) && !runs_first(forces, terms->at[t], step)) {
            device_fork();
            return;
        }
}

static bool start_term(Forces *forces, int index, const ForceStep *step) {
    RunStatistics *statistics = &forces->simulation->statistics;
    ForceTerm *term = forces->simulation->terms.at[index];
    timer_enter(&statistics->timer, term->phase);
    double started = wall_seconds();
    ForceStep own = step_of_term(forces, index, step);
    if (runs_on_branch(forces, term, step))
        device_branch();
    bool ok = term->start(term, &own);
    device_resume();
    if (term->side == HOST && term->phase == PHASE_KSPACE)
        statistics->host_kspace_seconds += wall_seconds() - started;
    return ok;
}

static bool start_terms(Forces *forces, Side side, const ForceStep *step) {
    const ForceTerms *terms = &forces->simulation->terms;
    for (int t = 0; t < terms->count; t++)
        if (terms->at[t]->side == side && !runs_behind_return(forces, t) &&
            !runs_first(forces, terms->at[t], step))
            TRY(start_term(forces, t, step));
    return true;
}

/* Calls a method of a term, with the charge sites for atoms if it acts on them. */
static void call_term(Forces *forces, int index, void (*method)(ForceTerm *, const ForceStep *),
                      const ForceStep *step) {
    const ForceTerms *terms = &forces->simulation->terms;
    timer_enter(&forces->simulation->statistics.timer, terms->at[index]->phase);
    if (terms->on_charge_sites[index])
        charge_sites_swap(&forces->sites);
    ForceStep own = step_of_term(forces, index, step);
    method(terms->at[index], &own);
    if (terms->on_charge_sites[index])
        charge_sites_swap(&forces->sites);
}

static void move_ghosts_behind_interior(Forces *forces, const ForceStep *step) {
    const ForceTerms *terms = &forces->simulation->terms;
    Halo *halo = &forces->neighborhood.halo;
    bool moves = !forces->omits_halo && !step->halo;
    if (moves)
        halo_begin_positions(halo);
    for (int t = 0; t < terms->count; t++)
        if (starts_with_interior(forces, t))
            call_term(forces, t, terms->at[t]->start_interior, step);
    timer_enter(&forces->simulation->statistics.timer, PHASE_COMM);
    if (moves)
        halo_finish_positions(halo);
}

/* Sets *has_begun if there is such a term. */
static bool start_first_terms(Forces *forces, const ForceStep *step, bool *has_begun) {
    const ForceTerms *terms = &forces->simulation->terms;
    for (int t = 0; t < terms->count; t++)
        if (runs_first(forces, terms->at[t], step)) {
            device_branch();
            call_term(forces, t, terms->at[t]->prepare, step);
            TRY(start_term(forces, t, step));
            *has_begun = true;
        }
    return true;
}

static void prepare_terms(Forces *forces, ForceStep step) {
    const ForceTerms *terms = &forces->simulation->terms;
    Images images = forces->images_lag ? halo_images(&forces->neighborhood.halo) : (Images){0};
    for (int t = 0; t < terms->count; t++) {
        step.images = forces->images_lag ? &images : NULL;
        if (!runs_first(forces, terms->at[t], &step))
            call_term(forces, t, terms->at[t]->prepare, &step);
        forces->images_lag = false;
    }
}

/* Finishes the terms that need no start if `early`, else the rest. Without `has_early`, all are
 * late. */
static void finish_terms(Forces *forces, ForceStep *step, bool has_early, bool early) {
    const ForceTerms *terms = &forces->simulation->terms;
    for (int t = 0; t < terms->count; t++)
        if ((has_early && terms->at[t]->needs_no_start) == early &&
            !runs_behind_return(forces, t)) {
            call_term(forces, t, terms->at[t]->finish, step);
            step->forces_unset = false;
        }
}

static bool run_terms(Forces *forces, ForceStep step) {
    Simulation *simulation = forces->simulation;
    bool kspace_has_begun = false;
    TRY(start_first_terms(forces, &step, &kspace_has_begun));
    prepare_terms(forces, step);
    neighborhood_begin_check(&forces->neighborhood);
    if (step.level > TALLY_FORCES)
        array_zero(step.tally, step.atom_side);
    /* Small kernels cost nothing while kspace has the GPU. */
    bool has_early = kspace_has_begun && !neighborhood_has_ghost_forces(&forces->neighborhood);
    finish_terms(forces, &step, has_early, true);

    /* What the host's terms fetch is ready here, and travels while the device's terms run. */
    if (simulation->placement.pair == DEVICE && simulation->placement.kspace == HOST)
        device_mark();
    fork_branch(forces, &step);
    bool started = start_terms(forces, DEVICE, &step);
    device_merge();
    TRY(started);
    neighborhood_end_check(&forces->neighborhood); /* here, since it ends a graph */
    if (!simulation->placement.overlap)
        device_wait();
    TRY(start_terms(forces, HOST, &step));

    finish_terms(forces, &step, has_early, false);
    if (step.forces_unset)
        array_zero(&simulation->system.atoms.force, step.atom_side);
    return true;
}

/* The pairs at the ends of CHARMM's dihedrals count as pairs. */
static void open_shares(Forces *forces, ForceStep *step) {
    Simulation *simulation = forces->simulation;
    const int64_t *terms = simulation->system.topology.total;
    bool exists[FORCE_PART_COUNT] = {[PART_PAIR] = simulation->pair || terms[DIHEDRALS] > 0,
                                     [PART_KSPACE] = simulation->kspace != NULL};
    for (int kind = 0; kind < TERM_KINDS; kind++)
        exists[PART_BOND + kind] = terms[kind] > 0;
    for (ForcePart part = 0; part < FORCE_PART_COUNT; part++)
        if (exists[part])
            atom_shares_open(&simulation->shares, part, &step->system->atoms, step->atom_side);
    step->shares = &simulation->shares;
}

static bool run_last_terms(Forces *forces, ForceStep step) {
    const ForceTerms *terms = &forces->simulation->terms;
    ForceStep adding = step;
    adding.forces_unset = false;
    for (int t = 0; t < terms->count; t++)
        if (runs_behind_return(forces, t)) {
            TRY(start_term(forces, t, &adding));
            call_term(forces, t, terms->at[t]->finish, &adding);
        }
    for (int t = 0; t < terms->count; t++)
        if (terms->at[t]->finish_deferred)
            call_term(forces, t, terms->at[t]->finish_deferred, &step);
    return true;
}

static void return_ghost_shares(Halo *halo, const ForceStep *step) {
    for (ForcePart part = 0; step->shares && part < FORCE_PART_COUNT; part++)
        if (step->shares->is_open[part]) {
            halo_return(halo, step->atom_side, &step->shares->energy[part]);
            halo_return(halo, step->atom_side, &step->shares->virial[part]);
        }
}

/* The last terms, the rest of the interior, and the sum of the tally, hide the return of the forces
 * on ghosts. */
static bool gather_results(Forces *forces, const ForceStep *step) {
    Simulation *simulation = forces->simulation;
    Halo *halo = &forces->neighborhood.halo;
    Array *force = &simulation->system.atoms.force;
    bool returns = returns_ghost_forces(forces, step);
    if (returns) {
        timer_enter(&simulation->statistics.timer, PHASE_COMM);
        halo_begin_return(halo, step->atom_side, force);
    }
    bool ok = run_last_terms(forces, *step);
    if (ok && step->level > TALLY_FORCES)
        comm_sum_array(simulation->comm, step->tally);
    if (returns) {
        timer_enter(&simulation->statistics.timer, PHASE_COMM);
        halo_finish_return(halo, step->atom_side, force);
        return_ghost_shares(halo, step);
    }
    return ok;
}

/* The first term can set the forces only on the ghosts that it knows of. And if it defers work, it
 * would set those on owned atoms after other terms have added to them. */
static bool first_term_may_set_forces(const Forces *forces) {
    const Simulation *simulation = forces->simulation;
    bool may_come_late = simulation->comm->size > 1 && simulation->placement.pair == HOST;
    return !neighborhood_has_bonded_ghosts(&forces->neighborhood) && !forces->sites.exist &&
           !(may_come_late && simulation->terms.count > 1);
}

bool forces_compute(Forces *forces, Demand demand) {
    Simulation *simulation = forces->simulation;
    ForceStep step = forces_term_step(forces, demand.level);
    step.trace_only = demand.trace_only;
    atom_shares_begin(&simulation->shares, &simulation->system.atoms, demand.per_atom);
    if (demand.per_atom)
        open_shares(forces, &step);
    if (!first_term_may_set_forces(forces)) {
        array_zero(&simulation->system.atoms.force, step.atom_side);
        step.forces_unset = false;
    }
    if (first_term_takes_halo(forces, &step))
        step.halo = &forces->neighborhood.halo;
    if (forces->pair_run.loans)
        loans_expect_meeting(forces->pair_run.loans,
                             neighborhood_is_due(&forces->neighborhood, step.step + 1));
    if (forces->ghosts_lag)
        move_ghosts_behind_interior(forces, &step);
    if (forces->sites.exist)
        charge_sites_place(&forces->sites);
    TRY(run_terms(forces, step));
    if (forces->sites.exist)
        charge_sites_spread(&forces->sites);
    TRY(gather_results(forces, &step));
    forces->ghosts_lag = false;
    if (demand.level > TALLY_FORCES && !demand.trace_only) {
        simulation->tally_level = demand.level;
        simulation->tallied_per_atom = demand.per_atom;
        simulation->tally_step = simulation->clock.step;
    }
    return true;
}

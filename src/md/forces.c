#include "md/forces.h"

#include "base/memory.h"
#include "bonded/term.h"
#include "md/halo_timing.h"
#include "md/splitting.h"
#include "pair/reaxff/qeq.h"

#include <omp.h>

/* Ties are far rarer than this by chance, and far commoner on a lattice with a shell at the cutoff.
 */
static const double TIES_PER_ATOM_OF_A_LATTICE = 0.02;

static bool check_kspace(const Simulation *simulation, const PairNeeds *needs) {
    const Pair *pair = simulation->pair;
    bool needs_kspace = pair && pair_needs_kspace(pair);
    if (needs_kspace && !simulation->kspace)
        return FAIL("pair style %s needs a kspace style, such as 'kspace_style pppm 1e-5'",
                    pair_style_name(pair));
    if (simulation->kspace && !needs_kspace)
        return FAIL("a kspace style needs a pair style that ends in coul/long, or a table with the "
                    "keyword pppm");
    bool has_sites = needs->water.oxygen_type != 0;
    if (simulation->kspace && has_sites != kspace_is_for_tip4p(simulation->kspace))
        return FAIL("pair style %s needs kspace style %s", pair_style_name(pair),
                    has_sites ? "pppm/tip4p" : "pppm or ewald");
    return true;
}

static bool find_field(const Simulation *simulation, Qeq *qeq) {
    qeq->field = NULL;
    for (const Fix *fix = simulation->fixes; fix; fix = fix->next) {
        if (fix->field && qeq->field)
            return FAIL("charges are equilibrated in one electric field, and fix '%s' is a second",
                        fix->id);
        if (fix->field)
            qeq->field = fix->field;
    }
    return true;
}

/* The part of a PairRun that the script alone decides. */
static bool describe_pair_run(Simulation *simulation, PairRun *run) {
    *run = (PairRun){.system = &simulation->system,
                     .comm = simulation->comm,
                     .log = simulation->log,
                     .side = simulation->placement.pair,
                     .precision = simulation->placement.precision,
                     .skin = simulation->neighbor.skin};
    for (const Fix *fix = simulation->fixes; fix; fix = fix->next) {
        if (!fix->qeq)
            continue;
        run->equilibrated = pair_find(simulation->pair, "reaxff");
        if (!run->equilibrated)
            return FAIL("fix %s needs pair style reaxff", fix->style);
        if (simulation->kspace)
            return FAIL("a kspace style cannot act on the charges of fix %s", fix->style);
        if (run->qeq)
            return FAIL("fix '%s' is the second to equilibrate charges; unfix one of them",
                        fix->id);
        run->qeq = fix->qeq;
    }
    return !run->qeq || find_field(simulation, run->qeq);
}

static bool box_changes(const Simulation *simulation) {
    for (const Fix *fix = simulation->fixes; fix; fix = fix->next)
        if (fix->changes_box)
            return true;
    return false;
}

/* A run too short to gain from another splitting keeps LAMMPS's, and so its ecoul and elong. */
static bool may_limit_band(Simulation *simulation) {
    enum { FEWEST_STEPS = 25, FEWEST_ATOM_STEPS = 250000 };
    double steps = (double)(simulation->clock.last_step - simulation->clock.first_step);
    bool is_long = steps >= FEWEST_STEPS &&
                   steps * (double)simulation->system.atoms.total >= FEWEST_ATOM_STEPS;
    return simulation->placement.tune && !simulation->statistics.minimization &&
           (is_long || simulation->tuning.eager || simulation->tuning.settled) &&
           splitting_is_free(simulation);
}

static bool add_bonded_term(Forces *forces, Log *log) {
    Simulation *simulation = forces->simulation;
    BondedRun run = {.system = &simulation->system,
                     .comm = simulation->comm,
                     .setup_log = log,
                     .log = simulation->log,
                     .pair = simulation->pair,
                     .locator = neighborhood_locator(&forces->neighborhood)};
    for (const Fix *fix = simulation->fixes; fix; fix = fix->next)
        if (fix->ties)
            run.ties = fix->ties;
    return bonded_add_term(simulation->bonded, &run, &simulation->terms);
}

/* Waits are a little slower with loans, which only short steps would notice. They also change the
 * order in which some MPI libraries add, so the transport has no say in this. */
static bool wants_loans(const Simulation *simulation) {
    enum { FEWEST_ATOMS_PER_RANK = 2000 };
    const Comm *comm = simulation->comm;
    return simulation->placement.mode == MODE_CPU && comm->size > 1 &&
           simulation->system.atoms.total >= (int64_t)FEWEST_ATOMS_PER_RANK * comm->size &&
           comm_max_int64(comm, omp_get_max_threads()) == 1;
}

static bool make_terms(Forces *forces, Log *log) {
    Simulation *simulation = forces->simulation;
    const Placement *placement = &simulation->placement;
    Neighborhood *neighborhood = &forces->neighborhood;
    PairRun *pair = &forces->pair_run;
    pair->log = log;
    pair->side = placement->pair;
    pair->skin = neighborhood->skin;
    pair->grid = &neighborhood->grid;
    pair->halo = &neighborhood->halo;
    pair->locator = neighborhood_locator(neighborhood);
    if (wants_loans(simulation))
        pair->loans = loans_open(simulation->comm, &simulation->statistics.timer,
                                 placement->transport.links[HOST] != NULL);
    pair->knows_drift = simulation->neighbor.check;
    pair->list_kind = neighborhood->list_kind;
    pair->list_cutoff = neighborhood->cutoff + pair->skin;
    ForceTerm *kspace_term = NULL;
    if (simulation->kspace) {
        KspaceRun kspace = {.system = &simulation->system,
                            .comm = simulation->comm,
                            .transport = placement->transport,
                            .decomposition = &simulation->decomposition,
                            .log = log,
                            .side = placement->kspace,
                            .atom_side = placement->atoms,
                            .precision = placement->precision,
                            .cutoff = pair_coulomb_cutoff(simulation->pair),
                            .coarsening = forces->knobs.coulomb_scale,
                            .may_limit_band = may_limit_band(simulation),
                            .spreading = forces->knobs.spreading,
                            .box_changes = box_changes(simulation),
                            .earlier = forces->kspace};
        TRY(kspace_term_new(simulation->kspace, &kspace, &kspace_term, &forces->kspace));
        pair->g_ewald = forces->kspace.g_ewald;
        pair->band = forces->kspace.band;
        pair->ewald_cutoff = forces->kspace.cutoff;
    }
    /* The pair's terms are first, since they set the forces on the ghosts too. */
    ForceTerms *terms = &simulation->terms;
    bool made = neighborhood->cutoff == 0 || pair_add_terms(simulation->pair, pair, terms);
    if (kspace_term) {
        terms->on_charge_sites[terms->count] = forces->sites.exist;
        terms->at[terms->count++] = kspace_term;
    }
    return made;
}

ForceStep forces_term_step(Forces *forces, TallyLevel level) {
    Simulation *simulation = forces->simulation;
    return (ForceStep){.system = &simulation->system,
                       .atom_side = simulation->placement.atoms,
                       .level = level,
                       .tally = &simulation->tally,
                       .timer = &simulation->statistics.timer,
                       .forces_unset = true,
                       .step = simulation->clock.step,
                       .first = simulation->clock.step == simulation->clock.first_step};
}

FixStep forces_fix_step(Forces *forces, TallyLevel level) {
    FixStep step = simulation_fix_step(forces->simulation);
    step.level = level;
    step.halo = &forces->neighborhood.halo;
    step.locator = neighborhood_locator(&forces->neighborhood);
    return step;
}

static bool refresh_fixes(Forces *forces) {
    FixStep step = forces_fix_step(forces, TALLY_FORCES);
    for (Fix *fix = forces->simulation->fixes; fix; fix = fix->next)
        TRY(!fix->methods->after_rebuild || fix->methods->after_rebuild(fix, &step));
    return true;
}

/* Fixes go before terms, as a constraint takes over bonds and angles from theirs. Only a list that
 * is not waited for goes first, to keep the GPU busy meanwhile. */
static bool refresh_terms(Forces *forces) {
    Atoms *atoms = &forces->simulation->system.atoms;
    int ghosts = neighborhood_has_ghost_forces(&forces->neighborhood) ? atoms->ghost_count : 0;
    array_reset(&atoms->force, (size_t)atoms->count + (size_t)ghosts);
    ForceStep step = forces_term_step(forces, TALLY_FORCES);
    const ForceTerms *terms = &forces->simulation->terms;
    bool presumes = forces->neighborhood.may_presume && terms->count > 0 &&
                    terms->at[0]->lists_fell_short && !forces->sites.exist;
    step.may_presume = presumes;
    TRY(!presumes || terms->at[0]->refresh(terms->at[0], &step));
    step.may_presume = false;
    TRY(refresh_fixes(forces));
    TRY(!forces->sites.exist || charge_sites_refresh(&forces->sites));
    for (int t = presumes; t < terms->count; t++)
        TRY(terms->at[t]->refresh(terms->at[t], &step));
    return true;
}

/* How far apart two atoms can interact, if the Coulomb cutoff is scaled so. */
static double cutoff_with_sites(const Forces *forces, double coulomb_scale) {
    const Simulation *simulation = forces->simulation;
    if (!simulation->kspace || !simulation->pair)
        return forces->needs.cutoff;
    return fmax(forces->needs.cutoff, coulomb_scale * pair_coulomb_cutoff(simulation->pair) +
                                          2 * forces->needs.water.site_distance);
}

bool forces_init(Forces *forces, Simulation *simulation) {
    *forces = (Forces){.simulation = simulation};
    simulation->system.has_charmm_constant = pair_has_charmm_constant(simulation->pair);
    TRY(describe_pair_run(simulation, &forces->pair_run));
    TRY(!simulation->pair || pair_check(simulation->pair, &forces->pair_run, &forces->needs));
    simulation->pair_cutoff = cutoff_with_sites(forces, 1);
    return check_kspace(simulation, &forces->needs);
}

static void destroy_terms(ForceTerms *terms) {
    for (int t = 0; t < terms->count; t++)
        terms->at[t]->destroy(terms->at[t]);
    *terms = (ForceTerms){0};
}

void forces_release(Forces *forces) {
    if (!forces->neighborhood.simulation)
        return;
    loans_close(forces->pair_run.loans);
    forces->pair_run.loans = NULL;
    destroy_terms(&forces->simulation->terms);
    charge_sites_release(&forces->sites);
    neighborhood_release(&forces->neighborhood);
}

static void record_settings(Forces *forces) {
    RunStatistics *statistics = &forces->simulation->statistics;
    statistics->mode = forces->knobs.mode;
    statistics->skin = forces->knobs.skin;
    statistics->spreading = forces->knobs.spreading;
    statistics->coulomb_cutoff = forces->kspace.cutoff;
    statistics->mesh = forces->kspace.mesh;
    statistics->list_cutoff = forces->pair_run.list_cutoff;
    statistics->list_kind = list_kind_name(forces->neighborhood.list_kind);
}

static bool begin(Forces *forces, Knobs knobs, Log *log) {
    Simulation *simulation = forces->simulation;
    PairNeeds needs = forces->needs;
    needs.cutoff = cutoff_with_sites(forces, knobs.coulomb_scale);
    forces->knobs = knobs;
    placement_set_mode(&simulation->placement, knobs.mode);
    timer_move(&simulation->statistics.timer, simulation->placement.atoms);
    neighborhood_init(&forces->neighborhood, simulation, needs, knobs.skin);
    TRY(charge_sites_init(&forces->sites, &forces->neighborhood, needs.water));
    TRY(neighborhood_rebuild(&forces->neighborhood));
    TRY(make_terms(forces, log));
    TRY(add_bonded_term(forces, log));
    record_settings(forces);
    return refresh_terms(forces);
}

bool forces_begin(Forces *forces, Knobs knobs) {
    return begin(forces, knobs, forces->simulation->log);
}

bool forces_change_knobs(Forces *forces, Knobs knobs) {
    static Log silent;
    timer_enter(&forces->simulation->statistics.timer, PHASE_OTHER);
    forces_release(forces);
    return begin(forces, knobs, &silent);
}

bool forces_update(Forces *forces, bool rebuild) {
    RunStatistics *statistics = &forces->simulation->statistics;
    statistics->builds += rebuild;
    if (rebuild && kspace_is_outgrown(&forces->kspace, &forces->simulation->system))
        return forces_change_knobs(forces, forces->knobs);
    if (rebuild) {
        TRY(neighborhood_rebuild(&forces->neighborhood));
        forces->neighborhood.grid.drift = 0;
        return refresh_terms(forces);
    }
    if (!neighborhood_has_ghosts(&forces->neighborhood))
        return true;
    const ForceTerms *terms = &forces->simulation->terms;
    forces->ghosts_lag = forces->simulation->comm->size > 1;
    forces->images_lag = !forces->ghosts_lag && !forces->sites.exist && terms->count > 0 &&
                         terms->at[0]->moves_images;
    if (forces->images_lag)
        return true;
    timer_enter(&statistics->timer, PHASE_COMM);
    if (!forces->ghosts_lag)
        halo_forward_positions(&forces->neighborhood.halo);
    return true;
}

bool forces_confirm(Forces *forces, Demand demand) {
    forces->neighborhood.may_presume = false;
    TRY(neighborhood_confirm(&forces->neighborhood));
    const ForceTerms *terms = &forces->simulation->terms;
    ForceTerm *first = terms->count > 0 ? terms->at[0] : NULL;
    if (!first || !first->lists_fell_short || !first->lists_fell_short(first))
        return true;
    ForceStep step = forces_term_step(forces, TALLY_FORCES);
    return first->refresh(first, &step) && forces_compute(forces, demand);
}

/* Stands terms in double in for the pair style's, for one evaluation. */
static bool compute_in_double(Forces *forces, Demand demand) {
    Simulation *simulation = forces->simulation;
    PairRun in_double = forces->pair_run;
    in_double.precision = PRECISION_DOUBLE;
    ForceTerms usual = simulation->terms, exact = {0};
    ForceStep step = forces_term_step(forces, TALLY_FORCES);
    bool ok = pair_add_terms(simulation->pair, &in_double, &exact);
    for (int t = 0; t < exact.count && ok; t++) {
        simulation->terms.at[t] = exact.at[t];
        ok = exact.at[t]->refresh(exact.at[t], &step);
    }
    ok = ok && forces_compute(forces, demand);
    simulation->terms = usual;
    destroy_terms(&exact);
    return ok;
}

/* A whole shell of a perfect lattice can lie at the cutoff, and which of its pairs count then rests
 * on the last bit of a double. The first step ends that, so only these forces need the precision.
 */
bool forces_compute_first(Forces *forces, bool per_atom) {
    Simulation *simulation = forces->simulation;
    Demand demand = {.level = TALLY_ENERGY, .per_atom = per_atom};
    TRY(!simulation->placement.times_halo || halo_timing_report(forces));
    TRY(forces_compute(forces, demand));
    double ties = ((const double *)array_read(&simulation->tally, HOST))[CUTOFF_TIES];
    if (!(ties > TIES_PER_ATOM_OF_A_LATTICE * (double)simulation->system.atoms.total))
        return true;
    log_printf(simulation->log,
               "%.0f pairs are at the cutoff, so the first pair forces are computed in double\n",
               ties);
    return compute_in_double(forces, demand);
}

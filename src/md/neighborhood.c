#include "md/neighborhood.h"

#include "base/blow_up.h"
#include "base/memory.h"
#include "comm/confine.h"
#include "comm/migrate.h"
#include "neigh/drift.h"

#include <inttypes.h>

double expected_neighbors(System *system, double reach) {
    const Box *box = system_box(system, HOST);
    double ball = box->dimension == 3 ? 4 * M_PI / 3 * pow(reach, 3) : M_PI * reach * reach;
    return (double)system->atoms.total / box_volume(box) * ball;
}

static void init_links(Neighborhood *neighborhood) {
    Simulation *simulation = neighborhood->simulation;
    Exclusions *exclusions = &neighborhood->exclusions;
    bool has_pairs = neighborhood->cutoff > 0;
    neighborhood->is_spare = ARRAY_OF(int, "spare ghost marks");
    locator_init(&neighborhood->locator, &simulation->system, simulation->placement.atoms);
    if (neighborhood->is_bonded)
        bonded_reach_init(&neighborhood->bonded, simulation,
                          has_pairs ? neighborhood->cutoff +
                                          fmax(neighborhood->skin, simulation->neighbor.skin)
                                    : 0);
    exclusions_init(exclusions, &simulation->neighbor.exclusions, &neighborhood->halo,
                    neighborhood_locator(neighborhood));
    exclusions->keeps_zeroed_pairs = simulation->kspace || pair_find(simulation->pair, "coul/dsf");
    if (has_pairs && (exclusions->has_special_pairs || exclusions->rules.count > 0))
        neighborhood->grid.exclusions = exclusions;
}

void neighborhood_init(Neighborhood *neighborhood, Simulation *simulation, PairNeeds needs,
                       double skin) {
    System *system = &simulation->system;
    const Placement *placement = &simulation->placement;
    /* A many-body style works atom by atom, as is best for few neighbours. */
    double neighbors = needs.is_many_body ? 0 : expected_neighbors(system, needs.cutoff + skin);
    *neighborhood = (Neighborhood){.simulation = simulation,
                                   .cutoff = needs.cutoff,
                                   .skin = skin,
                                   .is_many_body = needs.is_many_body,
                                   .is_bonded = topology_has_terms(&system->topology),
                                   .list_kind = list_kind_for(placement->pair, neighbors)};
    grid_init(&neighborhood->grid, system, placement->atoms,
              list_column_atoms(neighborhood->list_kind));
    halo_init(&neighborhood->halo, system, simulation->comm, placement->atoms);
    halo_exchange(&neighborhood->halo)->transport = placement->transport;
    init_links(neighborhood);
    routes_init(&neighborhood->migration, simulation->comm);
}

void neighborhood_release(Neighborhood *neighborhood) {
    Atoms *atoms = &neighborhood->simulation->system.atoms;
    atoms_resize(atoms, atoms->count);
    grid_release(&neighborhood->grid);
    halo_release(&neighborhood->halo);
    locator_release(&neighborhood->locator);
    exclusions_release(&neighborhood->exclusions);
    array_release(&neighborhood->is_spare);
    routes_release(&neighborhood->migration);
}

Locator *neighborhood_locator(Neighborhood *neighborhood) {
    return neighborhood->is_bonded ? &neighborhood->locator : NULL;
}

bool neighborhood_has_bonded_ghosts(const Neighborhood *neighborhood) {
    return neighborhood->bonded.reach > 0;
}

bool neighborhood_has_ghosts(const Neighborhood *neighborhood) {
    return neighborhood->cutoff > 0 || neighborhood_has_bonded_ghosts(neighborhood);
}

bool neighborhood_has_ghost_forces(const Neighborhood *neighborhood) {
    bool lists_need =
        neighborhood->is_many_body || list_shell(neighborhood->list_kind) == HALF_SHELL;
    return (neighborhood->cutoff > 0 && lists_need) || neighborhood_has_bonded_ghosts(neighborhood);
}

static bool finish_check(Neighborhood *neighborhood) {
    Simulation *simulation = neighborhood->simulation;
    double drift = drift_collect(&neighborhood->grid, neighborhood->cutoff + neighborhood->skin);
    comm_max(simulation->comm, &drift, 1);
    neighborhood->check_is_pending = false;
    neighborhood->age = simulation->clock.step - neighborhood->built_step;
    neighborhood->drift_rise = drift - (neighborhood->age > 1 ? neighborhood->drift : 0);
    neighborhood->grid.drift = neighborhood->drift = drift;
    return drift > neighborhood->skin;
}

static bool skin_is_used_up(Neighborhood *neighborhood, int64_t age, bool may_presume) {
    static const double RISE_MARGIN = 1.25;
    double expected =
        (age > 1 ? neighborhood->drift : 0) + RISE_MARGIN * fmax(neighborhood->drift_rise, 0);
    neighborhood->check_is_pending = may_presume && expected < neighborhood->skin;
    if (neighborhood->check_is_pending)
        return false;
    drift_measure(&neighborhood->grid, &neighborhood->built_in);
    return finish_check(neighborhood);
}

void neighborhood_begin_check(Neighborhood *neighborhood) {
    if (!neighborhood->check_is_pending)
        return;
    timer_enter(&neighborhood->simulation->statistics.timer, PHASE_NEIGH);
    drift_measure(&neighborhood->grid, &neighborhood->built_in);
}

void neighborhood_end_check(Neighborhood *neighborhood) {
    neighborhood->was_stale = neighborhood->check_is_pending && finish_check(neighborhood);
}

/* With `check yes`, LAMMPS looks only as often as `every` and `delay` allow, and can miss pairs.
 * Here that check is made on every step. */
bool neighborhood_is_due(const Neighborhood *neighborhood, int64_t step) {
    const NeighborSettings *settings = &neighborhood->simulation->neighbor;
    int64_t age = step - neighborhood->built_step;
    return settings->check || (age >= settings->delay && age % settings->every == 0);
}

bool neighborhood_is_stale(Neighborhood *neighborhood, bool may_presume) {
    Simulation *simulation = neighborhood->simulation;
    const NeighborSettings *settings = &simulation->neighbor;
    int64_t age = simulation->clock.step - neighborhood->built_step;
    neighborhood->grid.drift = INFINITY;
    if (!neighborhood_is_due(neighborhood, simulation->clock.step))
        return false;
    timer_enter(&simulation->statistics.timer, PHASE_NEIGH);
    if (settings->check)
        return skin_is_used_up(neighborhood, age, may_presume);
    if (age > 1)
        drift_measure(&neighborhood->grid, &neighborhood->built_in);
    neighborhood->may_be_dangerous = age > 1;
    return true;
}

/* Confines the atoms, and hands them to their ranks. */
static bool distribute(Neighborhood *neighborhood, double longest_jump, Confinement *confined) {
    Simulation *simulation = neighborhood->simulation;
    System *system = &simulation->system;
    Side side = simulation->placement.atoms;
    TRY(confine_atoms(system, simulation->comm, side, longest_jump, confined) ||
        FAIL_BLOWN_UP(BEFORE_FORCES, 0, "%s", error_message()));
    int64_t escaped = confined->escaped;
    if (escaped && simulation->lost == LOST_ERROR)
        return FAIL_BLOWN_UP(BEFORE_FORCES, escaped,
                             "atom %" PRId64
                             " is lost: it is outside a fixed face of the box; use a "
                             "boundary of s or m, or 'thermo_modify lost ignore'",
                             escaped);
    TRY(balancer_update(&neighborhood->balancer, simulation));
    if (escaped || simulation->comm->size > 1)
        migrate_atoms(system, &simulation->decomposition, &neighborhood->migration, side);
    /* The first migration can take any number of atoms to any rank, which is no job for windows. */
    neighborhood->migration.exchange.transport = simulation->placement.transport;
    if (escaped) {
        int64_t before = system->atoms.total;
        system->atoms.total = comm_sum_int64(simulation->comm, system->atoms.count);
        if (simulation->lost == LOST_WARN)
            log_warn(simulation->log, "Lost atoms: original %" PRId64 " current %" PRId64, before,
                     system->atoms.total);
    }
    return true;
}

static bool ghosts_have_ids(const Neighborhood *neighborhood) {
    return neighborhood->is_many_body || neighborhood->is_bonded;
}

static void settle_images(Neighborhood *neighborhood) {
    Halo *halo = &neighborhood->halo;
    grid_order_ghosts(&neighborhood->grid, NULL);
    halo_settle_images(halo, &neighborhood->grid.sort.order, ghosts_have_ids(neighborhood));
    if (neighborhood->is_many_body)
        halo_forward(halo, halo->side, &halo->system->atoms.groups);
}

/* The trade comes before the sort, which a slow rank would keep the others waiting for. */
static void settle_ghosts(Neighborhood *neighborhood, double reach) {
    Halo *halo = &neighborhood->halo;
    Grid *grid = &neighborhood->grid;
    Atoms *atoms = &halo->system->atoms;
    Array *is_spare = neighborhood_has_bonded_ghosts(neighborhood) ? &neighborhood->is_spare : NULL;
    Array *columns[] = {&atoms->type, atoms->has_charge ? &atoms->charge : NULL,
                        ghosts_have_ids(neighborhood) ? &atoms->id : NULL,
                        neighborhood->is_many_body ? &atoms->groups : NULL};
    for (int c = 0; c < COUNT_OF(columns); c++)
        if (columns[c])
            halo_forward(halo, halo->side, columns[c]);
    if (is_spare)
        halo_mark_spares(halo, is_spare);
    timer_enter(&neighborhood->simulation->statistics.timer, PHASE_NEIGH);
    grid_sort_with_ghosts(grid, reach, is_spare);
    halo_renumber(halo, &grid->owned_order, &grid->sort.order);
}

static bool find_ghosts(Neighborhood *neighborhood, double reach) {
    Shell shell = neighborhood->is_many_body ? FULL_SHELL : list_shell(neighborhood->list_kind);
    TRY(halo_build(
        &neighborhood->halo, &neighborhood->simulation->decomposition,
        (HaloReach){neighborhood->cutoff > 0 ? reach : 0, shell, neighborhood->bonded.reach}));
    if (halo_has_only_images(&neighborhood->halo))
        settle_images(neighborhood);
    else
        settle_ghosts(neighborhood, reach);
    return true;
}

/* Each change of phase costs a GPU microseconds, and on one rank there are no messages to time. */
static Phase phase_of_moves(const Simulation *simulation) {
    return simulation->comm->size == 1 && simulation->placement.atoms == DEVICE ? PHASE_NEIGH
                                                                                : PHASE_COMM;
}

/* Finds the ghosts, as often as it takes to have every bonded partner among them. */
static bool find_partners(Neighborhood *neighborhood, double reach) {
    Timer *timer = &neighborhood->simulation->statistics.timer;
    for (bool again = true; again;) {
        timer_enter(timer, phase_of_moves(neighborhood->simulation));
        TRY(!neighborhood_has_ghosts(neighborhood) || find_ghosts(neighborhood, reach));
        timer_enter(timer, PHASE_NEIGH);
        if (!neighborhood->is_bonded)
            break;
        locator_build(&neighborhood->locator);
        neighborhood->review_is_pending =
            bonded_reach_survey(&neighborhood->bonded, &neighborhood->locator) &&
            neighborhood->may_presume;
        if (neighborhood->review_is_pending)
            break;
        TRY(bonded_reach_review(&neighborhood->bonded, &neighborhood->locator, &again));
    }
    return true;
}

/* Ranks that trade ghosts sort after that. They sort before it too the first time, since exports
 * keep the order that their atoms had, and are slow to gather in a random one. */
static void presort_atoms(Neighborhood *neighborhood, double reach, const Confinement *confined) {
    bool is_alone = neighborhood->simulation->comm->size == 1;
    bool has_bounds = is_alone && !box_is_shrink_wrapped(&neighborhood->built_in);
    if (is_alone || !neighborhood_has_ghosts(neighborhood) || !neighborhood->has_sorted)
        grid_sort_atoms(&neighborhood->grid, reach, has_bounds ? confined->bounds : NULL);
    neighborhood->has_sorted = true;
}

bool neighborhood_rebuild(Neighborhood *neighborhood) {
    Simulation *simulation = neighborhood->simulation;
    Timer *timer = &simulation->statistics.timer;
    Grid *grid = &neighborhood->grid;
    double list_cutoff = neighborhood->cutoff + neighborhood->skin;
    bool first = simulation->clock.step == simulation->clock.first_step;
    timer_enter(timer, phase_of_moves(simulation));
    Confinement confined;
    TRY(distribute(neighborhood, first ? INFINITY : 2 * list_cutoff, &confined));
    if (neighborhood->may_be_dangerous)
        simulation->statistics.dangerous_builds += finish_check(neighborhood);
    neighborhood->may_be_dangerous = false;

    neighborhood->built_in = *system_box(&simulation->system, HOST);
    neighborhood->built_step = simulation->clock.step;
    double margin = grid_rounding_margin(&neighborhood->built_in, list_cutoff);
    if (neighborhood->cutoff > 0 && !(margin < list_cutoff))
        return FAIL_BLOWN_UP(
            first ? NO_BLOW_UP : BEFORE_FORCES, 0,
            "the box's edges add up to more than two million cutoffs, which is duomd's "
            "limit; if it grew so, look for overlapping atoms or too long a timestep");
    timer_enter(timer, PHASE_NEIGH);
    presort_atoms(neighborhood, list_cutoff + margin, &confined);
    TRY(find_partners(neighborhood, list_cutoff + margin));
    if (grid->exclusions)
        exclusions_find(grid->exclusions);
    grid_record_spots(grid);
    return true;
}

bool neighborhood_confirm(Neighborhood *neighborhood) {
    bool was_pending = neighborhood->review_is_pending, has_grown = false;
    neighborhood->review_is_pending = false;
    return !was_pending ||
           bonded_reach_review(&neighborhood->bonded, &neighborhood->locator, &has_grown);
}

bool simulation_wrap_atoms(Simulation *simulation) {
    return confine_atoms(&simulation->system, simulation->comm, HOST, INFINITY, &(Confinement){0});
}

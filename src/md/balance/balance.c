#include "md/balance/balance.h"

#include "base/memory.h"

static const double TOLERATED_IMBALANCE = 1.1;
/* A rough figure for the work that a ghost makes, over that of an owned atom. */
static const double GHOST_COST = 0.1;
/* Each time that shifting the cuts does not help enough, the wait for the next try doubles. It ends
 * early if the imbalance grows by this factor. */
static const double WORSENING = 1.1;
enum { REBUILDS_PER_LOOK = 2, MOST_DOUBLINGS = 7 };

bool balance_starting_point(Simulation *simulation, Decomposition *decomposition) {
    *decomposition = simulation->script_cuts;
    return decomposition->grid.x > 0 ||
           decomposition_choose(decomposition, system_box(&simulation->system, HOST),
                                simulation->processors, simulation->comm->rank,
                                simulation->comm->size);
}

static Decomposition shifted(Load *load, ivec3 grid) {
    Decomposition decomposition = decomposition_even(grid, load->comm->rank);
    for (int axis = 0; axis < 3; axis++)
        load_shift_cuts(load, &decomposition, axis);
    return decomposition;
}

/* The extent of the atoms, in units of how far ghosts reach. */
static vec3 extent_in_reaches(const Simulation *simulation, Load *load) {
    const Box *box = system_box(load->system, HOST);
    double spacing = pow(box_volume(box) / (double)load->system->atoms.total, 1.0 / box->dimension);
    double reach = fmax(simulation->pair_cutoff + simulation->neighbor.skin, spacing);
    vec3 extent = vec3_of(INFINITY, INFINITY, INFINITY);
    for (int axis = 0; axis < box->dimension; axis++)
        extent.at[axis] = load_extent(load, axis, reach) / reach;
    return extent;
}

/* The work of a rank over that of its own atoms. */
static double overhead(ivec3 grid, vec3 extent) {
    return 1 + GHOST_COST * decomposition_surface(grid, extent);
}

static double cost_of(const Load *load, const Decomposition *decomposition, vec3 extent) {
    return load_imbalance(load, load_most_in_brick(load, decomposition)) *
           overhead(decomposition->grid, extent);
}

static ivec3 take_most_compact(ivec3 *grids, int *count, vec3 extent) {
    int best = 0;
    for (int k = 1; k < *count; k++)
        if (overhead(grids[k], extent) < overhead(grids[best], extent))
            best = k;
    ivec3 grid = grids[best];
    grids[best] = grids[--*count];
    return grid;
}

void balance_choose_grid(Simulation *simulation, Load *load, Decomposition *decomposition) {
    if (load->comm->size == 1 || load->total == 0)
        return;
    vec3 extent = extent_in_reaches(simulation, load);
    double least = cost_of(load, decomposition, extent);
    int count = 0;
    ivec3 *grids =
        decomposition_list_grids(simulation->processors, system_box(load->system, HOST)->dimension,
                                 load->comm->size, &count);
    while (count > 0) {
        ivec3 grid = take_most_compact(grids, &count, extent);
        if (overhead(grid, extent) >= least)
            break; /* even a perfect balance would not make up for the ghosts */
        Decomposition trial = shifted(load, grid);
        double cost = cost_of(load, &trial, extent);
        if (cost < least) {
            least = cost;
            *decomposition = trial;
        }
    }
    free(grids);
}

/* Returns the imbalance afterwards. */
static double shift_if_better(Load *load, Decomposition *decomposition, double imbalance) {
    Decomposition trial = shifted(load, decomposition->grid);
    double after = load_imbalance(load, load_most_in_brick(load, &trial));
    if (after < imbalance)
        *decomposition = trial;
    return fmin(after, imbalance);
}

static void review(Balancer *balancer, Load *load, Decomposition *decomposition) {
    double imbalance = load_imbalance(load, load_most_held(load));
    bool waits =
        balancer->rebuilds < balancer->next_try && imbalance < WORSENING * balancer->reached;
    if (imbalance <= TOLERATED_IMBALANCE || waits)
        return;
    balancer->reached = shift_if_better(load, decomposition, imbalance);
    balancer->failures = balancer->reached > TOLERATED_IMBALANCE ? balancer->failures + 1 : 0;
    balancer->next_try =
        balancer->rebuilds + (REBUILDS_PER_LOOK << int_min(balancer->failures, MOST_DOUBLINGS));
}

static void look(Balancer *balancer, Simulation *simulation) {
    Decomposition *decomposition = &simulation->decomposition;
    Load load = load_of(&simulation->system, simulation->comm, NULL);
    if (balancer->rebuilds > 0)
        review(balancer, &load, decomposition);
    else if (load_imbalance(&load, load_most_in_brick(&load, decomposition)) > TOLERATED_IMBALANCE)
        balance_choose_grid(simulation, &load, decomposition);
    load_release(&load);
}

bool balancer_update(Balancer *balancer, Simulation *simulation) {
    bool is_first = balancer->rebuilds == 0;
    TRY(!is_first || balance_starting_point(simulation, &simulation->decomposition));
    for (Fix *fix = simulation->fixes; fix; fix = fix->next) {
        if (!fix->methods->place_cuts)
            continue;
        FixStep step = simulation_fix_step(simulation);
        TRY(fix->methods->place_cuts(fix, &step, is_first) || FAIL_AT("fix %s", fix->id));
    }
    if (simulation->comm->size > 1 && simulation->script_cuts.grid.x == 0 &&
        balancer->rebuilds % REBUILDS_PER_LOOK == 0)
        look(balancer, simulation);
    balancer->rebuilds++;
    return true;
}

void balance_carry(Simulation *simulation, Carrier *carrier) {
    if (carrier->loads && carrier_is_used_up(carrier))
        return; /* the checkpoint is of a version without cuts */
    Decomposition cuts = simulation->script_cuts;
    carry_owner(carrier, "the cuts");
    CARRY(carrier, cuts.grid);
    CARRY(carrier, cuts.is_shifted);
    CARRY(carrier, cuts.cuts);
    if (!carrier->loads || (double)cuts.grid.x * cuts.grid.y * cuts.grid.z != carrier->comm->size)
        return;
    cuts.place = decomposition_place(&cuts, carrier->comm->rank);
    simulation->script_cuts = cuts;
}

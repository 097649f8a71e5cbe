/* The bonded force term of ReaxFF: the order of its kernels and exchanges. network.h explains the
 * scheme. The host waits at one point of a step, for the number of bonds. */
#include "accel/sort.h"
#include "base/memory.h"
#include "pair/reaxff/bonded/angle_kernels.h"
#include "pair/reaxff/bonded/force_kernels.h"
#include "pair/reaxff/bonded/hydrogen_bonds.h"
#include "pair/reaxff/bonded/order_kernels.h"
#include "pair/reaxff/bonded/share_kernels.h"
#include "pair/reaxff/bonded/storage.h"
#include "pair/reaxff/bonded/torsion_kernels.h"
#include "pair/reaxff/bonded/valence_kernels.h"

typedef struct {
    ForceTerm base;
    ReaxRun run;
    NetworkStorage storage;
    bool may_miss_bonds; /* some pair of types has no bond entry */
    Array sums, pool, raw_total_moment;
} BondedTerm;

typedef void Launch(Side side, int count, const Network *network);
typedef void SummingLaunch(Side side, int count, const Network *network, double *sums);

/* On the host, atoms and ghosts are launched apart, so that threads get equal shares of the longer
 * rows. Returns how many the first launch has. */
static int first_launch_count(const BondedTerm *term, const Network *network) {
    return term->base.side == HOST ? network->owned : network->all;
}

static void launch_on_all(const BondedTerm *term, Launch *launch, Network network) {
    int count = first_launch_count(term, &network);
    launch(term->base.side, count, &network);
    network.first_atom = count;
    launch(term->base.side, network.all - count, &network);
}

/* `sums` has a row of `width` for each launch. Returns how many there were. */
static int sum_over_all(const BondedTerm *term, SummingLaunch *launch, Network network,
                        double *sums, int width) {
    int count = first_launch_count(term, &network);
    launch(term->base.side, count, &network, sums);
    if (term->base.side == DEVICE)
        return 1;
    network.first_atom = count;
    launch(HOST, network.all - count, &network, sums + width);
    return ATOM_KINDS;
}

static BondedSums *sums_of(BondedTerm *term) {
    return array_modify(&term->sums, term->base.side);
}

static Network fetch(BondedTerm *term, const ForceStep *step) {
    Network network = network_storage_fetch(&term->storage);
    network.wants_virial = step->level > TALLY_FORCES;
    if (step->atom_energy)
        network.shares = share_pool_fetch(&term->pool, step->system, term->base.side);
    return network;
}

static bool check_bond_entries(BondedTerm *term, const Network *network) {
    const ReaxModel *model = term->run.model;
    Side side = term->base.side;
    double pair = 0;
    find_missing_bond_launch(side, (int)term->storage.orders.count, network, kernel_mailbox(side));
    kernel_collect(side, &pair, 1);
    comm_max(term->run.comm, &pair, 1);
    if (pair < 0)
        return true;
    const char *first = model->types[(int)pair % model->type_count].name;
    const char *second = model->types[(int)pair / model->type_count].name;
    return FAIL("atoms of %s and %s are within the bond cutoff of %g, but the force field has no "
                "bond entry for %s-%s; add one, or use a force field fitted to both",
                first, second, model->control.bond_cutoff, first, second);
}

static bool find_bonds(BondedTerm *term, const ForceStep *step) {
    Side side = term->base.side;
    double counts[ATOM_KINDS] = {0};
    int launches =
        sum_over_all(term, find_reax_partners_launch, fetch(term, step), kernel_mailbox(side), 1);
    scan_counts(side, &term->storage.first_end);
    kernel_collect(side, counts, launches);
    network_storage_fit_bonds(&term->storage, (int)(counts[OWNED] + counts[GHOSTS]));

    Network network = fetch(term, step);
    launch_on_all(term, make_reax_bond_launch, network);
    sum_raw_orders_launch(side, network.owned, &network);
    return !term->may_miss_bonds || check_bond_entries(term, &network);
}

static void correct_orders(BondedTerm *term, const Network *network) {
    correct_order_launch(term->base.side, (int)term->storage.orders.count, network);
    launch_on_all(term, find_valence_launch, *network);
}

static void add_energies(BondedTerm *term, const Network *network) {
    Side side = term->base.side;
    BondedSums *sums = sums_of(term);
    add_valence_energies_launch(side, network->owned, network, sums->atoms);
    add_angle_energies_launch(side, network->owned, network, sums->angles);
    add_torsion_energies_launch(side, network->owned, network, sums->torsions);
    hydrogen_bonds_add(side, network, sums->hydrogen_bonds);
}

static void reverse_corrections(BondedTerm *term, const Network *network) {
    launch_on_all(term, gather_total_slope_launch, *network);
    reverse_correction_launch(term->base.side, (int)term->storage.orders.count, network,
                              &sums_of(term)->bond_energy);
    launch_on_all(term, gather_raw_total_slope_launch, *network);
}

static void share_bond_order_virial(BondedTerm *term, const ForceStep *step) {
    Side side = term->base.side;
    Network network = fetch(term, step);
    array_reset(&term->raw_total_moment, term->storage.force.count);
    network.raw_total_moment = array_overwrite(&term->raw_total_moment, side);
    launch_on_all(term, gather_raw_total_moment_launch, network);
    halo_return(term->run.halo, side, &term->raw_total_moment);
    network.raw_total_moment = array_modify(&term->raw_total_moment, side);
    launch_on_all(term, add_bond_order_virial_launch, network);
}

static bool start(ForceTerm *base, const ForceStep *step) {
    BondedTerm *term = (BondedTerm *)base;
    NetworkStorage *storage = &term->storage;
    if (step->atom_energy)
        share_pool_open(&term->pool, step->system, base->side);
    TRY(find_bonds(term, step));
    halo_forward(term->run.halo, base->side, &storage->raw_totals);

    Network network = fetch(term, step);
    correct_orders(term, &network);
    add_energies(term, &network);
    reverse_corrections(term, &network);
    halo_return(term->run.halo, base->side, &storage->by_raw_total);

    sum_over_all(term, gather_bond_forces_launch, fetch(term, step),
                 (double *)sums_of(term)->virial, TENSOR_SIZE);
    if (step->atom_virial)
        share_bond_order_virial(term, step);
    array_prefetch(&storage->force, step->atom_side);
    return true;
}

static void prepare(ForceTerm *base, const ForceStep *step) {
    array_prefetch(&step->system->atoms.position, base->side);
}

static void finish(ForceTerm *base, const ForceStep *step) {
    BondedTerm *term = (BondedTerm *)base;
    Side side = step->atom_side;
    if (step->forces_unset)
        array_zero(&step->system->atoms.force, side);
    add_bonded_component_launch(
        side, 3 * (int)term->storage.force.count,
        &(AddBondedArgs){.from = array_read(&term->storage.force, side),
                         .to = array_modify(&step->system->atoms.force, side)});
    if (step->atom_energy)
        share_pool_add_to(&term->pool, side, step->atom_energy, step->atom_virial);
    if (step->level > TALLY_FORCES)
        add_reax_bonded_tally_launch(
            side, 1,
            &(AddBondedTallyArgs){array_read(&term->sums, side), array_modify(step->tally, side)});
}

static bool refresh(ForceTerm *base, const ForceStep *step) {
    (void)step;
    BondedTerm *term = (BondedTerm *)base;
    return comm_agree(term->run.comm, network_storage_refresh(&term->storage, term->run.grid));
}

static void destroy(ForceTerm *base) {
    BondedTerm *term = (BondedTerm *)base;
    network_storage_release(&term->storage);
    array_release(&term->sums);
    array_release(&term->pool);
    array_release(&term->raw_total_moment);
    free(term);
}

ForceTerm *reax_bonded_term_new(const ReaxRun *run) {
    BondedTerm *term = NEW(BondedTerm);
    *term = (BondedTerm){
        .base = {.side = run->side,
                 .phase = PHASE_PAIR,
                 .suits_branch = run->comm->size == 1, /* else the halo's buffers are shared */
                 .refresh = refresh,
                 .prepare = prepare,
                 .start = start,
                 .finish = finish,
                 .destroy = destroy},
        .run = *run,
        .sums = ARRAY_OF(BondedSums, "bond order sums"),
        .pool = ARRAY_OF(ExactSum, "bond order shares"),
        .raw_total_moment = ARRAY_OF(vec3, "moments of bond order slopes")};
    network_storage_init(&term->storage, run);
    array_reset(&term->sums, 1);
    array_zero(&term->sums, run->side);
    for (int pair = 0; pair < run->model->type_count * run->model->type_count; pair++)
        term->may_miss_bonds |= run->model->bonds[pair].is_missing;
    return &term->base;
}

NetworkStorage *reax_bonded_storage(ForceTerm *term) {
    return &((BondedTerm *)term)->storage;
}

#include "pair/reaxff/bonded/storage.h"

#include "base/memory.h"
#include "pair/reaxff/bonded/reach.h"

#include <string.h>

static Array copy_of(Array array, const void *items, int count) {
    array_reset(&array, (size_t)count);
    if (count > 0)
        memcpy(array_overwrite(&array, HOST), items, array.count * array.item_size);
    return array;
}

static void load_model(NetworkStorage *s, const ReaxModel *model) {
    int types = model->type_count, pairs = types * types, triples = pairs * types;
    s->types = copy_of(ARRAY_OF(ReaxType, "atom parameters"), model->types, types);
    s->bond_types = copy_of(ARRAY_OF(ReaxBond, "bond parameters"), model->bonds, pairs);
    s->angle_ranges =
        copy_of(ARRAY_OF(ReaxAngleRange, "angle index"), model->angle_ranges, triples);
    s->angles = copy_of(ARRAY_OF(ReaxAngle, "angle parameters"), model->angles, model->angle_count);
    s->torsion_of = copy_of(ARRAY_OF(int, "torsion index"), model->torsion_of, triples * types);
    s->torsions =
        copy_of(ARRAY_OF(ReaxTorsion, "torsion parameters"), model->torsions, model->torsion_count);
    s->hbonds = copy_of(ARRAY_OF(ReaxHbond, "hydrogen bond parameters"), model->hbonds, triples);

    array_reset(&s->reach_squared, (size_t)pairs);
    double *reach_squared = array_overwrite(&s->reach_squared, HOST);
    for (int pair = 0; pair < pairs; pair++)
        reach_squared[pair] = squared(reax_bond_reach(model, pair / types, pair % types));
}

static void init_list(TypedList *list, const ReaxRun *run, TypedListDepth depth,
                      double (*reach_of)(const ReaxModel *, int, int)) {
    int types = run->model->type_count;
    double *reach = memory_zeroed((size_t)types * types, sizeof *reach);
    for (int pair = 0; pair < types * types; pair++) {
        double longest = reach_of(run->model, pair / types, pair % types);
        reach[pair] = longest > 0 ? longest + run->skin : 0;
    }
    typed_list_init(list, run->side, depth, types, reach);
    free(reach);
}

void network_storage_init(NetworkStorage *storage, const ReaxRun *run) {
    *storage = (NetworkStorage){.model = run->model,
                                .atoms = &run->system->atoms,
                                .side = run->side,
                                .reach_squared = ARRAY_OF(double, "bond reach"),
                                .partners = ARRAY_OF(int, "bond partners"),
                                .first_end = ARRAY_OF(int, "first bond end"),
                                .raw_totals = ARRAY_OF(RawTotal, "raw total bond orders"),
                                .valences = ARRAY_OF(Valence, "valences"),
                                .centres = ARRAY_OF(AngleCentre, "angle centres"),
                                .atom_slopes = ARRAY_OF(AtomSlopes, "slopes at atoms"),
                                .by_total = ARRAY_OF(double, "slopes by total order"),
                                .by_raw_total = ARRAY_OF(double, "slopes by raw total order"),
                                .force = ARRAY_OF(vec3, "bond order forces"),
                                .ends = ARRAY_OF(BondEnd, "bond ends"),
                                .arms = ARRAY_OF(Arm, "angle arms"),
                                .bond_atoms = ARRAY_OF(BondAtoms, "bonds"),
                                .shapes = ARRAY_OF(BondShape, "bonds"),
                                .raw_orders = ARRAY_OF(RawOrders, "bonds"),
                                .orders = ARRAY_OF(BondOrder, "bonds"),
                                .weights = ARRAY_OF(TorsionWeights, "bonds"),
                                .log_orders = ARRAY_OF(double, "bonds"),
                                .chains = ARRAY_OF(BondChain, "bonds"),
                                .end_slopes = ARRAY_OF(EndSlopes[2], "slopes at bond ends")};
    load_model(storage, run->model);
    init_list(&storage->candidates, run, PAIRS_OF_NEIGHBORS, reax_bond_reach);
    init_list(&storage->acceptors, run, ROWS_OF_OWNED, reax_hydrogen_bond_reach);
}

void network_storage_release(NetworkStorage *s) {
    Array *arrays[] = {&s->types,      &s->bond_types,  &s->angle_ranges, &s->angles,
                       &s->torsion_of, &s->torsions,    &s->hbonds,       &s->reach_squared,
                       &s->partners,   &s->first_end,   &s->raw_totals,   &s->valences,
                       &s->centres,    &s->atom_slopes, &s->by_total,     &s->by_raw_total,
                       &s->force,      &s->ends,        &s->arms,         &s->bond_atoms,
                       &s->shapes,     &s->raw_orders,  &s->orders,       &s->weights,
                       &s->log_orders, &s->chains,      &s->end_slopes};
    for (int i = 0; i < COUNT_OF(arrays); i++)
        array_release(arrays[i]);
    typed_list_release(&s->candidates);
    typed_list_release(&s->acceptors);
}

bool network_storage_refresh(NetworkStorage *s, Grid *grid) {
    size_t all = (size_t)s->atoms->count + (size_t)s->atoms->ghost_count;
    Array *by_atom[] = {&s->raw_totals, &s->valences, &s->by_total, &s->by_raw_total, &s->force};
    for (int i = 0; i < COUNT_OF(by_atom); i++)
        array_reset(by_atom[i], all);
    array_reset(&s->first_end, 2 * all + 1);
    array_reset(&s->centres, (size_t)s->atoms->count);
    array_reset(&s->atom_slopes, (size_t)s->atoms->count);
    TRY(typed_list_build(&s->candidates, grid) && typed_list_build(&s->acceptors, grid));
    array_reset(&s->partners, typed_list_entry_count(&s->candidates));
    return true;
}

void network_storage_fit_bonds(NetworkStorage *s, int bond_count) {
    Array *by_bond[] = {&s->bond_atoms, &s->shapes,     &s->raw_orders, &s->orders,
                        &s->weights,    &s->log_orders, &s->chains,     &s->end_slopes};
    for (int i = 0; i < COUNT_OF(by_bond); i++)
        array_reset(by_bond[i], (size_t)bond_count);
    array_reset(&s->ends, 2 * (size_t)bond_count);
    array_reset(&s->arms, 2 * (size_t)bond_count);
}

static ReaxModel fetch_model(NetworkStorage *s) {
    ReaxModel model = *s->model;
    model.types = (ReaxType *)array_read(&s->types, s->side);
    model.bonds = (ReaxBond *)array_read(&s->bond_types, s->side);
    model.nonbonded = NULL;
    model.angle_ranges = (ReaxAngleRange *)array_read(&s->angle_ranges, s->side);
    model.angles = (ReaxAngle *)array_read(&s->angles, s->side);
    model.torsion_of = (int *)array_read(&s->torsion_of, s->side);
    model.torsions = (ReaxTorsion *)array_read(&s->torsions, s->side);
    model.hbonds = (ReaxHbond *)array_read(&s->hbonds, s->side);
    return model;
}

Network network_storage_fetch(NetworkStorage *s) {
    Side side = s->side;
    return (Network){.model = fetch_model(s),
                     .reach_squared = array_read(&s->reach_squared, side),
                     .owned = s->atoms->count,
                     .all = s->atoms->count + s->atoms->ghost_count,
                     .position = array_read(&s->atoms->position, side),
                     .type = array_read(&s->atoms->type, side),
                     .id = array_read(&s->atoms->id, side),
                     .candidates = typed_list_rows(&s->candidates, side),
                     .acceptors = typed_list_rows(&s->acceptors, side),
                     .partners = array_modify(&s->partners, side),
                     .first_end = array_modify(&s->first_end, side),
                     .ends = array_modify(&s->ends, side),
                     .arms = array_modify(&s->arms, side),
                     .bond_atoms = array_modify(&s->bond_atoms, side),
                     .shapes = array_modify(&s->shapes, side),
                     .raw_orders = array_modify(&s->raw_orders, side),
                     .orders = array_modify(&s->orders, side),
                     .weights = array_modify(&s->weights, side),
                     .log_orders = array_modify(&s->log_orders, side),
                     .chains = array_modify(&s->chains, side),
                     .end_slopes = array_modify(&s->end_slopes, side),
                     .raw_totals = array_modify(&s->raw_totals, side),
                     .valences = array_modify(&s->valences, side),
                     .centres = array_modify(&s->centres, side),
                     .atom_slopes = array_modify(&s->atom_slopes, side),
                     .by_total = array_modify(&s->by_total, side),
                     .by_raw_total = array_modify(&s->by_raw_total, side),
                     .force = array_modify(&s->force, side)};
}

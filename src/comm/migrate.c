#include "comm/migrate.h"

#include "comm/migrate_kernels.h"

static RecordArgs records_of(Atoms *atoms, Routes *routes, Side side) {
    RecordArgs records = {.column_count = atoms->column_count,
                          .order = array_read(&routes->order, side),
                          .staying = routes->staying,
                          .gone = (int)routes->order.count - routes->staying,
                          .arriving = routes->arriving};
    for (int c = 0; c < atoms->column_count; c++) {
        records.columns[c].items = array_modify(atoms->columns[c], side);
        records.columns[c].size = atoms->columns[c]->item_size;
        records.record_size += records.columns[c].size;
    }
    return records;
}

static void send_leavers(Atoms *atoms, Routes *routes, Side side) {
    RecordArgs records = records_of(atoms, routes, side);
    records.mail = exchange_open(&routes->exchange, OUTWARD, side, records.record_size);
    send_off_atom_launch(side, routes->leaving, &records);
    exchange_send(&routes->exchange);
}

static void take_arrivals(Atoms *atoms, Routes *routes, Side side) {
    int count = routes->staying + routes->arriving;
    atoms_resize(atoms, int_max(atoms->count, count));
    RecordArgs records = records_of(atoms, routes, side);
    records.mail = exchange_receive(&routes->exchange);
    fill_gap_launch(side, atoms->count - routes->staying, &records);
    atoms_resize(atoms, count);
}

void migrate_atoms(System *system, const Decomposition *decomposition, Routes *routes, Side side) {
    Atoms *atoms = &system->atoms;
    const Box *box = system_box(system, HOST);
    Cuboid core = cuboid_within(box, decomposition_corner(decomposition, 0),
                                decomposition_corner(decomposition, 1));
    array_reset(&routes->keys, (size_t)atoms->count);
    route_atom_launch(side, atoms->count,
                      &(RouteAtomArgs){.box = *box,
                                       .decomposition = *decomposition,
                                       .core = core,
                                       .rank = routes->comm->rank,
                                       .rank_count = routes->comm->size,
                                       .position = array_read(&atoms->position, side),
                                       .keys = array_overwrite(&routes->keys, side)});
    routes_plan(routes, side);
    send_leavers(atoms, routes, side);
    take_arrivals(atoms, routes, side);
}

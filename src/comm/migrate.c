#include "comm/migrate.h"

#include "comm/migrate_kernels.h"
#include "system/atoms_kernels.h"

/* An atom travels as a record: its items of each column, one after another. */

static int words_of(const Array *column) {
    return (int)(column->item_size / sizeof(uint32_t));
}

static int record_words(const Atoms *atoms) {
    int words = 0;
    for (int c = 0; c < atoms->column_count; c++)
        words += words_of(atoms->columns[c]);
    return words;
}

static void pack_records(Atoms *atoms, Side side, const int *indices, int count,
                         uint32_t *records) {
    for (int c = 0; c < atoms->column_count; c++) {
        Array *column = atoms->columns[c];
        move_items_launch(side, count,
                          &(MoveItemsArgs){.to = records,
                                           .from = array_read(column, side),
                                           .from_index = indices,
                                           .words = words_of(column),
                                           .to_stride = record_words(atoms),
                                           .from_stride = words_of(column)});
        records += words_of(column);
    }
}

static void append_records(Atoms *atoms, Side side, const uint32_t *records, int count) {
    size_t first = (size_t)atoms->count;
    atoms_resize(atoms, atoms->count + count);
    for (int c = 0; c < atoms->column_count; c++) {
        Array *column = atoms->columns[c];
        uint32_t *items = array_modify(column, side);
        move_items_launch(side, count,
                          &(MoveItemsArgs){.to = items + first * words_of(column),
                                           .from = records,
                                           .words = words_of(column),
                                           .to_stride = words_of(column),
                                           .from_stride = record_words(atoms)});
        records += words_of(column);
    }
}

void migrate_atoms(System *system, const Decomposition *decomposition, Routes *routes, Side side) {
    Atoms *atoms = &system->atoms;
    array_reset(&routes->keys, (size_t)atoms->count);
    route_atom_launch(side, atoms->count,
                      &(RouteAtomArgs){.box = *system_box(system, HOST),
                                       .decomposition = *decomposition,
                                       .rank = routes->comm->rank,
                                       .rank_count = routes->comm->size,
                                       .position = array_read(&atoms->position, side),
                                       .keys = array_overwrite(&routes->keys, side)});
    routes_plan(routes, side);

    size_t record_size = sizeof(uint32_t) * record_words(atoms);
    const int *leavers = (const int *)array_read(&routes->order, side) + routes->staying;
    pack_records(atoms, side, leavers, routes->leaving,
                 routes_fill_outbox(routes, side, record_size));
    if (routes->staying < atoms->count)
        atoms_reorder(atoms, side, &routes->order, routes->staying);
    const uint32_t *arrivals = routes_send(routes, side, record_size);
    if (routes->arriving > 0)
        append_records(atoms, side, arrivals, routes->arriving);
}

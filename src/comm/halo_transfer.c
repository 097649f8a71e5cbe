/* What travels between a built halo's exports and their ghosts. */
#include "comm/halo.h"

#include "comm/halo_transfer_kernels.h"

/* A GPU takes all items in one launch. A host takes them neighbour by neighbour, since it is slow
 * to look for each item's window, and to go back and forth between many. */
static bool goes_by_neighbor(const Halo *halo, Side side) {
    return side == HOST && !halo_has_only_images(halo);
}

static TransferArgs transfer_of(Halo *halo, Side side, Array *column) {
    Array *exports = goes_by_neighbor(halo, side) ? &halo->exports_by_slot : &halo->exports;
    const int *ghost_of = array_read(&halo->ghost_of, side);
    int staying = halo->routes.staying;
    return (TransferArgs){.exports = array_read(exports, side),
                          .count = (int)halo->exports.count,
                          .ghost_of = ghost_of,
                          .ghost_of_mail = ghost_of + staying,
                          .staying = staying,
                          .first_mailed_slot = staying,
                          .column = array_modify(column, side),
                          .item_size = column->item_size};
}

static void launch_for_exports(Halo *halo, Side side, TransferLaunch *launch, TransferArgs all) {
    if (!goes_by_neighbor(halo, side)) {
        launch(side, all.count, &all);
        return;
    }
    const Exchange *exchange = halo_exchange(halo);
    TransferArgs some = all;
    some.count = all.staying;
    launch(side, some.count, &some);
    for (int n = 0, first = 0; n < exchange_neighbor_count(exchange); n++, first += some.count) {
        some.exports += some.count;
        some.count = exchange_item_count(exchange, n, OUTWARD);
        some.first_mailed_slot = all.staying + first;
        some.mail = (Mailbag){.rest = mailbag_item(&all.mail, first, all.item_size)};
        launch(side, some.count, &some);
    }
}

static void launch_for_arrivals(Halo *halo, Side side, TransferLaunch *launch, TransferArgs all) {
    if (!goes_by_neighbor(halo, side)) {
        launch(side, halo->routes.arriving, &all);
        return;
    }
    const Exchange *exchange = halo_exchange(halo);
    TransferArgs some = all;
    for (int n = 0, first = 0; n < exchange_neighbor_count(exchange); n++, first += some.count) {
        some.count = exchange_item_count(exchange, n, BACK);
        some.ghost_of_mail = all.ghost_of_mail + first;
        some.mail = (Mailbag){.rest = mailbag_item(&all.mail, first, all.item_size)};
        launch(side, some.count, &some);
    }
}

static TransferArgs transfer_of_positions(Halo *halo, Array *column, double scale) {
    TransferArgs transfer = transfer_of(halo, halo->side, column);
    transfer.box = system_box(halo->system, halo->side);
    transfer.position = array_read(&halo->system->atoms.position, halo->side);
    transfer.scale = scale;
    return transfer;
}

static void begin_forward(Halo *halo, Side side, TransferLaunch *kernel, TransferArgs transfer) {
    transfer.mail = exchange_open(halo_exchange(halo), OUTWARD, side, transfer.item_size);
    launch_for_exports(halo, side, kernel, transfer);
    exchange_send(halo_exchange(halo));
}

static void finish_forward(Halo *halo, Side side, Array *column) {
    TransferArgs transfer = transfer_of(halo, side, column);
    transfer.mail = exchange_receive(halo_exchange(halo));
    launch_for_arrivals(halo, side, unpack_ghost_launch, transfer);
}

void halo_begin_packed(Halo *halo, Array *packed, TransferLaunch *kernel, double scale) {
    halo->arriving = packed;
    begin_forward(halo, halo->side, kernel, transfer_of_positions(halo, packed, scale));
}

static void begin_positions(Halo *halo) {
    Atoms *atoms = &halo->system->atoms;
    atoms_extend_to_ghosts(atoms, halo->side, &atoms->position);
    halo_begin_packed(halo, &atoms->position, export_position_launch, 1);
}

void halo_forward_positions(Halo *halo) {
    begin_positions(halo);
    finish_forward(halo, halo->side, halo->arriving);
}

void halo_begin_positions(Halo *halo) {
    if (halo->side == DEVICE)
        device_branch();
    begin_positions(halo);
    device_resume();
}

void halo_finish_positions(Halo *halo) {
    if (halo->side == DEVICE)
        device_branch();
    finish_forward(halo, halo->side, halo->arriving);
    device_merge();
}

static void forward(Halo *halo, Side side, Array *column, TransferLaunch *kernel) {
    atoms_extend_to_ghosts(&halo->system->atoms, side, column);
    begin_forward(halo, side, kernel, transfer_of(halo, side, column));
    finish_forward(halo, side, column);
}

void halo_forward(Halo *halo, Side side, Array *column) {
    forward(halo, side, column, export_item_launch);
}

void halo_mark_spares(Halo *halo, Array *is_spare) {
    forward(halo, halo->side, is_spare, export_spare_mark_launch);
}

void halo_begin_return(Halo *halo, Side side, Array *column) {
    atoms_extend_to_ghosts(&halo->system->atoms, side, column);
    TransferArgs transfer = transfer_of(halo, side, column);
    transfer.mail = exchange_open(halo_exchange(halo), BACK, side, column->item_size);
    launch_for_arrivals(halo, side, pack_ghost_launch, transfer);
    exchange_send(halo_exchange(halo));
}

void halo_finish_return(Halo *halo, Side side, Array *column) {
    TransferArgs transfer = transfer_of(halo, side, column);
    transfer.mail = exchange_receive(halo_exchange(halo));
    launch_for_exports(halo, side, collect_item_launch, transfer);
}

void halo_return(Halo *halo, Side side, Array *column) {
    halo_begin_return(halo, side, column);
    halo_finish_return(halo, side, column);
}

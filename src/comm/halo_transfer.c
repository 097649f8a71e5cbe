/* What travels between a built halo's exports and their ghosts. */
#include "comm/halo.h"

#include "comm/halo_transfer_kernels.h"

/* A GPU takes all items in one launch. A host takes them neighbour by neighbour, since it is slow
 * to look for each item's window, and to go back and forth between many. */
static bool goes_by_neighbor(const Halo *halo, Side side) {
    return side == HOST && !halo_has_only_images(halo);
}

static TransferArgs transfer_of(Halo *halo, Side side, const Cargo *cargo) {
    Array *exports = goes_by_neighbor(halo, side) ? &halo->exports_by_slot : &halo->exports;
    const int *ghost_of = array_read(&halo->ghost_of, side);
    int staying = halo->routes.staying;
    TransferArgs transfer = {.exports = array_read(exports, side),
                             .count = (int)halo->exports.count,
                             .ghost_of = ghost_of,
                             .ghost_of_mail = ghost_of + staying,
                             .staying = staying,
                             .first_mailed_slot = staying,
                             .scale = cargo->scale,
                             .column = cargo->items,
                             .item_size = cargo->item_size};
    if (cargo->is_of_positions) {
        transfer.box = system_box(halo->system, side);
        transfer.position = array_read(&halo->system->atoms.position, side);
    }
    return transfer;
}

static void launch_for_exports(Halo *halo, Side side, TransferLaunch *launch, TransferArgs all) {
    if (!goes_by_neighbor(halo, side)) {
        launch(side, all.count, &all);
        return;
    }
    const Exchange *exchange = halo_exchange(halo);
    TransferArgs some = all;
    some.count = all.staying;
    some.mail = (Mailbag){0};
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

static void begin(Halo *halo, Direction direction, Side side, Cargo cargo) {
    TransferArgs transfer = transfer_of(halo, side, &cargo);
    transfer.mail = exchange_open(halo_exchange(halo), direction, side, cargo.item_size);
    if (direction == OUTWARD)
        launch_for_exports(halo, side, cargo.for_exports, transfer);
    else
        launch_for_arrivals(halo, side, cargo.for_ghosts, transfer);
    exchange_send(halo_exchange(halo));
}

static void finish(Halo *halo, Direction direction, Side side, Cargo cargo) {
    TransferArgs transfer = transfer_of(halo, side, &cargo);
    transfer.mail = exchange_receive(halo_exchange(halo));
    if (direction == OUTWARD)
        launch_for_arrivals(halo, side, cargo.for_ghosts, transfer);
    else
        launch_for_exports(halo, side, cargo.for_exports, transfer);
}

void halo_begin_cargo(Halo *halo, Direction direction, const Cargo *cargo) {
    begin(halo, direction, HOST, *cargo);
}

void halo_finish_cargo(Halo *halo, Direction direction, const Cargo *cargo) {
    finish(halo, direction, HOST, *cargo);
}

static Cargo cargo_of(Halo *halo, Side side, Array *column, TransferLaunch *for_exports) {
    return (Cargo){.items = atoms_extend_to_ghosts(&halo->system->atoms, side, column),
                   .item_size = column->item_size,
                   .for_exports = for_exports,
                   .for_ghosts = unpack_ghost_launch};
}

static Cargo returns_of(Halo *halo, Side side, Array *column) {
    Cargo cargo = cargo_of(halo, side, column, collect_item_launch);
    cargo.for_ghosts = pack_ghost_launch;
    return cargo;
}

static Cargo positions_of(Halo *halo) {
    Cargo cargo = cargo_of(halo, halo->side, &halo->system->atoms.position, export_position_launch);
    cargo.is_of_positions = true;
    return cargo;
}

static void forward(Halo *halo, Side side, Cargo cargo) {
    begin(halo, OUTWARD, side, cargo);
    finish(halo, OUTWARD, side, cargo);
}

void halo_forward_positions(Halo *halo) {
    forward(halo, halo->side, positions_of(halo));
}

void halo_begin_positions(Halo *halo) {
    if (halo->side == DEVICE)
        device_branch();
    begin(halo, OUTWARD, halo->side, positions_of(halo));
    device_resume();
}

void halo_finish_positions(Halo *halo) {
    if (halo->side == DEVICE)
        device_branch();
    finish(halo, OUTWARD, halo->side, positions_of(halo));
    device_merge();
}

void halo_forward(Halo *halo, Side side, Array *column) {
    forward(halo, side, cargo_of(halo, side, column, export_item_launch));
}

void halo_mark_spares(Halo *halo, Array *is_spare) {
    forward(halo, halo->side, cargo_of(halo, halo->side, is_spare, export_spare_mark_launch));
}

void halo_begin_return(Halo *halo, Side side, Array *column) {
    begin(halo, BACK, side, returns_of(halo, side, column));
}

void halo_finish_return(Halo *halo, Side side, Array *column) {
    finish(halo, BACK, side, returns_of(halo, side, column));
}

void halo_return(Halo *halo, Side side, Array *column) {
    halo_begin_return(halo, side, column);
    halo_finish_return(halo, side, column);
}

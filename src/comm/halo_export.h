/* For the kernels of a Halo: the copy of an owned atom that is a ghost, and where its items go. */
#pragma once

#include "comm/exchange.h"
#include "system/box.h"

typedef struct ALIGNED(16) {
    int atom;
    int slot;         /* its place in Routes.order */
    int16_t shift[3]; /* in box edges */
    int16_t is_spare;
} Export;

PHYSICS ivec3 shift_of(Export copy) {
    return ivec3_of(copy.shift[0], copy.shift[1], copy.shift[2]);
}

PHYSICS bool is_shifted(Export copy) {
    return copy.shift[0] | copy.shift[1] | copy.shift[2];
}

/* An export lands among this rank's own ghosts if its slot is below `staying`, else in the mail. */
typedef struct TransferArgs {
    const Export *exports; /* those of the launch, atom by atom */
    int count;             /* of them */
    const int *ghost_of, *ghost_of_mail;
    int staying, first_mailed_slot;
    const Box *box; /* these three are for kernels that send positions */
    const vec3 *position;
    double scale;
    void *column;
    size_t item_size;
    Mailbag mail;
} TransferArgs;

PHYSICS char *item_at(void *items, int index, size_t item_size) {
    return (char *)items + (size_t)index * item_size;
}

PHYSICS char *landing_place(const TransferArgs *a, int slot, size_t item_size) {
    return slot < a->staying ? item_at(a->column, a->ghost_of[slot], item_size)
                             : mailbag_item(&a->mail, slot - a->first_mailed_slot, item_size);
}

/* In a launch for one rank: item k of its mail, or the ghost of export k if it is this rank. */
PHYSICS char *parcel_item(const TransferArgs *a, int k, size_t item_size) {
    return a->mail.rest ? item_at(a->mail.rest, k, item_size)
                        : item_at(a->column, a->ghost_of[k], item_size);
}

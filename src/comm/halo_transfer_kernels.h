/* Sending items to the ghosts, and returning theirs. */
#pragma once

#include "accel/kernel.h"
#include "comm/halo_export.h"

typedef struct {
    uint32_t word[4];
} FourWords;

typedef struct {
    uint32_t word[8];
} EightWords;

PHYSICS void export_position(const TransferArgs *a, int k) {
    Export copy = a->exports[k];
    vec3 position = a->position[copy.atom];
    *(vec3 *)landing_place(a, copy.slot, sizeof(vec3)) =
        is_shifted(copy) ? box_unwrap(a->box, position, shift_of(copy)) : position;
}
KERNEL(export_position, TransferArgs)

/* Vectors, or four floats or doubles, travel on every step. Unlike the items of a record, they are
 * all aligned. */
PHYSICS void copy_ghost_item(void *to, const void *from, size_t item_size) {
    if (item_size == sizeof(vec3))
        *(vec3 *)to = *(const vec3 *)from;
    else if (item_size == sizeof(FourWords))
        *(FourWords *)to = *(const FourWords *)from;
    else if (item_size == sizeof(EightWords))
        *(EightWords *)to = *(const EightWords *)from;
    else
        copy_item(to, from, item_size);
}

PHYSICS void export_item(const TransferArgs *a, int k) {
    Export copy = a->exports[k];
    copy_ghost_item(landing_place(a, copy.slot, a->item_size),
                    item_at(a->column, copy.atom, a->item_size), a->item_size);
}
KERNEL(export_item, TransferArgs)

PHYSICS void export_spare_mark(const TransferArgs *a, int k) {
    Export copy = a->exports[k];
    *(int *)landing_place(a, copy.slot, sizeof(int)) = copy.is_spare;
}
KERNEL(export_spare_mark, TransferArgs)

PHYSICS void unpack_ghost(const TransferArgs *a, int k) {
    copy_ghost_item(item_at(a->column, a->ghost_of_mail[k], a->item_size),
                    mailbag_item(&a->mail, k, a->item_size), a->item_size);
}
KERNEL(unpack_ghost, TransferArgs)

PHYSICS void pack_ghost(const TransferArgs *a, int k) {
    copy_ghost_item(mailbag_item(&a->mail, k, a->item_size),
                    item_at(a->column, a->ghost_of_mail[k], a->item_size), a->item_size);
}
KERNEL(pack_ghost, TransferArgs)

PHYSICS void add_ghost_item(void *to, const void *from, size_t item_size) {
    if (item_size == sizeof(vec3))
        *(vec3 *)to = vec3_add(*(vec3 *)to, *(const vec3 *)from);
    else
        for (size_t k = 0; k < item_size / sizeof(double); k++)
            ((double *)to)[k] += ((const double *)from)[k];
}

/* An atom's first export collects for all of the launch, so no two items add to one atom. */
PHYSICS void collect_item(const TransferArgs *a, int k) {
    int atom = a->exports[k].atom;
    if (k > 0 && a->exports[k - 1].atom == atom)
        return;
    do
        add_ghost_item(item_at(a->column, atom, a->item_size),
                       landing_place(a, a->exports[k].slot, a->item_size), a->item_size);
    while (++k < a->count && a->exports[k].atom == atom);
}
KERNEL(collect_item, TransferArgs)

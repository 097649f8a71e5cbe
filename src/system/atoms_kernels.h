/* Moving the items of any per-atom array, as 4-byte words. */
#pragma once

#include "accel/kernel.h"

typedef struct {
    uint32_t *to;
    const uint32_t *from;
    const int *to_index, *from_index; /* NULL: the item's own number */
    int words, to_stride, from_stride;
} MoveItemsArgs;

PHYSICS void move_items(const MoveItemsArgs *a, int i) {
    uint32_t *to = a->to + (size_t)(a->to_index ? a->to_index[i] : i) * a->to_stride;
    const uint32_t *from =
        a->from + (size_t)(a->from_index ? a->from_index[i] : i) * a->from_stride;
    for (int word = 0; word < a->words; word++)
        to[word] = from[word];
}
KERNEL(move_items, MoveItemsArgs)

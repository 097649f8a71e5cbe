/* Putting all the per-atom columns in a new order. */
#pragma once

#include "accel/kernel.h"
#include "system/atoms.h"

typedef struct {
    void *to;
    const void *from;
    size_t item_size; /* a multiple of 4 */
} ColumnMove;

typedef struct {
    const int *order;
    int column_count;
    ColumnMove columns[MOST_ATOM_COLUMNS];
} ReorderArgs;

PHYSICS void reorder_atom(const ReorderArgs *a, int i) {
    size_t origin = (size_t)a->order[i];
    for (int c = 0; c < a->column_count; c++) {
        ColumnMove move = a->columns[c];
        size_t words = move.item_size / sizeof(uint32_t);
        if (move.item_size == sizeof(vec3))
            ((vec3 *)move.to)[i] = ((const vec3 *)move.from)[origin];
        else if (move.item_size == sizeof(ivec3))
            ((ivec3 *)move.to)[i] = ((const ivec3 *)move.from)[origin];
        else if (move.item_size == sizeof(uint32_t))
            ((uint32_t *)move.to)[i] = ((const uint32_t *)move.from)[origin];
        else if (move.item_size == sizeof(uint64_t))
            ((uint64_t *)move.to)[i] = ((const uint64_t *)move.from)[origin];
        else
            for (size_t word = 0; word < words; word++)
                ((uint32_t *)move.to)[i * words + word] =
                    ((const uint32_t *)move.from)[origin * words + word];
    }
}
KERNEL(reorder_atom, ReorderArgs)

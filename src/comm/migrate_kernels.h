/* Which rank each atom belongs to, and how atoms leave and arrive. */
#pragma once

#include "accel/kernel.h"
#include "comm/confine.h"
#include "comm/decomposition.h"
#include "comm/routes.h"
#include "system/atoms.h"
#include "system/cuboid.h"

typedef struct {
    Box box;
    Decomposition decomposition;
    Cuboid core; /* of this rank's brick */
    int rank, rank_count;
    const vec3 *position;
    uint32_t *keys;
} RouteAtomArgs;

PHYSICS void route_atom(const RouteAtomArgs *a, int i) {
    if (cuboid_holds(&a->core, a->position[i])) {
        a->keys[i] = ROUTE_STAYS;
        return;
    }
    vec3 s = box_to_fractional(&a->box, a->position[i]);
    int rank =
        is_past_fixed_face(&a->box, s) ? a->rank_count : decomposition_owner(&a->decomposition, s);
    a->keys[i] = rank == a->rank ? (int)ROUTE_STAYS : ROUTE_TO_RANK + rank;
}
KERNEL(route_atom, RouteAtomArgs)

/* An atom travels as a record: its items of each column, one after another. */
typedef struct {
    struct {
        char *items;
        size_t size;
    } columns[MOST_ATOM_COLUMNS];
    int column_count;
    size_t record_size;
    const int *order; /* the atoms that stay, ascending; those that leave; those that are lost */
    int staying, leaving;
    Mailbag mail;
} RecordArgs;

PHYSICS char *column_item(const RecordArgs *a, int column, int atom) {
    return a->columns[column].items + (size_t)atom * a->columns[column].size;
}

/* The n-th gap among the atoms that stay is filled by the n-th of them from the end. */
PHYSICS int filler_of_gap(const RecordArgs *a, int gap) {
    int staying_before = 0;
    for (int end = a->staying; staying_before < end;) {
        int middle = (staying_before + end) / 2;
        if (a->order[middle] < gap)
            staying_before = middle + 1;
        else
            end = middle;
    }
    return a->order[a->staying - 1 - (gap - staying_before)];
}

/* Few atoms go, so only as many of the others are moved. */
PHYSICS void send_off_atom(const RecordArgs *a, int k) {
    int atom = a->order[a->staying + k];
    if (k < a->leaving) {
        char *record = mailbag_item(&a->mail, k, a->record_size);
        for (int c = 0; c < a->column_count; record += a->columns[c++].size)
            copy_item(record, column_item(a, c, atom), a->columns[c].size);
    }
    if (atom < a->staying) {
        int filler = filler_of_gap(a, atom);
        for (int c = 0; c < a->column_count; c++)
            copy_item(column_item(a, c, atom), column_item(a, c, filler), a->columns[c].size);
    }
}
KERNEL(send_off_atom, RecordArgs)

PHYSICS void take_in_atom(const RecordArgs *a, int k) {
    const char *record = mailbag_item(&a->mail, k, a->record_size);
    for (int c = 0; c < a->column_count; record += a->columns[c++].size)
        copy_item(column_item(a, c, a->staying + k), record, a->columns[c].size);
}
KERNEL(take_in_atom, RecordArgs)

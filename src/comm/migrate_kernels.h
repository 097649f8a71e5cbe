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
    int staying, gone, arriving;
    Mailbag mail;
} RecordArgs;

PHYSICS char *column_item(const RecordArgs *a, int column, int atom) {
    return a->columns[column].items + (size_t)atom * a->columns[column].size;
}

PHYSICS void send_off_atom(const RecordArgs *a, int k) {
    char *record = mailbag_item(&a->mail, k, a->record_size);
    for (int c = 0; c < a->column_count; record += a->columns[c++].size)
        copy_item(record, column_item(a, c, a->order[a->staying + k]), a->columns[c].size);
}
KERNEL(send_off_atom, RecordArgs)

PHYSICS void take_in_atom(const RecordArgs *a, int arrival, int atom) {
    const char *record = mailbag_item(&a->mail, arrival, a->record_size);
    for (int c = 0; c < a->column_count; record += a->columns[c++].size)
        copy_item(column_item(a, c, atom), record, a->columns[c].size);
}

PHYSICS int gaps_before(const RecordArgs *a, int gap) {
    int staying_before = 0;
    for (int left = a->staying; left > 0; left /= 2)
        staying_before += a->order[staying_before + left / 2] < gap ? left - left / 2 : 0;
    return gap - staying_before;
}

/* The gaps are those of the atoms that are gone, and then places past the end. Arrivals take the
 * first ones, and the last atoms that stay take the rest. So few atoms are out of order. */
PHYSICS void fill_gap(const RecordArgs *a, int k) {
    int gap = k < a->gone ? a->order[a->staying + k] : a->staying + k;
    if (gap >= a->staying + a->arriving)
        return;
    int turn = gaps_before(a, gap);
    if (turn < a->arriving) {
        take_in_atom(a, turn, gap);
        return;
    }
    int filler = a->order[a->staying - 1 - (turn - a->arriving)];
    for (int c = 0; c < a->column_count; c++)
        copy_item(column_item(a, c, gap), column_item(a, c, filler), a->columns[c].size);
}
KERNEL(fill_gap, RecordArgs)

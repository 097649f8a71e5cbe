/* Clearing excluded pairs from a list of any kind. An item is an owned atom, and clears its own
 * pairs from its row, which in a tile list it shares with other items. */
#pragma once

#include "accel/atomic.h"
#include "accel/kernel.h"
#include "neigh/exclusions.h"
#include "neigh/list.h"

typedef struct {
    ListKind kind;
    ListView list;
    RulesView rules;
    const int *first_special;
    const SpecialPair *special_pairs;
    bool clears_level[SPECIAL_LEVELS];
} UnlistArgs;

/* An atom's row. Each entry has CLUSTER_SIZE places for a neighbour. */
typedef struct {
    ListKind kind;
    int atom, length;
    void *entries;
} OwnRow;

PHYSICS OwnRow own_row(const UnlistArgs *a, int atom) {
    int row = a->kind == LIST_ATOMS   ? atom
              : a->kind == LIST_TILES ? atom / CLUSTER_SIZE
                                      : atom / WIDE_TILE_ATOMS;
    size_t first = (size_t)row * a->list.room;
    OwnRow own = {a->kind, atom, a->list.lengths[row], NULL};
    if (a->kind == LIST_ATOMS)
        own.entries = list_first_quad(&a->list, atom);
    else if (a->kind == LIST_TILES)
        own.entries = (Tile *)a->list.entries + first;
    else
        own.entries = (WideTile *)a->list.entries + first;
    return own;
}

/* The atom that a place stands for, whether or not the pair is listed. */
PHYSICS int place_atom(const OwnRow *row, int entry, int member) {
    if (row->kind == LIST_ATOMS)
        return ((NeighborQuad *)row->entries)[(size_t)entry * QUAD_STRIDE].atom[member];
    int cluster = row->kind == LIST_TILES ? ((Tile *)row->entries)[entry].cluster
                                          : ((WideTile *)row->entries)[entry].cluster;
    return cluster * CLUSTER_SIZE + member;
}

/* In a tile list: the mask that has a place's bit, and that bit. */
PHYSICS unsigned *place_mask(const OwnRow *row, int entry, int member) {
    return row->kind == LIST_TILES ? &((Tile *)row->entries)[entry].mask
                                   : &((WideTile *)row->entries)[entry].mask[member];
}

PHYSICS unsigned place_bit(const OwnRow *row, int member) {
    return 1U << (row->kind == LIST_TILES ? row->atom % CLUSTER_SIZE * CLUSTER_SIZE + member
                                          : row->atom % WIDE_TILE_ATOMS);
}

PHYSICS bool place_is_listed(const OwnRow *row, int entry, int member) {
    return row->kind == LIST_ATOMS ||
           (atomic_read_bits(place_mask(row, entry, member)) & place_bit(row, member)) != 0;
}

PHYSICS void clear_place(const OwnRow *row, int entry, int member) {
    if (row->kind == LIST_ATOMS)
        ((NeighborQuad *)row->entries)[(size_t)entry * QUAD_STRIDE].atom[member] = row->atom;
    else
        atomic_clear_bits(place_mask(row, entry, member), place_bit(row, member));
}

PHYSICS void unlist_from_quads(const OwnRow *row, int partner) {
    for (int entry = 0; entry < row->length; entry++)
        for (int member = 0; member < CLUSTER_SIZE; member++)
            if (place_atom(row, entry, member) == partner) {
                clear_place(row, entry, member);
                return;
            }
}

/* The cluster that holds both owned atoms and ghosts can have two entries. */
PHYSICS void unlist_from_tiles(const OwnRow *row, int partner) {
    int member = partner % CLUSTER_SIZE;
    for (int entry = 0; entry < row->length; entry++)
        if (place_atom(row, entry, member) == partner && place_is_listed(row, entry, member)) {
            clear_place(row, entry, member);
            return;
        }
}

/* A tile list has a pair in the row of its earlier atom. */
PHYSICS void unlist_special_pairs(const UnlistArgs *a, int i) {
    OwnRow row = own_row(a, i);
    for (int k = a->first_special[i]; k < a->first_special[i + 1]; k++) {
        SpecialPair pair = a->special_pairs[k];
        if (pair.nearest == NO_ATOM || !a->clears_level[pair.level])
            continue;
        if (a->kind == LIST_ATOMS)
            unlist_from_quads(&row, pair.nearest);
        else if (pair.nearest > i)
            unlist_from_tiles(&row, pair.nearest);
    }
}
KERNEL(unlist_special_pairs, UnlistArgs)

PHYSICS void unlist_covered_pairs(const UnlistArgs *a, int i) {
    if (!rules_name_atom(&a->rules, i))
        return;
    OwnRow row = own_row(a, i);
    for (int entry = 0; entry < row.length; entry++)
        for (int member = 0; member < CLUSTER_SIZE; member++)
            if (place_is_listed(&row, entry, member) &&
                rules_cover_pair(&a->rules, i, place_atom(&row, entry, member)))
                clear_place(&row, entry, member);
}
KERNEL(unlist_covered_pairs, UnlistArgs)

/* A list whose reach depends on the types of the two atoms, and which has rows for ghosts too.
 *
 * Each pair is in both its atoms' rows, so whatever a pair gives to either atom can be gathered.
 * Rows are packed, and each is in rising order, so its owned atoms come first. */
#pragma once

#include "neigh/search.h"

typedef enum {
    /* The pairs that have an owned atom. A ghost's row holds only owned atoms. */
    PAIRS_OF_OWNED,
    /* Also the pairs of those atoms' ghost neighbours, whose rows are then whole as far as the halo
     * reaches. */
    PAIRS_OF_NEIGHBORS
} TypedListDepth;

/* The row of atom or ghost i is neighbors[first[i]] up to neighbors[first[i + 1]]. */
typedef struct {
    const int *first, *neighbors;
} TypedRows;

/* Private. */
typedef struct {
    Side side;
    TypedListDepth depth;
    int type_count;
    double shortest, longest;
    Array reach, first, neighbors, owned_neighbors;
} TypedList;

/* reach[i * type_count + j] is for the types i + 1 and j + 1. It is symmetric, at most the grid's,
 * and 0 for types that are never listed together. */
void typed_list_init(TypedList *list, Side side, TypedListDepth depth, int type_count,
                     const double *reach);
void typed_list_release(TypedList *list);
/* Needs a full shell of ghosts. Fails, on this rank alone, if an int cannot count the entries. */
bool typed_list_build(TypedList *list, Grid *grid);
TypedRows typed_list_rows(TypedList *list, Side side);

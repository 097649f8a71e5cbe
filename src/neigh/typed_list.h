/* A list whose reach depends on the types of the two atoms, and which can have rows for ghosts too.
 * Rows are packed, and each is in rising order, so its owned atoms come first. */
#pragma once

#include "neigh/search.h"

typedef enum {
    /* Only owned atoms have rows. */
    ROWS_OF_OWNED,
    /* The pairs that have an owned atom or a ghost neighbour of one, as far as the halo reaches.
     * Each is in both its atoms' rows, so whatever it gives to either atom can be gathered. */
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

/* reach[i * type_count + j] is for type j + 1 in a row of type i + 1. It is at most the grid's, 0
 * for types that are never listed, and symmetric with PAIRS_OF_NEIGHBORS. */
void typed_list_init(TypedList *list, Side side, TypedListDepth depth, int type_count,
                     const double *reach);
void typed_list_release(TypedList *list);
/* Needs a full shell of ghosts. Fails, on this rank alone, if there are 2^30 entries. */
bool typed_list_build(TypedList *list, Grid *grid);
TypedRows typed_list_rows(TypedList *list, Side side);
size_t typed_list_entry_count(const TypedList *list);

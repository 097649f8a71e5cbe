/* Neighbour lists: all the pairs of an owned atom with an atom or ghost within the grid's reach,
 * but for the grid's exclusions.
 *
 * A list is rows of entries. Every row has room for as many as the longest needs, and a build that
 * overflows is repeated with more room, so nothing is ever dropped. */
#pragma once

#include "comm/halo.h"
#include "neigh/search.h"

typedef enum {
    /* For vector units. A row is a cluster, an entry a Tile, and each pair is listed once. */
    LIST_TILES,
    /* For GPU warps. A row is WIDE_TILE_ATOMS atoms, an entry a WideTile; each pair once. */
    LIST_WIDE_TILES,
    /* For GPU threads. A row is an atom, an entry a NeighborQuad, and a pair is in both its atoms'
     * rows, so that forces need no atomic adds. A loop may use neigh/patches.h in its place. */
    LIST_ATOMS,
} ListKind;

/* Bit 4 i + j of the mask is set if atom i of the row and atom j of the cluster are a listed pair.
 */
typedef struct {
    int cluster;
    unsigned mask;
} Tile;

/* Bit i of mask[j] is set if atom i of the row and atom j of the cluster are a listed pair. */
enum { WIDE_TILE_ATOMS = 32 };
typedef struct {
    int cluster;
    uint32_t mask[CLUSTER_SIZE];
} WideTile;

/* The row's own atom fills up its last quad, and stands in for an excluded one. */
typedef struct ALIGNED(16) {
    int atom[4];
} NeighborQuad;

typedef struct {
    void *entries;
    int *lengths; /* of the rows */
    int rows, room;
} ListView;

/* The quads of 32 atoms are interleaved, so that a warp reads them in one piece. */
enum { QUAD_STRIDE = 32 };
PHYSICS NeighborQuad *list_first_quad(const ListView *list, int atom) {
    return (NeighborQuad *)list->entries + (size_t)(atom / QUAD_STRIDE) * list->room * QUAD_STRIDE +
           atom % QUAD_STRIDE;
}

typedef struct {
    ListKind kind;
    Side side;
    /* For a style that knows no factors: only special pairs whose two are 0 are left out. */
    bool keeps_scaled_pairs;
    /* The rest is private. */
    int rows, room;
    Array entries, lengths;
} List;

/* What suits a side, for about this many neighbours an atom. */
ListKind list_kind_for(Side side, double neighbors);
const char *list_kind_name(ListKind kind);
/* The ghosts that a kind needs, and how many atoms its grid should have across a column. */
Shell list_shell(ListKind kind);
int list_column_atoms(ListKind kind);

void list_init(List *list, ListKind kind, Side side);
void list_release(List *list);
void list_build(List *list, Grid *grid);
ListView list_view(List *list, Side side);

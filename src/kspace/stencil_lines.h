/* Spreading and gathering on the host, with a line in z of the stencil as one vector. The brick
 * must be long enough in z that no stencil wraps there, and be followed by BRICK_MARGIN finite
 * numbers. */
#pragma once

#include "kspace/stencil.h"

enum { BRICK_MARGIN = 32 };

/* One thread's own copy of the sheets (layers in x) of the brick that its atoms touch. Since atoms
 * are sorted by x, those are few. */
typedef struct {
    scalar **sheet; /* by x; NULL where untouched */
    /* The rest is private. */
    scalar **pool;
    bool *is_ready; /* by x: whether a stencil that begins there has its sheets */
    int capacity, used;
    size_t sheet_room;
} Tile;

#define tile_spread VARIANT(tile_spread)
#define tile_release VARIANT(tile_release)
#define tiles_sum_sheet VARIANT(tiles_sum_sheet)
#define gather_lines VARIANT(gather_lines)

/* Sets a tile, which starts out zeroed, to the density of some atoms. */
void tile_spread(Tile *tile, const Stencil *stencil, const Charge *charges, Span atoms);
void tile_release(Tile *tile);
void tiles_sum_sheet(const Tile *tiles, int count, const Brick *brick, int x, scalar *sum);

void gather_lines(const StencilArgs *arguments, Span atoms);

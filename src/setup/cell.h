/* The box as the commands that build a system see it. They round as LAMMPS does, since the last bit
 * decides whether a site on a face is kept, and `velocity create loop geom` hashes every bit. */
#pragma once

#include "system/region.h"

/* In boxes: so that an image flag plus the crossings of wrapping fits an int. */
enum { FARTHEST_IMAGE = 1 << 29 };

typedef struct {
    const Box *box;
    matrix3 inverse_edges;
    /* The half-open interior: in fractional coordinates if the box is triclinic, else as is. */
    Bounds interior;
} Cell;

/* Fails if the box is not one that can be simulated. */
bool cell_check_box(const Box *box);
/* Takes the box's corners as given, and moves its s faces out by their clearance. */
void cell_open_box(Box *box);

/* `box` is borrowed. */
Cell cell_of(const Box *box);
/* Moves the periodic faces a little, so that of two lattice sites on opposite faces exactly one is
 * inside, however they were rounded. */
void cell_avoid_periodic_faces(Cell *cell);

bool cell_contains(const Cell *cell, vec3 position);
/* Like box_wrap. */
void cell_wrap(const Cell *cell, vec3 *position, ivec3 *image);
/* Whether the periodic image of a position that lies in the box is in the region. */
bool cell_in_region(const Cell *cell, const Region *region, vec3 position);

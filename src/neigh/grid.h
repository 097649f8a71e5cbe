/* The order in which atoms are stored, and finding those near a place.
 *
 * Space is cut into columns along z, and each column into cells. Atoms are sorted along a path that
 * snakes up one column and down the next, so any few in a row are close together: a cluster is
 * simply CLUSTER_SIZE atoms in a row. Ghosts are sorted the same way, after the owned atoms. */
#pragma once

#include "accel/bucket_sort.h"
#include "accel/reply.h"
#include "accel/threads.h"
#include "system/system.h"

enum { CLUSTER_SIZE = 4 };
/* Per-atom arrays that are read by whole clusters or tiles are padded to a multiple of this. */
enum { ATOM_PADDING = 32 };
enum { OWNED, GHOSTS, ATOM_KINDS };

/* A spot is where an atom was at the rebuild, relative to the grid's origin. */
typedef struct ALIGNED(16) {
    float x[CLUSTER_SIZE], y[CLUSTER_SIZE], z[CLUSTER_SIZE];
} SpotCluster;

typedef struct {
    vec3 origin;
    /* The unit of length of spots: the reach, so that neighbours are within 1. */
    double unit;
    ivec3 cells, padding; /* the origin is `padding` cells into the grid */
    float cell_size[3], cells_per_unit[3];
} GridShape;

typedef struct {
    GridShape shape;
    Array spots;       /* SpotCluster */
    Array starts;      /* int: for each kind, the first atom of each cell, and then the end */
    BucketSort sort;   /* its order says where the latest sort took each atom or ghost from */
    Array owned_order; /* int: the same for the owned atoms, after a sort with ghosts */
    int spare_ghosts;  /* the last ones, which are in no cell */
    struct Exclusions *exclusions; /* what lists on this grid leave out; may be NULL */
    /* The bound of drift.h, as the step loop last found it; infinite if it does not follow it. On
     * the host it also has the square of each owned atom's move, in the grid's unit and padded,
     * unless the longest move on this rank is 0. */
    double drift, longest_move;
    Array squared_moves; /* float */
    /* The rest is private. */
    System *system;
    Side side;
    int column_atoms;
    double crowding;
    int64_t sorts;
    Reply drift_reply;
} Grid;

/* Columns are as wide as a cube that holds `column_atoms`. */
void grid_init(Grid *grid, System *system, Side side, int column_atoms);
void grid_release(Grid *grid);

/* How much longer than a cutoff the reach must be, so that the rounding of spots loses no pair. */
double grid_rounding_margin(const Box *box, double cutoff);

/* Lays the grid over the owned atoms, and sorts them. `bounds` is NULL, or minus their least
 * coordinates and then their greatest. */
void grid_sort_atoms(Grid *grid, double reach, const double *bounds);
/* Finds the order of the ghosts, which the caller then moves. `is_spare` is NULL, or as
 * halo_mark_spares leaves it. */
void grid_order_ghosts(Grid *grid, Array *is_spare);
/* Both, for atoms that have their ghosts already. It moves those too. */
void grid_sort_with_ghosts(Grid *grid, double reach, Array *is_spare);
/* Records the spots of atoms and ghosts. */
void grid_record_spots(Grid *grid);

PHYSICS int padded_count(int atom_count) {
    return divide_up(atom_count, ATOM_PADDING) * ATOM_PADDING;
}

PHYSICS int grid_cell_count(const GridShape *shape) {
    return shape->cells.x * shape->cells.y * shape->cells.z;
}

/* A spot's place along an axis, in cells, within the grid. */
PHYSICS float grid_place(const GridShape *shape, int axis, float spot) {
    float place = spot * shape->cells_per_unit[axis] + (float)shape->padding.at[axis];
    float last = (float)shape->cells.at[axis] - 1.0F / 32;
    place = place > 0 ? place : 0;
    return place < last ? place : last;
}

/* Index `i` of `count` along the path, which goes backwards on every odd `line`. */
PHYSICS int snake(int line, int i, int count) {
    return line & 1 ? count - 1 - i : i;
}

/* The per-atom and per-cell work of laying a grid. */
#pragma once

#include "accel/kernel.h"
#include "neigh/grid.h"

/* A sort key is the cell, then this many bits of height within it. */
enum { HEIGHT_BITS = 3 };
/* Spare ghosts keep their order, in buckets after the cells. */
enum { SPARES_PER_BUCKET = 8 };

typedef struct {
    GridShape shape;
    const vec3 *position;
    const int *is_spare; /* may be NULL */
    int count;
    KeyEntry entry;
    SpotCluster *spots;
    const int *starts;
} GridArgs;

/* Minus the least coordinates, then the greatest. */
PHYSICS void bound_atoms(const GridArgs *a, int i, double *bounds) {
    UNROLL(3)
    for (int axis = 0; axis < 3; axis++) {
        raise_to(&bounds[axis], -a->position[i].at[axis]);
        raise_to(&bounds[3 + axis], a->position[i].at[axis]);
    }
}
MAX_KERNEL(bound_atoms, GridArgs, 6)

PHYSICS float spot_of(const GridArgs *a, int i, int axis) {
    return (float)((a->position[i].at[axis] - a->shape.origin.at[axis]) * (1 / a->shape.unit));
}

PHYSICS void key_atom(const GridArgs *a, int i) {
    const GridShape *shape = &a->shape;
    int x = (int)grid_place(shape, 0, spot_of(a, i, 0));
    int y = (int)grid_place(shape, 1, spot_of(a, i, 1));
    int height = (int)(grid_place(shape, 2, spot_of(a, i, 2)) * (1 << HEIGHT_BITS));
    int column = x * shape->cells.y + snake(x, y, shape->cells.y);
    int heights = shape->cells.z << HEIGHT_BITS;
    uint32_t key = (uint32_t)(column * heights + snake(column, height, heights));
    if (a->is_spare && a->is_spare[i])
        key = (uint32_t)(grid_cell_count(shape) + i / SPARES_PER_BUCKET) << HEIGHT_BITS;
    enter_key(&a->entry, i, key);
}
KERNEL(key_atom, GridArgs)

PHYSICS void record_spot(const GridArgs *a, int i) {
    SpotCluster *cluster = &a->spots[i / CLUSTER_SIZE];
    int atom = int_min(i, a->count - 1); /* the padding repeats the last atom */
    cluster->x[i % CLUSTER_SIZE] = spot_of(a, atom, 0);
    cluster->y[i % CLUSTER_SIZE] = spot_of(a, atom, 1);
    cluster->z[i % CLUSTER_SIZE] = spot_of(a, atom, 2);
}
KERNEL(record_spot, GridArgs)

/* Ordered pairs of atoms that share a cell. */
PHYSICS void count_cellmates(const GridArgs *a, int cell, double *pairs) {
    double atoms = a->starts[cell + 1] - a->starts[cell];
    *pairs += atoms * (atoms - 1);
}
SUM_KERNEL(count_cellmates, GridArgs, 1)

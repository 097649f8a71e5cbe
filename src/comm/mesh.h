/* A periodic mesh shared among ranks, and moving it between the three ways in which it is cut:
 *
 *     bricks   the points near each rank's atoms, which overlap   [x][field][y][z]
 *     planes   a span of x for each rank                          [x][field][y][line]
 *     rows     a span of y for each rank                          [x][field][y][line]
 *
 * A line is all of z, or its transform. The data are on the host, and every move is collective. */
#pragma once

#include "accel/threads.h"
#include "base/vec3.h"
#include "comm/comm.h"

/* It may reach past the mesh's end, even several times, and then wraps around. */
typedef struct {
    ivec3 origin; /* within the mesh */
    ivec3 size;
} Brick;

typedef struct {
    const Comm *comm;
    ivec3 points;
    Span planes, rows; /* this rank's */
    /* The rest is private. */
    size_t number_size;
    Brick *bricks;
    int *counts[2]; /* by rank: what is exchanged for this rank's own piece, and for the others' */
    Array packed[2];
} Mesh;

/* Of real planes. A brick is laid out in the same way, but has no gaps. */
typedef struct {
    int fields;
    int width; /* numbers at each point of a field */
    int pitch; /* points from one line to the next */
} PlaneLayout;

void mesh_init(Mesh *mesh, const Comm *comm, ivec3 points, Precision precision);
void mesh_release(Mesh *mesh);

/* Tells the other ranks which brick this one has from now on. It may be empty. */
void mesh_set_brick(Mesh *mesh, Brick brick);
/* Sets the planes to the sum of all bricks, of one field. Lines are `pitch` numbers apart. */
void mesh_sum_bricks(Mesh *mesh, const void *brick, void *planes, int pitch);
void mesh_fill_bricks(Mesh *mesh, PlaneLayout layout, const void *planes, void *brick);

/* The transposes. The first is of one field. */
void mesh_planes_to_rows(Mesh *mesh, const void *planes, int pitch, void *rows);
void mesh_rows_to_planes(Mesh *mesh, int fields, const void *rows, int pitch, void *planes);

PHYSICS size_t brick_points(const Brick *brick) {
    return (size_t)brick->size.x * brick->size.y * brick->size.z;
}

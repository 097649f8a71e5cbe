/* A periodic mesh shared among ranks, and moving it between the three ways in which it is cut:
 *
 *     bricks   the points near each rank's atoms, which overlap   [x][field][y][z]
 *     planes   a span of x for each rank                          [x][field][y][line]
 *     rows     a span of y for each rank                          [x][field][y][line]
 *
 * A line is all of z, or its transform. The moves here are collective, and for the host's solver:
 * they copy whole lines. comm/mesh_mail.h has them as per-item kernels. */
#pragma once

#include "accel/threads.h"
#include "base/vec3.h"
#include "comm/comm.h"

/* It may reach past the mesh's end, even several times, and then wraps around. */
typedef struct {
    ivec3 origin; /* within the mesh */
    ivec3 size;
} Brick;

/* The two ends of a move: this rank's brick or rows, and its planes. */
enum { OWN_END, PLANES_END };

typedef struct {
    const Comm *comm;
    ivec3 points;
    Span planes, rows; /* this rank's */
    /* The rest is private to src/comm. */
    int holders; /* the ranks that may have planes and rows */
    size_t number_size;
    Brick *bricks;
    int *counts[2]; /* for each end, by rank */
    Array packed[2];
} Mesh;

/* Of real planes. A brick is laid out in the same way, but has no gaps. */
typedef struct {
    int width; /* numbers at each point */
    int pitch; /* points from one line to the next */
} PlaneLayout;

void mesh_init(Mesh *mesh, const Comm *comm, ivec3 points, Precision precision);
void mesh_release(Mesh *mesh);

/* Tells the other ranks which brick this one has from now on. It may be empty. */
void mesh_set_brick(Mesh *mesh, Brick brick);
/* Sets the planes to the sum of all bricks, of width 1. Lines are `pitch` numbers apart. */
void mesh_sum_bricks(Mesh *mesh, const void *brick, void *planes, int pitch);
void mesh_fill_bricks(Mesh *mesh, PlaneLayout layout, const void *planes, void *brick);

/* The transposes. The first is of one field. */
void mesh_planes_to_rows(Mesh *mesh, const void *planes, int pitch, void *rows);
void mesh_rows_to_planes(Mesh *mesh, int fields, const void *rows, int pitch, void *planes);

PHYSICS size_t brick_points(const Brick *brick) {
    return (size_t)brick->size.x * brick->size.y * brick->size.z;
}

/* For comm/mesh_mail.c: a rank's planes (axis 0) or rows (1); and setting the counts, for so many
 * items at each point of a brick, or in each line of a plane. */
Span mesh_span_of(const Mesh *mesh, int axis, int rank);
void mesh_count_sheets(Mesh *mesh, int items);
void mesh_count_lines(Mesh *mesh, int items);

/* The brick's first layer along `axis` that lies at `point` of the mesh. Further ones are a whole
 * mesh apart. The brick may end before any. */
PHYSICS int brick_first_image(const Brick *brick, ivec3 points, int axis, int point) {
    int offset = point - brick->origin.at[axis];
    return offset < 0 ? offset + points.at[axis] : offset;
}

/* Messages hold a brick's sheets (its layers in x) by plane, and in order within a plane. This is
 * how many lie on the planes before `plane`, in a mesh of `planes`. */
PHYSICS int brick_sheets_before(const Brick *brick, int planes, int plane) {
    int laps = brick->size.x / planes, rest = brick->size.x % planes;
    return laps * plane + int_clamp(plane - brick->origin.x, 0, rest) +
           int_clamp(brick->origin.x + rest - planes, 0, plane);
}

PHYSICS int brick_place_of_sheet(const Brick *brick, int planes, int x) {
    return brick_sheets_before(brick, planes, (brick->origin.x + x) % planes) + x / planes;
}

#include "comm/mesh.h"

#include "accel/profile.h"
#include "base/memory.h"

#include <string.h>

/* A transpose of M points among n ranks has messages of M / n^2 points. One with fewer than this
 * takes about as long to send as its points take to transform, so more ranks would not pay. */
enum { FEWEST_POINTS_IN_MESSAGE = 128 };

typedef enum { PACK, UNPACK, UNPACK_ADDING } Move;

static int count_holders(ivec3 points, int ranks) {
    double worthwhile = sqrt((double)points.x * points.y * points.z / FEWEST_POINTS_IN_MESSAGE);
    return (int)fmin(fmax(worthwhile, 2), ranks);
}

/* The holders are spread evenly among the ranks, and so among the nodes. */
Span mesh_span_of(const Mesh *mesh, int axis, int rank) {
    Span held = span_of_part(mesh->holders, rank, mesh->comm->size);
    return (Span){span_of_part(mesh->points.at[axis], held.first, mesh->holders).first,
                  span_of_part(mesh->points.at[axis], held.end, mesh->holders).first};
}

static Span planes_of(const Mesh *mesh, int rank) {
    return mesh_span_of(mesh, 0, rank);
}

static Span rows_of(const Mesh *mesh, int rank) {
    return mesh_span_of(mesh, 1, rank);
}

void mesh_init(Mesh *mesh, const Comm *comm, ivec3 points, Precision precision) {
    size_t number_size = precision == PRECISION_DOUBLE ? sizeof(double) : sizeof(float);
    *mesh = (Mesh){.comm = comm,
                   .points = points,
                   .holders = count_holders(points, comm->size),
                   .number_size = number_size,
                   .bricks = memory_zeroed(comm->size, sizeof(Brick))};
    mesh->planes = planes_of(mesh, comm->rank);
    mesh->rows = rows_of(mesh, comm->rank);
    for (int end = OWN_END; end <= PLANES_END; end++) {
        mesh->counts[end] = memory_zeroed(comm->size, sizeof(int));
        mesh->packed[end] = (Array){.name = "mesh messages", .item_size = number_size};
    }
}

void mesh_release(Mesh *mesh) {
    for (int end = OWN_END; end <= PLANES_END; end++) {
        free(mesh->counts[end]);
        array_release(&mesh->packed[end]);
    }
    free(mesh->bricks);
}

void mesh_set_brick(Mesh *mesh, Brick brick) {
    comm_gather_all(mesh->comm, &brick, sizeof brick, mesh->bricks);
}

/* Room for the messages that `counts` describes at one end. */
static char *messages(Mesh *mesh, int end) {
    size_t total = 0;
    for (int rank = 0; rank < mesh->comm->size; rank++)
        total += mesh->counts[end][rank];
    array_reset(&mesh->packed[end], total);
    return array_overwrite(&mesh->packed[end], HOST);
}

static void exchange(Mesh *mesh, int from, const void *send, void *receive) {
    comm_exchange(mesh->comm, mesh->number_size, send, mesh->counts[from], receive,
                  mesh->counts[from == OWN_END ? PLANES_END : OWN_END]);
}

static void add_floats(float *to, const float *from, int count) {
#pragma omp simd
    for (int i = 0; i < count; i++)
        to[i] += from[i];
}

static void add_doubles(double *to, const double *from, int count) {
#pragma omp simd
    for (int i = 0; i < count; i++)
        to[i] += from[i];
}

static void move_numbers(const Mesh *mesh, Move move, char *data, char *packed, int count) {
    if (move == PACK)
        memcpy(packed, data, count * mesh->number_size);
    else if (move == UNPACK)
        memcpy(data, packed, count * mesh->number_size);
    else if (mesh->number_size == sizeof(float))
        add_floats((float *)data, (const float *)packed, count);
    else
        add_doubles((double *)data, (const double *)packed, count);
}

static int sheets_on(const Mesh *mesh, const Brick *brick, Span planes) {
    return brick_sheets_before(brick, mesh->points.x, planes.end) -
           brick_sheets_before(brick, mesh->points.x, planes.first);
}

static int sheet_points(const Brick *brick) {
    return brick->size.y * brick->size.z;
}

void mesh_count_sheets(Mesh *mesh, int items) {
    const Brick *own = &mesh->bricks[mesh->comm->rank];
    for (int rank = 0; rank < mesh->comm->size; rank++) {
        const Brick *other = &mesh->bricks[rank];
        mesh->counts[OWN_END][rank] =
            sheets_on(mesh, own, planes_of(mesh, rank)) * sheet_points(own) * items;
        mesh->counts[PLANES_END][rank] =
            sheets_on(mesh, other, mesh->planes) * sheet_points(other) * items;
    }
}

static void move_own_brick(const Mesh *mesh, Move move, PlaneLayout layout, char *data,
                           char *packed) {
    const Brick *brick = &mesh->bricks[mesh->comm->rank];
    int count = sheet_points(brick) * layout.width;
    size_t bytes = count * mesh->number_size;
    for (int x = 0; x < brick->size.x; x++)
        move_numbers(mesh, move, data + x * bytes,
                     packed + brick_place_of_sheet(brick, mesh->points.x, x) * bytes, count);
}

/* Moves one sheet to or from its plane. */
static void move_sheet(const Mesh *mesh, Move move, PlaneLayout layout, const Brick *brick,
                       char *plane, char *packed) {
    size_t point_bytes = layout.width * mesh->number_size;
    for (int y = 0; y < brick->size.y; y++) {
        size_t line = (size_t)((brick->origin.y + y) % mesh->points.y) * layout.pitch;
        for (int left = brick->size.z, z = brick->origin.z; left > 0; z = 0) {
            int count = int_min(left, mesh->points.z - z);
            move_numbers(mesh, move, plane + (line + z) * point_bytes, packed,
                         count * layout.width);
            packed += count * point_bytes;
            left -= count;
        }
    }
}

/* Moves what all the bricks have on one of this rank's planes. */
static void move_plane(const Mesh *mesh, Move move, PlaneLayout layout, int plane, char *data,
                       char *packed) {
    size_t plane_bytes = mesh->number_size * layout.width * layout.pitch * mesh->points.y;
    data += (size_t)(plane - mesh->planes.first) * plane_bytes;
    if (move == UNPACK_ADDING)
        memset(data, 0, plane_bytes);
    for (int rank = 0; rank < mesh->comm->size; rank++) {
        const Brick *brick = &mesh->bricks[rank];
        size_t bytes = mesh->number_size * layout.width * sheet_points(brick);
        int first = sheets_on(mesh, brick, (Span){mesh->planes.first, plane});
        int count = sheets_on(mesh, brick, (Span){plane, plane + 1});
        for (int i = 0; i < count; i++)
            move_sheet(mesh, move, layout, brick, data, packed + (first + i) * bytes);
        packed += mesh->counts[PLANES_END][rank] * mesh->number_size;
    }
}

static void move_planes(const Mesh *mesh, Move move, PlaneLayout layout, char *data, char *packed) {
    profile_begin(ACTIVITY_KERNEL, HOST, "mesh_pack_planes");
#pragma omp parallel for schedule(static)
    for (int plane = mesh->planes.first; plane < mesh->planes.end; plane++)
        move_plane(mesh, move, layout, plane, data, packed);
    profile_end();
}

void mesh_sum_bricks(Mesh *mesh, const void *brick, void *planes, int pitch) {
    PlaneLayout layout = {1, pitch};
    mesh_count_sheets(mesh, layout.width);
    char *send = messages(mesh, OWN_END), *receive = messages(mesh, PLANES_END);
    move_own_brick(mesh, PACK, layout, (char *)brick, send);
    exchange(mesh, OWN_END, send, receive);
    move_planes(mesh, UNPACK_ADDING, layout, planes, receive);
}

void mesh_fill_bricks(Mesh *mesh, PlaneLayout layout, const void *planes, void *brick) {
    mesh_count_sheets(mesh, layout.width);
    char *send = messages(mesh, PLANES_END), *receive = messages(mesh, OWN_END);
    move_planes(mesh, PACK, layout, (char *)planes, send);
    exchange(mesh, PLANES_END, send, receive);
    move_own_brick(mesh, UNPACK, layout, brick, receive);
}

void mesh_count_lines(Mesh *mesh, int items) {
    for (int rank = 0; rank < mesh->comm->size; rank++) {
        mesh->counts[OWN_END][rank] =
            span_length(planes_of(mesh, rank)) * span_length(mesh->rows) * items;
        mesh->counts[PLANES_END][rank] =
            span_length(mesh->planes) * span_length(rows_of(mesh, rank)) * items;
    }
}

/* Rows are in the order of their messages as they stand, so only the planes are packed. */
static void move_lines(const Mesh *mesh, Move move, int fields, char *data, int pitch,
                       char *packed) {
    size_t line_bytes = pitch * mesh->number_size, layers = span_length(mesh->planes) * fields;
    profile_begin(ACTIVITY_KERNEL, HOST, "mesh_pack_lines");
#pragma omp parallel for schedule(static)
    for (size_t layer = 0; layer < layers; layer++)
        for (int rank = 0; rank < mesh->comm->size; rank++) {
            Span rows = rows_of(mesh, rank);
            move_numbers(mesh, move, data + (layer * mesh->points.y + rows.first) * line_bytes,
                         packed + (layers * rows.first + layer * span_length(rows)) * line_bytes,
                         span_length(rows) * pitch);
        }
    profile_end();
}

void mesh_planes_to_rows(Mesh *mesh, const void *planes, int pitch, void *rows) {
    mesh_count_lines(mesh, pitch);
    char *send = messages(mesh, PLANES_END);
    move_lines(mesh, PACK, 1, (char *)planes, pitch, send);
    exchange(mesh, PLANES_END, send, rows);
}

void mesh_rows_to_planes(Mesh *mesh, int fields, const void *rows, int pitch, void *planes) {
    mesh_count_lines(mesh, fields * pitch);
    char *receive = messages(mesh, PLANES_END);
    exchange(mesh, OWN_END, rows, receive);
    move_lines(mesh, UNPACK, fields, planes, pitch, receive);
}

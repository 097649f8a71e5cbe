#include "comm/mesh.h"

#include "accel/profile.h"
#include "base/memory.h"

#include <string.h>

/* The two ends of an exchange: this rank's brick or rows, and its planes. */
enum { OWN, PLANES };

typedef enum { PACK, UNPACK, UNPACK_ADDING } Move;

void mesh_init(Mesh *mesh, const Comm *comm, ivec3 points, Precision precision) {
    size_t number_size = precision == PRECISION_DOUBLE ? sizeof(double) : sizeof(float);
    *mesh = (Mesh){.comm = comm,
                   .points = points,
                   .planes = span_of_part(points.x, comm->rank, comm->size),
                   .rows = span_of_part(points.y, comm->rank, comm->size),
                   .number_size = number_size,
                   .bricks = memory_zeroed(comm->size, sizeof(Brick))};
    for (int end = OWN; end <= PLANES; end++) {
        mesh->counts[end] = memory_zeroed(comm->size, sizeof(int));
        mesh->packed[end] = (Array){.name = "mesh messages", .item_size = number_size};
    }
}

void mesh_release(Mesh *mesh) {
    for (int end = OWN; end <= PLANES; end++) {
        free(mesh->counts[end]);
        array_release(&mesh->packed[end]);
    }
    free(mesh->bricks);
}

void mesh_set_brick(Mesh *mesh, Brick brick) {
    comm_gather_all(mesh->comm, &brick, sizeof brick, mesh->bricks);
}

static Span planes_of(const Mesh *mesh, int rank) {
    return span_of_part(mesh->points.x, rank, mesh->comm->size);
}

static Span rows_of(const Mesh *mesh, int rank) {
    return span_of_part(mesh->points.y, rank, mesh->comm->size);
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
                  mesh->counts[from == OWN ? PLANES : OWN]);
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

/* A message holds the brick's sheets (its layers in x) by plane, and in order within a plane. This
 * is the first sheet that lies on `plane`; further ones are a whole mesh apart. */
static int first_sheet(const Mesh *mesh, const Brick *brick, int plane) {
    return (plane - brick->origin.x + mesh->points.x) % mesh->points.x;
}

static int sheets_on(const Mesh *mesh, const Brick *brick, Span planes) {
    int sheets = 0;
    for (int plane = planes.first; plane < planes.end; plane++)
        sheets +=
            divide_up(int_max(brick->size.x - first_sheet(mesh, brick, plane), 0), mesh->points.x);
    return sheets;
}

/* In one field. */
static int sheet_numbers(const Brick *brick, PlaneLayout layout) {
    return brick->size.y * brick->size.z * layout.width;
}

static void count_sheets(Mesh *mesh, PlaneLayout layout) {
    const Brick *own = &mesh->bricks[mesh->comm->rank];
    for (int rank = 0; rank < mesh->comm->size; rank++) {
        const Brick *other = &mesh->bricks[rank];
        mesh->counts[OWN][rank] = sheets_on(mesh, own, planes_of(mesh, rank)) * layout.fields *
                                  sheet_numbers(own, layout);
        mesh->counts[PLANES][rank] =
            sheets_on(mesh, other, mesh->planes) * layout.fields * sheet_numbers(other, layout);
    }
}

static void move_own_brick(const Mesh *mesh, Move move, PlaneLayout layout, char *data,
                           char *packed) {
    const Brick *brick = &mesh->bricks[mesh->comm->rank];
    int count = layout.fields * sheet_numbers(brick, layout);
    size_t bytes = count * mesh->number_size;
    for (int plane = 0; plane < mesh->points.x; plane++)
        for (int x = first_sheet(mesh, brick, plane); x < brick->size.x; x += mesh->points.x) {
            move_numbers(mesh, move, data + x * bytes, packed, count);
            packed += bytes;
        }
}

/* Moves one field of one sheet to or from its plane. */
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
    int fields = layout.fields;
    size_t field_bytes = mesh->number_size * layout.width * layout.pitch * mesh->points.y;
    data += (size_t)(plane - mesh->planes.first) * fields * field_bytes;
    if (move == UNPACK_ADDING)
        memset(data, 0, fields * field_bytes);
    for (int rank = 0; rank < mesh->comm->size; rank++) {
        const Brick *brick = &mesh->bricks[rank];
        size_t bytes = sheet_numbers(brick, layout) * mesh->number_size;
        int first = fields * sheets_on(mesh, brick, (Span){mesh->planes.first, plane});
        int count = fields * sheets_on(mesh, brick, (Span){plane, plane + 1});
        for (int i = 0; i < count; i++)
            move_sheet(mesh, move, layout, brick, data + i % fields * field_bytes,
                       packed + (first + i) * bytes);
        packed += mesh->counts[PLANES][rank] * mesh->number_size;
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
    PlaneLayout layout = {1, 1, pitch};
    count_sheets(mesh, layout);
    char *send = messages(mesh, OWN), *receive = messages(mesh, PLANES);
    move_own_brick(mesh, PACK, layout, (char *)brick, send);
    exchange(mesh, OWN, send, receive);
    move_planes(mesh, UNPACK_ADDING, layout, planes, receive);
}

void mesh_fill_bricks(Mesh *mesh, PlaneLayout layout, const void *planes, void *brick) {
    count_sheets(mesh, layout);
    char *send = messages(mesh, PLANES), *receive = messages(mesh, OWN);
    move_planes(mesh, PACK, layout, (char *)planes, send);
    exchange(mesh, PLANES, send, receive);
    move_own_brick(mesh, UNPACK, layout, brick, receive);
}

/* Rows are in the order of their messages as they stand, so only the planes are packed. */
static void count_lines(Mesh *mesh, int fields, int pitch) {
    for (int rank = 0; rank < mesh->comm->size; rank++) {
        mesh->counts[OWN][rank] =
            span_length(planes_of(mesh, rank)) * fields * span_length(mesh->rows) * pitch;
        mesh->counts[PLANES][rank] =
            span_length(mesh->planes) * fields * span_length(rows_of(mesh, rank)) * pitch;
    }
}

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
    count_lines(mesh, 1, pitch);
    char *send = messages(mesh, PLANES);
    move_lines(mesh, PACK, 1, (char *)planes, pitch, send);
    exchange(mesh, PLANES, send, rows);
}

void mesh_rows_to_planes(Mesh *mesh, int fields, const void *rows, int pitch, void *planes) {
    count_lines(mesh, fields, pitch);
    char *receive = messages(mesh, PLANES);
    exchange(mesh, OWN, rows, receive);
    move_lines(mesh, UNPACK, fields, planes, pitch, receive);
}

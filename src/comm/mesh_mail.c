#include "comm/mesh_mail.h"

#include "base/memory.h"
#include "comm/mesh_kernels.h"

#include <string.h>

void mesh_mail_init(MeshMail *mail, Mesh *mesh, Side side, Transport transport) {
    *mail = (MeshMail){.mesh = mesh,
                       .side = side,
                       .rows_with = ARRAY_OF(Span, "mesh row spans"),
                       .visitors = ARRAY_OF(Visitor, "mesh bricks")};
    exchange_init(&mail->exchange, mesh->comm);
    mail->exchange.transport = transport;
    array_reset(&mail->rows_with, (size_t)mesh->points.y);
    Span *rows_with = array_overwrite(&mail->rows_with, HOST);
    for (int rank = 0; rank < mesh->comm->size; rank++) {
        Span rows = mesh_span_of(mesh, 1, rank);
        for (int y = rows.first; y < rows.end; y++)
            rows_with[y] = rows;
    }
}

void mesh_mail_release(MeshMail *mail) {
    exchange_release(&mail->exchange);
    array_release(&mail->rows_with);
    array_release(&mail->visitors);
}

/* The mesh has counted the messages. Those from its own end go outward. */
static Parcel open_parcel(MeshMail *mail, Direction direction, size_t item_size, int fields,
                          Array *data) {
    exchange_set_counts(&mail->exchange, mail->mesh->counts[OWN_END],
                        mail->mesh->counts[PLANES_END]);
    return (Parcel){.mail = exchange_open(&mail->exchange, direction, mail->side, item_size),
                    .data = (char *)array_read(data, mail->side),
                    .item_size = item_size,
                    .packs = true,
                    .fields = fields};
}

/* Sends the parcel, and turns it into the one that comes, for `data`. */
static void trade_parcel(MeshMail *mail, Parcel *parcel, Array *data) {
    exchange_send(&mail->exchange);
    parcel->mail = exchange_receive(&mail->exchange);
    parcel->data = array_overwrite(data, mail->side);
    parcel->packs = false;
}

/* Bricks seldom change, so the list is copied to a device only when they have. */
static void list_visitors(MeshMail *mail) {
    const Mesh *mesh = mail->mesh;
    Visitor *found = memory_zeroed((size_t)mesh->comm->size, sizeof *found);
    size_t count = 0;
    for (int rank = 0, start = 0; rank < mesh->comm->size; rank++) {
        const Brick *brick = &mesh->bricks[rank];
        int sheet = brick->size.y * brick->size.z;
        int before = sheet * brick_sheets_before(brick, mesh->points.x, mesh->planes.first);
        int through = sheet * brick_sheets_before(brick, mesh->points.x, mesh->planes.end);
        if (through > before)
            found[count++] = (Visitor){*brick, start - before};
        start += through - before;
    }
    Array *kept = &mail->visitors;
    bool is_resized = count != kept->count;
    if (is_resized)
        array_reset(kept, count);
    size_t bytes = count * sizeof *found;
    if (count > 0 && (is_resized || memcmp(array_read(kept, HOST), found, bytes) != 0))
        memcpy(array_overwrite(kept, HOST), found, bytes);
    free(found);
}

static void move_brick(MeshMail *mail, const Parcel *parcel) {
    const Mesh *mesh = mail->mesh;
    Brick brick = mesh->bricks[mesh->comm->rank];
    mail_brick_point_launch(mail->side, parcel->fields * (int)brick_points(&brick),
                            &(BrickPointArgs){*parcel, brick, mesh->points.x});
}

static void move_plane_points(MeshMail *mail, const Parcel *parcel) {
    const Mesh *mesh = mail->mesh;
    list_visitors(mail);
    int layers = span_length(mesh->planes) * parcel->fields;
    mail_plane_point_launch(mail->side, layers * mesh->points.y * mesh->points.z,
                            &(PlanePointArgs){.parcel = *parcel,
                                              .visitors = array_read(&mail->visitors, mail->side),
                                              .visitor_count = (int)mail->visitors.count,
                                              .first_plane = mesh->planes.first,
                                              .points = mesh->points});
}

static void move_plane_modes(MeshMail *mail, const Parcel *parcel, int line) {
    const Mesh *mesh = mail->mesh;
    PlaneModeArgs arguments = {.parcel = *parcel,
                               .rows_with = array_read(&mail->rows_with, mail->side),
                               .layers = span_length(mesh->planes) * parcel->fields,
                               .rows = mesh->points.y,
                               .line = line};
    mail_plane_mode_launch(mail->side, arguments.layers * arguments.rows * line, &arguments);
}

static void move_rows(MeshMail *mail, const Parcel *parcel, int line) {
    int layers = mail->mesh->points.x * parcel->fields;
    mail_row_mode_launch(mail->side, layers * span_length(mail->mesh->rows) * line, parcel);
}

void mesh_mail_sum_bricks(MeshMail *mail, Array *brick, Array *planes) {
    mesh_count_sheets(mail->mesh, 1);
    Parcel parcel = open_parcel(mail, OUTWARD, mail->mesh->number_size, 1, brick);
    move_brick(mail, &parcel);
    trade_parcel(mail, &parcel, planes);
    move_plane_points(mail, &parcel);
}

void mesh_mail_planes_to_rows(MeshMail *mail, int line, Array *planes, Array *rows) {
    mesh_count_lines(mail->mesh, line);
    Parcel parcel = open_parcel(mail, BACK, 2 * mail->mesh->number_size, 1, planes);
    move_plane_modes(mail, &parcel, line);
    trade_parcel(mail, &parcel, rows);
    move_rows(mail, &parcel, line);
}

void mesh_mail_rows_to_planes(MeshMail *mail, int fields, int line, Array *rows, Array *planes) {
    mesh_count_lines(mail->mesh, fields * line);
    Parcel parcel = open_parcel(mail, OUTWARD, 2 * mail->mesh->number_size, fields, rows);
    move_rows(mail, &parcel, line);
    trade_parcel(mail, &parcel, planes);
    move_plane_modes(mail, &parcel, line);
}

void mesh_mail_fill_bricks(MeshMail *mail, int fields, Array *planes, Array *brick) {
    mesh_count_sheets(mail->mesh, fields);
    Parcel parcel = open_parcel(mail, BACK, mail->mesh->number_size, fields, planes);
    move_plane_points(mail, &parcel);
    trade_parcel(mail, &parcel, brick);
    move_brick(mail, &parcel);
}

/* Packing and unpacking the messages of a mesh, one item to a thread. */
#pragma once

#include "accel/kernel.h"
#include "comm/exchange.h"
#include "comm/mesh.h"

typedef struct {
    Mailbag mail;
    char *data; /* this rank's brick, planes or rows */
    size_t item_size;
    bool packs; /* from the data into the mail; else the other way */
    int fields;
} Parcel;

PHYSICS void parcel_move(const Parcel *parcel, size_t in_data, int in_mail) {
    char *own = parcel->data + in_data * parcel->item_size;
    char *mailed = mailbag_item(&parcel->mail, in_mail, parcel->item_size);
    copy_item(parcel->packs ? mailed : own, parcel->packs ? own : mailed, parcel->item_size);
}

/* Rows are in the order of their messages as they stand. */
PHYSICS void mail_row_mode(const Parcel *a, int i) {
    parcel_move(a, (size_t)i, i);
}
KERNEL(mail_row_mode, Parcel)

typedef struct {
    Parcel parcel;
    const Span *rows_with; /* for each y, the rows of the rank that has it */
    int layers, rows, line;
} PlaneModeArgs;

PHYSICS void mail_plane_mode(const PlaneModeArgs *a, int i) {
    int z = i % a->line, y = i / a->line % a->rows, layer = i / a->line / a->rows;
    Span rows = a->rows_with[y];
    int lines_before = a->layers * rows.first + layer * span_length(rows) + y - rows.first;
    parcel_move(&a->parcel, (size_t)i, lines_before * a->line + z);
}
KERNEL(mail_plane_mode, PlaneModeArgs)

typedef struct {
    Parcel parcel;
    Brick brick;
    int planes; /* of the whole mesh */
} BrickPointArgs;

PHYSICS void mail_brick_point(const BrickPointArgs *a, int i) {
    int sheet = a->parcel.fields * a->brick.size.y * a->brick.size.z;
    int place = brick_place_of_sheet(&a->brick, a->planes, i / sheet);
    parcel_move(&a->parcel, (size_t)i, place * sheet + i % sheet);
}
KERNEL(mail_brick_point, BrickPointArgs)

/* A brick that has sheets on this rank's planes. */
typedef struct {
    Brick brick;
    int start; /* in mail of one field: where its first sheet would be, had it sent them all */
} Visitor;

typedef struct {
    Parcel parcel;
    const Visitor *visitors;
    int visitor_count, first_plane;
    ivec3 points;
} PlanePointArgs;

PHYSICS double mailed_number(const Parcel *parcel, int index) {
    const char *item = mailbag_item(&parcel->mail, index, parcel->item_size);
    return parcel->item_size == sizeof(float) ? *(const float *)item : *(const double *)item;
}

/* Visits the images of a point in one brick: copies item i to them, or else returns their sum. */
PHYSICS double visit_images(const PlanePointArgs *a, const Visitor *visitor, ivec3 point, int field,
                            int i) {
    const Brick *brick = &visitor->brick;
    int sheet = brick->size.y * brick->size.z;
    ivec3 first, period = a->points;
    for (int axis = 0; axis < 3; axis++)
        first.at[axis] = brick_first_image(brick, period, axis, point.at[axis]);
    double sum = 0;
    for (int x = first.x; x < brick->size.x; x += period.x) {
        int start = visitor->start + brick_place_of_sheet(brick, period.x, x) * sheet;
        for (int y = first.y; y < brick->size.y; y += period.y)
            for (int z = first.z; z < brick->size.z; z += period.z) {
                int index = start * a->parcel.fields + field * sheet + y * brick->size.z + z;
                if (a->parcel.packs)
                    parcel_move(&a->parcel, (size_t)i, index);
                else
                    sum += mailed_number(&a->parcel, index);
            }
    }
    return sum;
}

/* Copies a point to every brick that has it, or sets it to their sum, in the order of the ranks. */
PHYSICS void mail_plane_point(const PlanePointArgs *a, int i) {
    int line = i / a->points.z, layer = line / a->points.y, fields = a->parcel.fields;
    ivec3 point = ivec3_of(a->first_plane + layer / fields, line % a->points.y, i % a->points.z);
    double sum = 0;
    for (int v = 0; v < a->visitor_count; v++)
        sum += visit_images(a, &a->visitors[v], point, layer % fields, i);
    if (a->parcel.packs)
        return;
    if (a->parcel.item_size == sizeof(float))
        ((float *)a->parcel.data)[i] = (float)sum;
    else
        ((double *)a->parcel.data)[i] = sum;
}
KERNEL(mail_plane_point, PlanePointArgs)

/* Choosing atoms for output, and packing their properties. Each atom gets a key, which puts it at
 * the end when the keys are sorted unless it is chosen. */
#pragma once

#include "accel/kernel.h"
#include "io/threshold.h"
#include "system/members.h"
#include "system/zone.h"

typedef struct {
    const Box *box;
    const vec3 *position;
    const ivec3 *image;
    vec3 *wrapped_position;
    ivec3 *wrapped_image;
} WrapForOutputArgs;

PHYSICS void wrap_for_output(const WrapForOutputArgs *a, int i) {
    vec3 position = a->position[i];
    ivec3 image = a->image[i];
    box_wrap(a->box, &position, &image);
    a->wrapped_position[i] = position;
    a->wrapped_image[i] = image;
}
KERNEL(wrap_for_output, WrapForOutputArgs)

typedef struct {
    Members members;
    Zone zone;
    const vec3 *position; /* NULL without a region */
    const int64_t *id;
    uint32_t left_out; /* a power of two; the key of a chosen atom is the bits of its id below it */
    uint32_t *keys;
} ChooseForOutputArgs;

PHYSICS void choose_for_output(const ChooseForOutputArgs *a, int i) {
    bool chosen = members_include(&a->members, i) &&
                  (!a->position || zone_contains(&a->zone, a->position[i]));
    a->keys[i] = chosen ? (uint32_t)a->id[i] & (a->left_out - 1) : a->left_out;
}
KERNEL(choose_for_output, ChooseForOutputArgs)

typedef struct {
    AtomReader reader;
    ThresholdTest test;
    double value;
    uint32_t left_out;
    uint32_t *keys;
} ApplyThresholdArgs;

PHYSICS void apply_output_threshold(const ApplyThresholdArgs *a, int i) {
    if (!threshold_passes(atom_read(&a->reader, i), a->test, a->value))
        a->keys[i] = a->left_out;
}
KERNEL(apply_output_threshold, ApplyThresholdArgs)

typedef struct {
    const uint32_t *keys;
    uint32_t left_out;
} CountForOutputArgs;

PHYSICS void count_for_output(const CountForOutputArgs *a, int i, double *totals) {
    totals[0] += a->keys[i] < a->left_out ? 1 : 0;
}
SUM_KERNEL(count_for_output, CountForOutputArgs, 1)

typedef struct {
    AtomReader reader;
    const int *atom_of_row;
    double *column;
    size_t row_size;
} PackOutputColumnArgs;

PHYSICS void pack_output_column(const PackOutputColumnArgs *a, int row) {
    a->column[row * a->row_size] = atom_read(&a->reader, a->atom_of_row[row]);
}
KERNEL(pack_output_column, PackOutputColumnArgs)

/* Giving the box a prescribed shape where the atoms live, since a barostat may have the rest. */
#pragma once

#include "accel/kernel.h"
#include "md/dilation.h"
#include "md/manometer.h"

typedef struct {
    bool is_set[TENSOR_SIZE]; /* the other components stay as they are */
    Triangle size;            /* lengths, and tilts as if the box had never flipped */
    vec3 lo;
} BoxShape;

/* Of the tilts that repeat into the same lattice, the one that is nearest to the present one. */
PHYSICS double nearest_tilt(const Box *before, const Box *after, int component, double tilt) {
    int axis = cell_component_axis(component);
    double length = box_lengths(after).at[axis];
    double present = cell_matrix(before).at[component] / box_lengths(before).at[axis];
    return box_is_periodic(before, axis) ? tilt - length * rint(tilt / length - present) : tilt;
}

PHYSICS void box_take_shape(Box *box, const BoxShape *shape) {
    Box before = *box;
    for (int axis = 0; axis < 3; axis++)
        if (shape->is_set[axis]) {
            box->lo.at[axis] = shape->lo.at[axis];
            box->hi.at[axis] = shape->lo.at[axis] + shape->size.at[axis];
        }
    if (shape->is_set[XY])
        box->xy = nearest_tilt(&before, box, XY, shape->size.at[XY]);
    if (shape->is_set[XZ])
        box->xz = nearest_tilt(&before, box, XZ, shape->size.at[XZ]);
    if (shape->is_set[YZ])
        box->yz = nearest_tilt(&before, box, YZ, shape->size.at[YZ]);
}

typedef struct {
    BoxShape shape;
    Box *box;
    double *tally;
    Dilation *dilation; /* what that does to positions */
} DeformBoxArgs;

/* One item. */
PHYSICS void deform_box(const DeformBoxArgs *a, int item) {
    Box before = *a->box;
    box_take_shape(a->box, &a->shape);
    a->dilation[item] = dilation_between(&before, a->box);
    tally_follow_box(a->tally, &before, a->box);
}
KERNEL(deform_box, DeformBoxArgs)

/* How a box and the atoms in it follow a rate of strain W: dh/dt = W h, where the columns of the
 * cell matrix h are the box's edges. */
#pragma once

#include "system/box.h"

/* What a component of the cell matrix does. */
typedef enum {
    CELL_FIXED,
    CELL_DRIVEN, /* it follows the strain rate */
    CELL_SCALED  /* a tilt that keeps its ratio to the length of its edge */
} CellMotion;

typedef struct {
    CellMotion motion[TENSOR_SIZE];
    vec3 fixed_point;
} CellFreedom;

/* The axis along which a component of the cell matrix lies. */
PHYSICS int cell_component_axis(int component) {
    return component < XY ? component : component == YZ;
}

/* The affine map that takes one box to another. */
typedef struct {
    Triangle matrix;
    vec3 from, to; /* the low corners */
} Dilation;

PHYSICS vec3 dilation_apply(const Dilation *dilation, vec3 position) {
    return vec3_add(dilation->to,
                    triangle_apply(&dilation->matrix, vec3_sub(position, dilation->from)));
}

PHYSICS Dilation dilation_between(const Box *from, const Box *to) {
    Dilation dilation = {triangle_product(cell_matrix(to), triangle_inverse(cell_matrix(from))),
                         from->lo, to->lo};
    return dilation;
}

/* Multiplies a length, and leaves the coordinate `fixed` in place. */
PHYSICS void box_stretch(Box *box, int axis, double fixed, double growth) {
    box->lo.at[axis] = fixed + growth * (box->lo.at[axis] - fixed);
    box->hi.at[axis] = fixed + growth * (box->hi.at[axis] - fixed);
}

/* Advances d tilt / dt = rate tilt + source. */
PHYSICS double tilt_advanced(double tilt, double rate, double source, double time) {
    double growth = exp(time / 2 * rate);
    return (tilt * growth + time * source) * growth;
}

PHYSICS void cell_shear_xz(Box *box, vec3 length, const CellFreedom *freedom, const double *rate,
                           double time) {
    if (freedom->motion[XZ] == CELL_DRIVEN)
        box->xz = tilt_advanced(box->xz, rate[XX], rate[XY] * box->yz + rate[XZ] * length.z, time);
}

/* Advances the driven tilts of a box with the given lengths. xz depends on yz, so it goes half
 * before and half after. */
PHYSICS void cell_shear(Box *box, vec3 length, const CellFreedom *freedom, const double *rate,
                        double time) {
    cell_shear_xz(box, length, freedom, rate, time / 2);
    if (freedom->motion[YZ] == CELL_DRIVEN)
        box->yz = tilt_advanced(box->yz, rate[YY], rate[YZ] * length.z, time);
    if (freedom->motion[XY] == CELL_DRIVEN)
        box->xy = tilt_advanced(box->xy, rate[XX], rate[XY] * length.y, time);
    cell_shear_xz(box, length, freedom, rate, time / 2);
}

/* Advances the driven lengths, and the tilts that scale with them. */
PHYSICS void cell_stretch(Box *box, const CellFreedom *freedom, const double *rate, double time) {
    vec3 growth = vec3_of(1, 1, 1);
    for (int axis = 0; axis < 3; axis++)
        if (freedom->motion[axis] == CELL_DRIVEN) {
            growth.at[axis] = exp(time * rate[axis]);
            box_stretch(box, axis, freedom->fixed_point.at[axis], growth.at[axis]);
        }
    box->xy *= freedom->motion[XY] == CELL_SCALED ? growth.y : 1;
    box->xz *= freedom->motion[XZ] == CELL_SCALED ? growth.z : 1;
    box->yz *= freedom->motion[YZ] == CELL_SCALED ? growth.z : 1;
}

/* Advances the box, and returns what that does to positions. Both shears see the lengths from
 * before the stretch. That is not quite time-reversible, but it gives LAMMPS's trajectory. */
PHYSICS Dilation cell_dilate(Box *box, const CellFreedom *freedom, const Triangle *rate,
                             double time) {
    Box before = *box;
    vec3 old_length = box_lengths(box);
    cell_shear(box, old_length, freedom, rate->at, time / 2);
    cell_stretch(box, freedom, rate->at, time);
    cell_shear(box, old_length, freedom, rate->at, time / 2);
    return dilation_between(&before, box);
}

/* Spatial bins: layers along up to three axes, spherical shells, or layers of cylindrical shells.
 */
#pragma once

#include "system/box.h"

enum { RADIUS = 3 }; /* as an axis: the distance from the centre */
enum { NO_AXIS = -1 };

/* Equal steps along one coordinate. */
typedef struct {
    int axis, count;
    double lo, width, inverse_width;
    bool keeps_below, keeps_above; /* whether what is past an end goes to the bin at that end */
} Ruler;

/* Bins count from 1, fastest along the last ruler. */
typedef struct {
    int ruler_count;
    Ruler rulers[3]; /* a radius comes first */
    bool is_reduced; /* layers are measured in fractions of the box's edges; a radius never is */
    vec3 centre;
    int cylinder_axis; /* or NO_AXIS */
    bool takes_nearest_image;
} BinGrid;

/* From 0, or -1 for a coordinate that is left out. */
PHYSICS int ruler_place(const Ruler *ruler, double coordinate) {
    double place = floor((coordinate - ruler->lo) * ruler->inverse_width);
    if (place >= 0 && place < ruler->count)
        return (int)place;
    if (place < 0)
        return ruler->keeps_below ? 0 : -1;
    return ruler->keeps_above ? ruler->count - 1 : -1;
}

PHYSICS double bin_grid_radius(const BinGrid *grid, const Box *box, vec3 position) {
    ivec3 crossings = ivec3_of(0, 0, 0);
    box_wrap(box, &position, &crossings);
    vec3 apart = vec3_sub(position, grid->centre);
    if (grid->cylinder_axis != NO_AXIS)
        apart.at[grid->cylinder_axis] = 0;
    return vec3_norm(grid->takes_nearest_image ? box_nearest_image(box, apart) : apart);
}

/* Along an axis, and brought into a periodic box. */
PHYSICS double bin_grid_height(const BinGrid *grid, const Box *box, vec3 position, int axis) {
    double lo = box->lo.at[axis], hi = box->hi.at[axis], height = position.at[axis];
    if (grid->is_reduced) {
        /* The reciprocal puts the planes of a lattice on the same side of a face as in LAMMPS. */
        height = box->triclinic ? box_to_fractional(box, position).at[axis]
                                : (height - lo) * (1 / (hi - lo));
        lo = 0;
        hi = 1;
    }
    if (!box_is_periodic(box, axis))
        return height;
    if (height < lo)
        height += hi - lo;
    return height >= hi ? height - (hi - lo) : height;
}

/* 0 for a position that is in no bin. */
PHYSICS int bin_grid_locate(const BinGrid *grid, const Box *box, vec3 position) {
    int bin = 0;
    for (int k = 0; k < grid->ruler_count; k++) {
        const Ruler *ruler = &grid->rulers[k];
        int place = ruler_place(ruler, ruler->axis == RADIUS
                                           ? bin_grid_radius(grid, box, position)
                                           : bin_grid_height(grid, box, position, ruler->axis));
        if (place < 0)
            return 0;
        bin = bin * ruler->count + place;
    }
    return bin + 1;
}

#include "md/box_flip.h"

#include "md/box_flip_kernels.h"

/* In box lengths. The margin over 1/2 keeps a box from flipping back and forth. */
static const double LARGEST_TILT = 0.6;

/* How many lengths of the box along `axis` to add to a tilt: -1, 0 or 1. */
static int flip_for(const Box *box, int axis, double tilt) {
    double limit = LARGEST_TILT * box_lengths(box).at[axis];
    return box_is_periodic(box, axis) ? (tilt < -limit) - (tilt > limit) : 0;
}

void box_flip(System *system, Side side) {
    Box box = *system_box(system, HOST);
    vec3 length = box_lengths(&box);
    FlipImagesArgs flips = {.xy = flip_for(&box, 0, box.xy), .yz = flip_for(&box, 1, box.yz)};
    flips.xz = flip_for(&box, 0, box.xz + flips.yz * box.xy);
    if (!flips.xy && !flips.xz && !flips.yz)
        return;
    box.yz += flips.yz * length.y;
    box.xz += flips.yz * box.xy + flips.xz * length.x;
    box.xy += flips.xy * length.x;
    *system_modify_box(system, HOST) = box;
    flips.image = array_modify(&system->atoms.image, side);
    flip_images_launch(side, system->atoms.count, &flips);
}

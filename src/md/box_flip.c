#include "md/box_flip.h"

#include "md/box_flip_kernels.h"

/* For a tilt along `axis`. */
static int flip_for(const Box *box, int axis, double tilt, double largest_tilt) {
    double limit = largest_tilt * box_lengths(box).at[axis];
    return box_is_periodic(box, axis) ? (tilt < -limit) - (tilt > limit) : 0;
}

BoxFlips box_flips_for(const Box *box, double largest_tilt) {
    int yz = flip_for(box, 1, box->yz, largest_tilt);
    return (BoxFlips){.xy = flip_for(box, 0, box->xy, largest_tilt),
                      .xz = flip_for(box, 0, box->xz + yz * box->xy, largest_tilt),
                      .yz = yz};
}

void box_flip(System *system, Side side, double largest_tilt) {
    Box box = *system_box(system, HOST);
    vec3 length = box_lengths(&box);
    BoxFlips flips = box_flips_for(&box, largest_tilt);
    if (!flips.xy && !flips.xz && !flips.yz)
        return;
    box.yz += flips.yz * length.y;
    box.xz += flips.yz * box.xy + flips.xz * length.x;
    box.xy += flips.xy * length.x;
    *system_modify_box(system, HOST) = box;
    flip_images_launch(
        side, system->atoms.count,
        &(FlipImagesArgs){array_modify(&system->atoms.image, side), flips.xy, flips.xz, flips.yz});
}

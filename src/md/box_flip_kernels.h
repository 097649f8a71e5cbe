/* Image counts in a flipped box. */
#pragma once

#include "accel/kernel.h"
#include "base/vec3.h"

/* The edges a, b, c become a, b + xy a, c + xz a + yz b. */
typedef struct {
    ivec3 *image;
    int xy, xz, yz;
} FlipImagesArgs;

PHYSICS void flip_images(const FlipImagesArgs *a, int i) {
    ivec3 *image = &a->image[i];
    image->y -= a->yz * image->z;
    image->x -= a->xy * image->y + a->xz * image->z;
}
KERNEL(flip_images, FlipImagesArgs)

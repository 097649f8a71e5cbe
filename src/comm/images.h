/* On one rank every ghost is a periodic image of an owned atom, and needs no message. So a kernel
 * that reads all the positions can move the ghosts as it goes. */
#pragma once

#include "system/box.h"

typedef struct ALIGNED(16) {
    int atom;
    ivec3 shift; /* in box edges */
} Image;

typedef struct Images {
    const Image *of_ghost;
    const Box *box;
    vec3 *position;
    int owned;
} Images;

/* Where the ghost with atom index i belongs. */
PHYSICS vec3 image_position(const Images *images, int i) {
    Image image = images->of_ghost[i - images->owned];
    return box_unwrap(images->box, images->position[image.atom], image.shift);
}

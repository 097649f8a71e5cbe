/* What it takes to put an H5MD file back as it was at a checkpoint, even if a later frame was cut
 * off while HDF5 was changing the file's structure. Frames of atoms never change once they are
 * written, so the skeleton is every other byte of the file: about a hundred for each frame. */
#pragma once

#include "comm/carrier.h"

/* All zero is the skeleton of an empty file. Only rank 0 keeps it up to date. */
typedef struct {
    int64_t length;
    struct Extent *bones; /* in the order of the file */
    int count;
} Skeleton;

/* Saving syncs the file, and the last load puts it back. */
void skeleton_carry(Skeleton *skeleton, const char *path, Carrier *carrier);
void skeleton_release(Skeleton *skeleton);

/* Writing H5MD 1.1 (de Buyl, Colberg and Hoefling, Comput. Phys. Commun. 185, 1546 (2014)). A file
 * is open only while a frame, or a part of one, is added, so it is whole between frames and readers
 * may look at it. */
#pragma once

#include "system/box.h"

#include <stdbool.h>

/* One frame of a quantity that changes with time. */
typedef struct {
    const char *name; /* within the group of particles */
    const char *unit; /* may be NULL */
    bool is_integer;
    int rank;
    int64_t shape[2];
    /* The rows that `values` has. The frame is added with its first row, and others follow. */
    int64_t first_row;
    int row_count;
    const double *values;
    const char *clock_owner; /* if set, the earlier element whose steps and times it shares */
} H5mdElement;

typedef struct {
    const char *path, *author, *group;
    bool replaces_file;
    int64_t step;
    double time;
    const char *time_unit; /* may be NULL */
    const Box *box;
    const H5mdElement *elements;
    int element_count;
} H5mdFrame;

/* Makes the file, the group and the elements where they are missing. */
bool h5md_append(const H5mdFrame *frame);

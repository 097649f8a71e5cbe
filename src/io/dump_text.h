/* The frames of text dumps: LAMMPS's own format, and XYZ. */
#pragma once

#include "io/text_file.h"

/* How a frame looks, apart from the values in it. */
typedef struct {
    Layout layout;
    char **elements;   /* by atom type, from 1; ends with NULL */
    const char *units; /* the name of the unit style */
    bool has_header, shows_time, shows_units;
} FrameStyle;

/* `opens_dump` is whether this is the first frame of its dump. */
typedef void FrameWriter(TextFile *file, const Snapshot *snapshot, const FrameStyle *style,
                         bool opens_dump);

FrameWriter dump_text_write_lammps, dump_text_write_xyz;

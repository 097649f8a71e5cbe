/* The control file of `pair_style reaxff`. */
#pragma once

#include "pair/pair.h"
#include "pair/reaxff/model.h"

/* The settings that hold without a file. */
extern const ReaxControl reax_default_control;

/* Changes the settings that the file names, and *table_size if it has one. Collective. */
bool reax_control_read(ReaxControl *control, int *table_size, const PairContext *context,
                       const char *name);

/* Every style of fix and compute, family by family. Each list ends with NULL. */
#pragma once

#include "measure/compute.h"

extern const FixStyle *const fix_families[];
extern const ComputeStyle *const compute_families[];

/* Take the name of a style. A near miss gets a suggestion. */
bool styles_read_fix(Words *words, FixStyle *style);
bool styles_read_compute(Words *words, ComputeStyle *style);

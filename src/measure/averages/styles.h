/* The fixes that sample and average. */
#pragma once

#include "measure/compute.h"

extern const FixStyle average_fixes[];
extern const ComputeStyle average_computes[]; /* reductions and chunks */

ComputeConstructor compute_reduce_new, compute_reduce_region_new;

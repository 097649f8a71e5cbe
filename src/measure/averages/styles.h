/* The fixes that sample and average. */
#pragma once

#include "measure/compute.h"

extern const FixStyle average_fixes[];
extern const ComputeStyle average_computes[]; /* reductions and chunks */

FixConstructor fix_average_time_new, fix_average_atom_new, fix_average_chunk_new,
    fix_average_histogram_new, fix_weighted_histogram_new, fix_average_correlate_new,
    fix_vector_new;
ComputeConstructor compute_reduce_new, compute_reduce_region_new, compute_chunk_atom_new,
    compute_chunk_centre_new, compute_chunk_velocity_new, compute_chunk_displacement_new,
    compute_chunk_gyration_new, compute_chunk_property_new;

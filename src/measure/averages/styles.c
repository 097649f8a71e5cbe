#include "measure/averages/styles.h"

#define REDUCTION                                                                                  \
    "sum|ave|min|max|sumsq|avesq|sumabs|aveabs|minabs|maxabs VALUE... [replace I J]... "           \
    "[inputs peratom]"

const FixStyle average_fixes[] = {{0}};

const ComputeStyle average_computes[] = {
    {"reduce", compute_reduce_new, REDUCTION, "The sum, mean or extreme of each per-atom value."},
    {"reduce/region", compute_reduce_region_new, "REGION " REDUCTION,
     "The same as reduce, over the atoms inside a region."},
    {0}};

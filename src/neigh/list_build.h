/* The builds of the tile lists. Each sets every row's true length, and stores the entries that fit.
 */
#pragma once

#include "accel/variant.h"
#include "neigh/list.h"

typedef struct {
    GridView grid;
    ListView list;
} ListBuildArgs;

typedef void TileBuild(const ListBuildArgs *arguments);

DECLARE_CUDA_LAUNCH(build_wide_tiles, const ListBuildArgs *arguments)

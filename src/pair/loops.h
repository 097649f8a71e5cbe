/* The pair loop for each kind of list, in the including file's precision. */
#pragma once

#include "pair/tile_team.h"

void WITH_PRECISION(run_atom_loop)(PairStyle style, TallyLevel level, Side side,
                                   const PairLoopArgs *arguments);

DECLARE_CUDA_LAUNCH(run_wide_tile_loop, PairStyle style, TallyLevel level,
                    const PairLoopArgs *arguments)

/* What lets the loop over LIST_TILES look fewer parameters up. */
typedef struct {
    int count;
    bool have_one_coulomb_cutoff;
} TileTypes;

/* The loop over LIST_TILES is a TileTeam's work, with these arguments. */
typedef struct {
    PairStyle style;
    TallyLevel level;
    const PairLoopArgs *loop;
    TileTypes types;
} TileLoopArgs;
DECLARE_PER_ISA(TileWork, run_tile_loop);

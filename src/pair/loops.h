/* The pair loop for each kind of list, in the including file's precision. */
#pragma once

#include "pair/tile_team.h"

void WITH_PRECISION(run_atom_loop)(PairStyle style, TallyLevel level, Side side,
                                   const PairLoopArgs *arguments);

DECLARE_CUDA_LAUNCH(run_wide_tile_loop, PairStyle style, TallyLevel level,
                    const PairLoopArgs *arguments)

/* On the host, the loop is a TileTeam's work over fans, with these arguments. */
typedef struct {
    PairStyle style;
    TallyLevel level;
    PairLoopArgs loop;
    FanView fans;
    /* What lets it look fewer parameters up. */
    int kind_count;
    bool has_one_coulomb_cutoff;
    const bool *is_light;    /* by kind */
    const scalar *few_kinds; /* [kind][4 MOST_PIECES values of the pieces][the first four kinds] */
    int layer_size; /* for each atom's shares, which take a layer of the team for each sum */
} FanLoopArgs;
DECLARE_PER_ISA(FanWork, run_fan_loop);
DECLARE_PER_ISA(FanWork, share_fan_pairs);

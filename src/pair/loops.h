/* The pair loop for each kind of list, in the including file's precision. */
#pragma once

#include "pair/loop.h"

void WITH_PRECISION(run_atom_loop)(PairStyle style, TallyLevel level, Side side,
                                   const PairLoopArgs *arguments);

DECLARE_CUDA_LAUNCH(run_wide_tile_loop, PairStyle style, TallyLevel level,
                    const PairLoopArgs *arguments)

/* The threads of the loop over LIST_TILES, each with its share of the rows and forces of its own.
 */
typedef struct TileTeam TileTeam;

/* Shares out a list that was just built. `team` is NULL or the team so far, which is returned. */
TileTeam *WITH_PRECISION(tile_team_assign)(TileTeam *team, const ListView *list, int atom_count);
void WITH_PRECISION(tile_team_run)(TileTeam *team, PairStyle style, TallyLevel level,
                                   const PairLoopArgs *arguments);
void WITH_PRECISION(tile_team_free)(TileTeam *team);

/* The forces on a cluster: quads of x, y and z, and one that is not used. */
typedef struct ALIGNED(64) {
    scalar axis[4][CLUSTER_SIZE];
} ForceCluster;

/* One thread's part: adds the forces of its rows to `forces`, and their tally to `tally`. */
typedef void TileLoop(PairStyle style, TallyLevel level, const PairLoopArgs *arguments, Span rows,
                      ForceCluster *forces, double *tally);

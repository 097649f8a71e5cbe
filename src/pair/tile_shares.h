/* Inside a TileTeam: how its rows are shared out, for the jobs that run on them. */
#pragma once

#include "pair/tile_team.h"

#include <string.h>

/* Owned clusters for each part of the rows, and then ghosts. */
enum { TOUCHED_GHOSTS = LIST_PARTS, TOUCHED_SPANS };

typedef struct {
    Span rows[LIST_PARTS];       /* places in the team's order */
    Span touched[TOUCHED_SPANS]; /* the clusters that get forces from those rows */
    char *forces;                /* for all clusters, though only pages that are touched are used */
    double tally[PAIR_TALLY_SIZE];
} Share;

/* The clusters of a row's tiles. Those that are not rows themselves count as ghosts. */
typedef struct {
    int tiles, owned_end;
    Span ghosts;
} Reach;

struct TileTeam {
    int threads, share_count, lot_count, room, layers;
    bool has_fans;
    LotUse lot_use;
    size_t cluster_bytes; /* of forces */
    Share *shares;        /* the threads', and then the lots */
    int rows, interior_rows, clusters;
    int inner_clusters; /* hold no ghost; 0 if the list is not split */
    int *order;
    Reach *reaches; /* of each row */
};

static inline bool is_empty(Span span) {
    return span.first >= span.end;
}

static inline void *forces_of(const TileTeam *team, const Share *share, int layer, int cluster) {
    return share->forces + ((size_t)layer * team->room + cluster) * team->cluster_bytes;
}

static inline void clear_touched(const TileTeam *team, const Share *share, int layer) {
    for (const Span *span = share->touched; span < share->touched + TOUCHED_SPANS; span++)
        memset(forces_of(team, share, layer, span->first), 0,
               team->cluster_bytes * (span->end - span->first));
}

/* Gives the shares' forces at least so many layers. They are not cleared if that takes new ones. */
void WITH_PRECISION(tile_team_provide_layers)(TileTeam *team, int layers);

/* Gives the job the sums of the shares' forces on some clusters, and clears those. */
typedef void ShareSum(const TileTeam *team, const TileJob *job, int layer, Span clusters);
DECLARE_PER_ISA(ShareSum, sum_shares);

/* Running a job on a TileTeam's shares. */
#include "accel/profile.h"
#include "pair/tile_shares.h"

/* Owned atoms and ghosts are shared out apart, as in the kernels that take their forces next. */
static void collect_layer(const TileTeam *team, const TileJob *job, int layer, int share) {
    bool takes_all_rows = job->lots == WITH_LOTS || job->leaves_ghosts;
    int ends[] = {0, takes_all_rows ? team->rows : team->inner_clusters,
                  divide_up(job->atom_count, CLUSTER_SIZE)};
    for (int kind = OWNED; kind < ATOM_KINDS; kind++) {
        if (kind == OWNED ? job->lots == WITHOUT_LOTS
                          : job->lots >= ONLY_LOTS || job->leaves_ghosts)
            continue;
        Span part = span_of_part(ends[kind + 1] - ends[kind], share, team->share_count);
        Span clusters = {ends[kind] + part.first, ends[kind] + part.end};
        FOR_THIS_ISA(sum_shares)(team, job, layer, clusters);
    }
}

static void run_share(const TileTeam *team, Share *share, const TileJob *job) {
    double tally[PAIR_TALLY_SIZE] = {0};
    void *forces = share->forces;
    for (int layer = 0; job->extra_layers > 0 && layer <= job->extra_layers; layer++)
        clear_touched(team, share, layer);
    for (ListPart part = INTERIOR_ROWS; part <= BOUNDARY_ROWS; part++) {
        Span rows = share->rows[part];
        if (job->skips[part] || is_empty(rows))
            continue;
        if (team->has_fans)
            job->fan_work(job->arguments, rows, forces, tally);
        else
            job->work(job->arguments, rows, forces, tally);
    }
    memcpy(share->tally, tally, sizeof tally);
}

static Span shares_to_run(const TileTeam *team, const TileJob *job) {
    int first_lot = team->share_count, end = first_lot + team->lot_count;
    const Span shares[] = {[WITH_LOTS] = {0, end},
                           [WITHOUT_LOTS] = {0, first_lot},
                           [ONLY_LOTS] = {first_lot, end},
                           [AFTER_LOTS] = {0, 0}};
    return shares[job->lots];
}

void WITH_PRECISION(tile_team_run)(TileTeam *team, const TileJob *job) {
    int layers = 1 + job->extra_layers;
    WITH_PRECISION(tile_team_provide_layers)(team, layers);
    Span shares = shares_to_run(team, job);
    bool collects = !job->skips[BOUNDARY_ROWS];
    profile_begin(ACTIVITY_KERNEL, HOST, job->name ? job->name : "pair_tiles");
#pragma omp parallel if (team->share_count > 1)
    {
#pragma omp for schedule(static, 1)
        for (int s = shares.first; s < shares.end; s++)
            run_share(team, &team->shares[s], job);
#pragma omp for schedule(static, 1) nowait
        for (int s = 0; s < team->share_count; s++)
            for (int layer = 0; layer < layers && collects; layer++)
                collect_layer(team, job, layer, s);
    }
    profile_end();
    for (int k = 0; k < job->tally_width; k++) {
        job->tally[k] = 0;
        for (int s = shares.first; s < shares.end; s++)
            job->tally[k] += team->shares[s].tally[k];
    }
}

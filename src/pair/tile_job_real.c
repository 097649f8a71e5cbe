/* Running a job on a TileTeam's shares, and adding up their forces. */
#include "accel/profile.h"
#include "pair/tile_shares.h"

typedef scalar Quad __attribute__((vector_size(sizeof(scalar[CLUSTER_SIZE])), may_alias));
typedef scalar LooseQuad
    __attribute__((vector_size(sizeof(Quad)), aligned(sizeof(scalar)), may_alias));

/* Adds a cluster's forces to sums for x, y and z, and clears them for the next step. */
PHYSICS void take_by_axis(ForceCluster *forces, Quad *sums) {
    UNROLL(3)
    for (int axis = 0; axis < 3; axis++) {
        UNROLL(2)
        for (int part = 0; part < PARTIAL_SUMS; part += CLUSTER_SIZE) {
            Quad *given = (Quad *)&forces->axis[axis][part];
            sums[axis] += *given;
            *given = (Quad){0};
        }
    }
}

/* The same, to a sum for each atom. */
PHYSICS void take_by_atom(AtomForce *forces, Quad *sums) {
    UNROLL(4)
    for (int atom = 0; atom < CLUSTER_SIZE; atom++) {
        sums[atom] += *(Quad *)&forces[atom];
        *(Quad *)&forces[atom] = (Quad){0};
    }
}

PHYSICS void store_sums(bool by_atom, const Quad *sums, scalar *forces) {
    Quad a = sums[0], b = sums[1], c = sums[2], d = sums[3];
    LooseQuad *to = (LooseQuad *)forces;
    to[0] = by_atom ? (Quad){a[0], a[1], a[2], b[0]} : (Quad){a[0], b[0], c[0], a[1]};
    to[1] = by_atom ? (Quad){b[1], b[2], c[0], c[1]} : (Quad){b[1], c[1], a[2], b[2]};
    to[2] = by_atom ? (Quad){c[2], d[0], d[1], d[2]} : (Quad){c[2], a[3], b[3], c[3]};
}

PHYSICS void give_to_atoms(const TileJob *job, const Quad *sums, int first, int end) {
    const double scale = job->scale;
    const bool sets = job->sets_atom_forces;
    vec3 *forces = job->atom_forces;
    for (int i = first; i < end; i++, sums++) {
        vec3 force = vec3_scale(scale, vec3_of((*sums)[0], (*sums)[1], (*sums)[2]));
        forces[i] = sets ? force : vec3_add(forces[i], force);
    }
}

/* Sums the shares' forces on some clusters, atom by atom. */
PHYSICS void collect_forces(const TileTeam *team, bool by_atom, const TileJob *job, int layer,
                            Span clusters) {
    enum { BLOCK = 64 };
    scalar *forces = layer == 0 ? job->forces : job->extra_sums[layer - 1];
    const Share *shares_end = team->shares + team->share_count + team->lot_count;
    for (int first = clusters.first; first < clusters.end; first += BLOCK) {
        int end = int_min(first + BLOCK, clusters.end);
        Quad sums[BLOCK][CLUSTER_SIZE] = {{{0}}};
        for (const Share *share = team->shares; share < shares_end; share++) {
            void *given = forces_of(team, share, layer, 0);
            for (const Span *span = share->touched; span < share->touched + TOUCHED_SPANS; span++)
                for (int c = int_max(first, span->first), last = int_min(end, span->end); c < last;
                     c++)
                    if (by_atom)
                        take_by_atom((AtomForce *)given + (size_t)c * CLUSTER_SIZE,
                                     sums[c - first]);
                    else
                        take_by_axis((ForceCluster *)given + c, sums[c - first]);
        }
        if (by_atom && job->atom_forces)
            give_to_atoms(job, (const Quad *)sums, first * CLUSTER_SIZE,
                          int_min(end * CLUSTER_SIZE, job->atom_count));
        else
            for (int c = first; c < end; c++)
                store_sums(by_atom, sums[c - first], forces + (size_t)c * 3 * CLUSTER_SIZE);
    }
}

/* Owned atoms and ghosts are shared out apart, as in the kernels that take their forces next. */
static void collect_layer(const TileTeam *team, const TileJob *job, int layer, int share) {
    int ends[] = {0, job->lots == WITH_LOTS ? team->rows : team->inner_clusters,
                  divide_up(job->atom_count, CLUSTER_SIZE)};
    for (int kind = OWNED; kind < ATOM_KINDS; kind++) {
        if (kind == OWNED ? job->lots == WITHOUT_LOTS : job->lots >= ONLY_LOTS)
            continue;
        Span part = span_of_part(ends[kind + 1] - ends[kind], share, team->share_count);
        Span clusters = {ends[kind] + part.first, ends[kind] + part.end};
        if (team->has_fans)
            collect_forces(team, true, job, layer, clusters);
        else
            collect_forces(team, false, job, layer, clusters);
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

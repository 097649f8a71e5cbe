#include "pair/tile_team.h"

#include "accel/profile.h"
#include "base/memory.h"

#include <omp.h>
#include <string.h>

/* A row costs about this many tiles besides its own. A share has at least the second number. */
enum { TILES_PER_ROW = 4, FEWEST_TILES_PER_SHARE = 1024 };
enum { FEWEST_ROWS_FOR_THREADS = 64 };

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
    int threads, share_count, room, layers;
    bool has_fans;
    size_t cluster_bytes; /* of forces */
    Share *shares;
    int rows, interior_rows;
    int *order;
    Reach *reaches; /* of each row */
};

static const char FORCES_NAME[] = "forces of the threads";

static size_t force_bytes(const TileTeam *team) {
    return team->cluster_bytes * (size_t)team->room * (size_t)team->layers;
}

static void allocate_forces(TileTeam *team, int layers) {
    team->layers = layers;
    for (int s = 0; s < team->threads; s++) {
        team->shares[s].forces = memory_pages(force_bytes(team));
        profile_allocate(FORCES_NAME, HOST, team->shares[s].forces, force_bytes(team));
    }
}

static void free_forces(TileTeam *team) {
    for (int s = 0; s < team->threads; s++) {
        profile_release(FORCES_NAME, HOST, team->shares[s].forces, force_bytes(team));
        free(team->shares[s].forces);
    }
}

void WITH_PRECISION(tile_team_free)(TileTeam *team) {
    if (!team)
        return;
    free_forces(team);
    free(team->shares);
    free(team->order);
    free(team->reaches);
    free(team);
}

static TileTeam *team_new(int room, bool has_fans) {
    TileTeam *team = NEW(TileTeam);
    team->threads = omp_get_max_threads();
    team->room = room;
    team->has_fans = has_fans;
    team->cluster_bytes = has_fans ? sizeof(AtomForce[CLUSTER_SIZE]) : sizeof(ForceCluster);
    team->shares = memory_zeroed((size_t)team->threads, sizeof(Share));
    team->order = memory_zeroed((size_t)room + 1, sizeof(int));
    team->reaches = memory_zeroed((size_t)room + 1, sizeof(Reach));
    allocate_forces(team, 1);
    return team;
}

int WITH_PRECISION(tile_team_layer_size)(const TileTeam *team) {
    return team->room;
}

const int *WITH_PRECISION(tile_team_order)(const TileTeam *team) {
    return team->interior_rows > 0 ? team->order : NULL;
}

static Reach reach_of_row(const ListView *list, int row, int all_clusters) {
    int last_owned = row, first_ghost = all_clusters, last_ghost = 0;
    const Tile *tiles = (const Tile *)list->entries + (size_t)row * list->room;
    for (int t = 0; t < list->lengths[row]; t++) {
        int cluster = tiles[t].cluster;
        bool owned = cluster < list->rows;
        last_owned = int_max(last_owned, owned ? cluster : -1);
        first_ghost = int_min(first_ghost, owned ? all_clusters : cluster);
        last_ghost = int_max(last_ghost, cluster);
    }
    return (Reach){
        list->lengths[row], last_owned + 1, {first_ghost, int_max(first_ghost, last_ghost + 1)}};
}

static Reach reach_of_fan(const FanView *view, int row) {
    const Fan *fan = &view->fans[row];
    Reach reach = {.tiles = fan->starts[FAN_GROUPS] / CLUSTER_SIZE,
                   .owned_end = int_max(row + 1, divide_up(fan->owned_end, CLUSTER_SIZE))};
    if (fan->ghosts.end == 0)
        return reach;
    if (fan->ghosts.first / CLUSTER_SIZE < view->rows)
        reach.owned_end = view->rows;
    reach.ghosts = (Span){int_max(fan->ghosts.first / CLUSTER_SIZE, view->rows),
                          divide_up(fan->ghosts.end, CLUSTER_SIZE)};
    return reach;
}

static bool is_empty(Span span) {
    return span.first >= span.end;
}

static Span hull(Span a, Span b) {
    if (is_empty(a) || is_empty(b))
        return is_empty(a) ? b : a;
    return (Span){int_min(a.first, b.first), int_max(a.end, b.end)};
}

static void order_rows(TileTeam *team, int rows, int interior_clusters) {
    int placed = 0;
    for (ListPart part = INTERIOR_ROWS; part <= BOUNDARY_ROWS; part++) {
        team->interior_rows = placed;
        for (int row = 0; row < rows; row++) {
            Reach reach = team->reaches[row];
            bool is_interior = reach.owned_end <= interior_clusters && is_empty(reach.ghosts);
            if (is_interior == (part == INTERIOR_ROWS))
                team->order[placed++] = row;
        }
    }
}

static int64_t cost_of_rows(const TileTeam *team, Span places) {
    int64_t cost = 0;
    for (int place = places.first; place < places.end; place++)
        cost += team->reaches[team->order[place]].tiles + TILES_PER_ROW;
    return cost;
}

/* Each part is shared evenly by itself, since the threads meet between the two. */
static void share_part(TileTeam *team, ListPart part, Span places) {
    int64_t total = cost_of_rows(team, places), done = 0;
    for (int s = 0, place = places.first; s < team->share_count; s++) {
        team->shares[s].rows[part].first = place;
        while (done < total * (s + 1) / team->share_count)
            done += team->reaches[team->order[place++]].tiles + TILES_PER_ROW;
        team->shares[s].rows[part].end = place;
    }
}

static void share_rows(TileTeam *team, int rows) {
    int64_t total = cost_of_rows(team, (Span){0, rows});
    team->share_count = (int)fmin(team->threads, 1 + (double)total / FEWEST_TILES_PER_SHARE);
    share_part(team, INTERIOR_ROWS, (Span){0, team->interior_rows});
    share_part(team, BOUNDARY_ROWS, (Span){team->interior_rows, rows});
}

static void *forces_of(const TileTeam *team, const Share *share, int layer, int cluster) {
    return share->forces + ((size_t)layer * team->room + cluster) * team->cluster_bytes;
}

static void clear_touched(const TileTeam *team, const Share *share, int layer) {
    for (const Span *span = share->touched; span < share->touched + TOUCHED_SPANS; span++)
        memset(forces_of(team, share, layer, span->first), 0,
               team->cluster_bytes * (span->end - span->first));
}

/* Finds the clusters that a share adds to, as disjoint spans, and clears their forces. */
static void prepare_share(const TileTeam *team, Share *share) {
    Span *touched = share->touched;
    memset(touched, 0, sizeof share->touched);
    for (ListPart part = INTERIOR_ROWS; part <= BOUNDARY_ROWS; part++)
        for (int place = share->rows[part].first; place < share->rows[part].end; place++) {
            int row = team->order[place];
            touched[part] = hull(touched[part], (Span){row, team->reaches[row].owned_end});
            touched[TOUCHED_GHOSTS] = hull(touched[TOUCHED_GHOSTS], team->reaches[row].ghosts);
        }
    Span interior = touched[INTERIOR_ROWS], boundary = touched[BOUNDARY_ROWS];
    if (interior.first < boundary.end && boundary.first < interior.end) {
        touched[INTERIOR_ROWS] = (Span){0, 0};
        touched[BOUNDARY_ROWS] = hull(interior, boundary);
    }
    clear_touched(team, share, 0);
}

static TileTeam *team_with_room(TileTeam *team, int clusters, bool has_fans) {
    if (team && clusters <= team->room)
        return team;
    WITH_PRECISION(tile_team_free)(team);
    return team_new(clusters + clusters / 8, has_fans);
}

static void share_out(TileTeam *team, int rows, int interior_end) {
    team->rows = rows;
    order_rows(team, rows, interior_end / CLUSTER_SIZE);
    share_rows(team, rows);
#pragma omp parallel for schedule(static, 1) if (team->share_count > 1)
    for (int s = 0; s < team->share_count; s++)
        prepare_share(team, &team->shares[s]);
}

TileTeam *WITH_PRECISION(tile_team_assign)(TileTeam *team, const ListView *list, int atom_count,
                                           int interior_end) {
    int clusters = divide_up(atom_count, CLUSTER_SIZE);
    team = team_with_room(team, clusters, false);
    profile_begin(ACTIVITY_KERNEL, HOST, "pair_share_tiles");
#pragma omp parallel for schedule(static) if (list->rows > FEWEST_ROWS_FOR_THREADS)
    for (int row = 0; row < list->rows; row++)
        team->reaches[row] = reach_of_row(list, row, clusters);
    share_out(team, list->rows, interior_end);
    profile_end();
    return team;
}

TileTeam *WITH_PRECISION(tile_team_assign_fans)(TileTeam *team, const FanView *fans, int atom_count,
                                                int interior_end) {
    team = team_with_room(team, divide_up(atom_count, CLUSTER_SIZE), true);
    profile_begin(ACTIVITY_KERNEL, HOST, "pair_share_tiles");
#pragma omp parallel for schedule(static) if (fans->rows > FEWEST_ROWS_FOR_THREADS)
    for (int row = 0; row < fans->rows; row++)
        team->reaches[row] = reach_of_fan(fans, row);
    share_out(team, fans->rows, interior_end);
    profile_end();
    return team;
}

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
    for (int first = clusters.first; first < clusters.end; first += BLOCK) {
        int end = int_min(first + BLOCK, clusters.end);
        Quad sums[BLOCK][CLUSTER_SIZE] = {{{0}}};
        for (const Share *share = team->shares; share < team->shares + team->share_count; share++) {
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

static int middle_of(Span span) {
    return (span.first + span.end) / 2;
}

/* Owned atoms and ghosts are shared out apart, as in the kernels that take their forces next. */
static void collect_layer(const TileTeam *team, const TileJob *job, int layer, int share) {
    int ends[] = {0, team->rows, divide_up(job->atom_count, CLUSTER_SIZE)};
    if (job->interior == LATE_HALF) { /* rows add to no cluster before their own */
        ends[0] = team->order[middle_of(team->shares[0].rows[INTERIOR_ROWS])];
        ends[ATOM_KINDS] = team->rows;
    }
    for (int kind = OWNED; kind < ATOM_KINDS; kind++) {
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
        if (part == INTERIOR_ROWS && job->interior != BOTH_HALVES)
            *(job->interior == EARLY_HALF ? &rows.end : &rows.first) = middle_of(rows);
        if (job->skips[part] || is_empty(rows))
            continue;
        if (team->has_fans)
            job->fan_work(job->arguments, rows, forces, tally);
        else
            job->work(job->arguments, rows, forces, tally);
    }
    memcpy(share->tally, tally, sizeof tally);
}

void WITH_PRECISION(tile_team_run)(TileTeam *team, const TileJob *job) {
    int layers = 1 + job->extra_layers;
    if (layers > team->layers) {
        free_forces(team);
        allocate_forces(team, layers);
    }
    bool collects =
        !job->skips[BOUNDARY_ROWS] || (job->interior == LATE_HALF && team->interior_rows > 0);
    profile_begin(ACTIVITY_KERNEL, HOST, job->name ? job->name : "pair_tiles");
#pragma omp parallel if (team->share_count > 1)
    {
#pragma omp for schedule(static, 1)
        for (int s = 0; s < team->share_count; s++)
            run_share(team, &team->shares[s], job);
#pragma omp for schedule(static, 1) nowait
        for (int s = 0; s < team->share_count; s++)
            for (int layer = 0; layer < layers && collects; layer++)
                collect_layer(team, job, layer, s);
    }
    profile_end();
    for (int k = 0; k < job->tally_width; k++) {
        job->tally[k] = 0;
        for (int s = 0; s < team->share_count; s++)
            job->tally[k] += team->shares[s].tally[k];
    }
}

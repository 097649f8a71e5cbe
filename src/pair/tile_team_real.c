#include "pair/tile_team.h"

#include "accel/profile.h"
#include "base/memory.h"

#include <omp.h>
#include <string.h>

/* A row costs about this many tiles besides its own. A share has at least the second number. */
enum { TILES_PER_ROW = 4, FEWEST_TILES_PER_SHARE = 1024 };

typedef struct {
    Span rows;
    Span touched[ATOM_KINDS]; /* the clusters that get forces from those rows; disjoint */
    ForceCluster *forces;     /* for all clusters, though only pages that are touched are used */
    double tally[PAIR_TALLY_SIZE];
} Share;

struct TileTeam {
    int threads, share_count, room, layers;
    Share *shares;
};

static const char FORCES_NAME[] = "forces of the threads";

static size_t force_bytes(const TileTeam *team) {
    return sizeof(ForceCluster) * (size_t)team->room * (size_t)team->layers;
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
    free(team);
}

static TileTeam *team_new(int room) {
    TileTeam *team = NEW(TileTeam);
    team->threads = omp_get_max_threads();
    team->room = room;
    team->shares = memory_zeroed((size_t)team->threads, sizeof(Share));
    allocate_forces(team, 1);
    return team;
}

int WITH_PRECISION(tile_team_layer_size)(const TileTeam *team) {
    return team->room;
}

static void share_rows(TileTeam *team, const ListView *list) {
    int64_t total = 0, done = 0;
    for (int row = 0; row < list->rows; row++)
        total += list->lengths[row] + TILES_PER_ROW;
    team->share_count = (int)fmin(team->threads, 1 + (double)total / FEWEST_TILES_PER_SHARE);
    for (int s = 0, row = 0; s < team->share_count; s++) {
        team->shares[s].rows.first = row;
        while (done < total * (s + 1) / team->share_count)
            done += list->lengths[row++] + TILES_PER_ROW;
        team->shares[s].rows.end = row;
    }
}

static void clear_touched(const Share *share, ForceCluster *layer) {
    for (const Span *span = share->touched; span < share->touched + ATOM_KINDS; span++)
        memset(layer + span->first, 0, sizeof(ForceCluster) * (span->end - span->first));
}

/* Finds the clusters that a share adds to, and clears their forces. */
static void prepare_share(Share *share, const ListView *list, int all_clusters) {
    int last_owned = share->rows.end - 1, first_ghost = all_clusters, last_ghost = 0;
    for (int row = share->rows.first; row < share->rows.end; row++) {
        const Tile *tiles = (const Tile *)list->entries + (size_t)row * list->room;
        for (int t = 0; t < list->lengths[row]; t++) {
            int cluster = tiles[t].cluster;
            bool owned = cluster < list->rows;
            last_owned = int_max(last_owned, owned ? cluster : -1);
            first_ghost = int_min(first_ghost, owned ? all_clusters : cluster);
            last_ghost = int_max(last_ghost, cluster);
        }
    }
    share->touched[OWNED] = (Span){share->rows.first, last_owned + 1};
    share->touched[GHOSTS] = (Span){first_ghost, int_max(first_ghost, last_ghost + 1)};
    clear_touched(share, share->forces);
}

TileTeam *WITH_PRECISION(tile_team_assign)(TileTeam *team, const ListView *list, int atom_count) {
    int clusters = divide_up(atom_count, CLUSTER_SIZE);
    if (!team || clusters > team->room) {
        WITH_PRECISION(tile_team_free)(team);
        team = team_new(clusters + clusters / 8);
    }
    profile_begin(ACTIVITY_KERNEL, HOST, "pair_share_tiles");
    share_rows(team, list);
#pragma omp parallel for schedule(static, 1) if (team->share_count > 1)
    for (int s = 0; s < team->share_count; s++)
        prepare_share(&team->shares[s], list, clusters);
    profile_end();
    return team;
}

/* Sums the shares' forces on some clusters, atom by atom, and clears them for the next step. */
static void collect_forces(const TileTeam *team, int layer, Span clusters, scalar *forces) {
    size_t start = (size_t)layer * team->room;
    enum { BLOCK = 128, CLUSTER_VALUES = 3 * CLUSTER_SIZE };
    for (int first = clusters.first; first < clusters.end; first += BLOCK) {
        int end = int_min(first + BLOCK, clusters.end);
        scalar sums[BLOCK][3][CLUSTER_SIZE] = {{{0}}};
        for (const Share *share = team->shares; share < team->shares + team->share_count; share++)
            for (const Span *span = share->touched; span < share->touched + ATOM_KINDS; span++)
                for (int c = int_max(first, span->first); c < int_min(end, span->end); c++) {
                    UNROLL(3)
                    for (int axis = 0; axis < 3; axis++)
                        for (int atom = 0; atom < CLUSTER_SIZE; atom++)
                            sums[c - first][axis][atom] +=
                                share->forces[start + c].axis[axis][atom];
                    share->forces[start + c] = (ForceCluster){{{0}}};
                }
        for (int c = first; c < end; c++)
            UNROLL(12)
        for (int k = 0; k < CLUSTER_VALUES; k++)
            forces[(size_t)c * CLUSTER_VALUES + k] = sums[c - first][k % 3][k / 3];
    }
}

void WITH_PRECISION(tile_team_run)(TileTeam *team, const TileJob *job) {
    int clusters = divide_up(job->atom_count, CLUSTER_SIZE), layers = 1 + job->extra_layers;
    if (layers > team->layers) {
        free_forces(team);
        allocate_forces(team, layers);
    }
    profile_begin(ACTIVITY_KERNEL, HOST, job->name ? job->name : "pair_tiles");
#pragma omp parallel if (team->share_count > 1)
    {
#pragma omp for schedule(static, 1)
        for (int s = 0; s < team->share_count; s++) {
            Share *share = &team->shares[s];
            double tally[PAIR_TALLY_SIZE] = {0};
            for (int layer = 0; layers > 1 && layer < layers; layer++)
                clear_touched(share, share->forces + (size_t)layer * team->room);
            job->work(job->arguments, share->rows, share->forces, tally);
            memcpy(share->tally, tally, sizeof tally);
        }
#pragma omp for schedule(static, 1) nowait
        for (int s = 0; s < team->share_count; s++)
            for (int layer = 0; layer < layers; layer++)
                collect_forces(team, layer, span_of_part(clusters, s, team->share_count),
                               layer == 0 ? job->forces : job->extra_sums[layer - 1]);
    }
    profile_end();
    for (int k = 0; k < job->tally_width; k++) {
        job->tally[k] = 0;
        for (int s = 0; s < team->share_count; s++)
            job->tally[k] += team->shares[s].tally[k];
    }
}

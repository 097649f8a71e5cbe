/* Sharing the rows of a list out among a TileTeam. */
#include "accel/profile.h"
#include "base/memory.h"
#include "base/shared_pages.h"
#include "pair/tile_shares.h"

#include <omp.h>

/* A row costs about this many tiles besides its own. */
enum { TILES_PER_ROW = 4 };
enum { FEWEST_TILES_PER_SHARE = 1024, FEWEST_TILES_PER_LOT = 16384 };
enum { FEWEST_ROWS_FOR_THREADS = 64 };

static const char FORCES_NAME[] = "forces of the threads";

static size_t force_bytes(const TileTeam *team) {
    return team->cluster_bytes * (size_t)team->room * (size_t)team->layers;
}

static int most_shares(const TileTeam *team) {
    return 2 * team->threads + MOST_TEAM_LOTS;
}

static void provide_forces(TileTeam *team) {
    for (int s = 0; s < team->share_count + team->lot_count; s++) {
        Share *share = &team->shares[s];
        if (share->forces)
            continue;
        share->forces = shared_pages_new(force_bytes(team), team->lot_use == LOTS_SHARED && s > 0);
        profile_allocate(FORCES_NAME, HOST, share->forces, force_bytes(team));
    }
}

static void free_forces(TileTeam *team) {
    for (int s = 0; s < most_shares(team) && team->shares[s].forces; s++) {
        profile_release(FORCES_NAME, HOST, team->shares[s].forces, force_bytes(team));
        shared_pages_free(team->shares[s].forces);
        team->shares[s].forces = NULL;
    }
}

void WITH_PRECISION(tile_team_provide_layers)(TileTeam *team, int layers) {
    if (layers <= team->layers)
        return;
    free_forces(team);
    team->layers = layers;
    provide_forces(team);
}

void WITH_PRECISION(tile_team_free)(TileTeam *team) {
    if (!team)
        return;
    free_forces(team);
    free(team->shares);
    shared_pages_free(team->order);
    free(team->reaches);
    free(team);
}

static TileTeam *team_new(int room, bool has_fans, LotUse lot_use) {
    TileTeam *team = NEW(TileTeam);
    team->threads = omp_get_max_threads();
    team->room = room;
    team->layers = 1;
    team->has_fans = has_fans;
    team->lot_use = lot_use;
    team->cluster_bytes = has_fans ? sizeof(AtomForce[CLUSTER_SIZE]) : sizeof(ForceCluster);
    team->shares = memory_zeroed((size_t)most_shares(team), sizeof(Share));
    team->order = shared_pages_new((size_t)room * sizeof(int), lot_use == LOTS_SHARED);
    team->reaches = memory_zeroed((size_t)room + 1, sizeof(Reach));
    return team;
}

int WITH_PRECISION(tile_team_layer_size)(const TileTeam *team) {
    return team->room;
}

const int *WITH_PRECISION(tile_team_order)(const TileTeam *team) {
    return team->interior_rows > 0 ? team->order : NULL;
}

int WITH_PRECISION(tile_team_lot_count)(const TileTeam *team) {
    return team->lot_count;
}

TeamLot WITH_PRECISION(tile_team_lot)(const TileTeam *team, int lot) {
    const Share *share = &team->shares[team->share_count + lot];
    return (TeamLot){share->rows[INTERIOR_ROWS], (AtomForce *)share->forces};
}

AtomForce *WITH_PRECISION(tile_team_lone_forces)(const TileTeam *team) {
    return (AtomForce *)team->shares[0].forces;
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

static Span hull(Span a, Span b) {
    if (is_empty(a) || is_empty(b))
        return is_empty(a) ? b : a;
    return (Span){int_min(a.first, b.first), int_max(a.end, b.end)};
}

static void order_rows(TileTeam *team, int rows) {
    int placed = 0;
    for (ListPart part = INTERIOR_ROWS; part <= BOUNDARY_ROWS; part++) {
        team->interior_rows = placed;
        for (int row = 0; row < rows; row++) {
            Reach reach = team->reaches[row];
            bool is_interior = reach.owned_end <= team->inner_clusters && is_empty(reach.ghosts);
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
static void share_part(TileTeam *team, ListPart part, Span places, Span shares) {
    int64_t total = cost_of_rows(team, places), done = 0;
    for (int s = 0, place = places.first; s < team->share_count + team->lot_count; s++) {
        team->shares[s].rows[part].first = place;
        while (s < shares.end && done < total * (s + 1 - shares.first) / span_length(shares))
            done += team->reaches[team->order[place++]].tiles + TILES_PER_ROW;
        team->shares[s].rows[part].end = place;
    }
}

/* Only a lone thread lends its lots, and gains by having several. */
static int count_lots(const TileTeam *team, Span interior) {
    if (is_empty(interior))
        return 0;
    if (team->threads > 1)
        return team->share_count;
    int fewest = team->lot_use == LOTS_UNOFFERED ? 1 : 2; /* there are two messages to wait for */
    return (int)fmin(MOST_TEAM_LOTS,
                     fewest + (double)cost_of_rows(team, interior) / FEWEST_TILES_PER_LOT);
}

static void share_rows(TileTeam *team, int rows) {
    Span interior = {0, team->interior_rows};
    int64_t total = cost_of_rows(team, (Span){0, rows});
    team->share_count = (int)fmin(team->threads, 1 + (double)total / FEWEST_TILES_PER_SHARE);
    team->lot_count = count_lots(team, interior);
    bool is_all_lots = team->lot_use != LOTS_UNOFFERED && team->lot_count > 0;
    Span sharers = {is_all_lots ? team->share_count : 0, team->share_count + team->lot_count};
    share_part(team, INTERIOR_ROWS, interior, sharers);
    share_part(team, BOUNDARY_ROWS, (Span){interior.end, rows}, (Span){0, team->share_count});
}

/* Finds the clusters that a share adds to, as disjoint spans. */
static void find_touched(const TileTeam *team, Share *share) {
    Span *touched = share->touched;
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
}

/* A lone thread's forces take those that the halo returns, which can be for any atom. Shared pages
 * begin as zeros, and each step leaves a lot's so. */
static void prepare_share(const TileTeam *team, Share *share) {
    memset(share->touched, 0, sizeof share->touched);
    if (team->threads == 1 && share == team->shares)
        share->touched[BOUNDARY_ROWS] = (Span){0, team->clusters};
    else
        find_touched(team, share);
    if (shared_pages_name(share->forces).count == 0)
        clear_touched(team, share, 0);
}

static TileTeam *team_with_room(TileTeam *team, int clusters, bool has_fans, LotUse lot_use) {
    if (team && clusters <= team->room)
        return team;
    WITH_PRECISION(tile_team_free)(team);
    return team_new(clusters + clusters / 8, has_fans, lot_use);
}

static void share_out(TileTeam *team, int rows, int atom_count, int interior_end) {
    team->rows = rows;
    team->clusters = divide_up(atom_count, CLUSTER_SIZE);
    team->inner_clusters = interior_end / CLUSTER_SIZE;
    order_rows(team, rows);
    share_rows(team, rows);
    provide_forces(team);
#pragma omp parallel for schedule(static, 1) if (team->share_count > 1)
    for (int s = 0; s < team->share_count + team->lot_count; s++)
        prepare_share(team, &team->shares[s]);
}

TileTeam *WITH_PRECISION(tile_team_assign)(TileTeam *team, const ListView *list, int atom_count) {
    int clusters = divide_up(atom_count, CLUSTER_SIZE);
    team = team_with_room(team, clusters, false, LOTS_UNOFFERED);
    profile_begin(ACTIVITY_KERNEL, HOST, "pair_share_tiles");
#pragma omp parallel for schedule(static) if (list->rows > FEWEST_ROWS_FOR_THREADS)
    for (int row = 0; row < list->rows; row++)
        team->reaches[row] = reach_of_row(list, row, clusters);
    share_out(team, list->rows, atom_count, 0);
    profile_end();
    return team;
}

TileTeam *WITH_PRECISION(tile_team_assign_fans)(TileTeam *team, const FanView *fans, int atom_count,
                                                int interior_end, LotUse lot_use) {
    team = team_with_room(team, divide_up(atom_count, CLUSTER_SIZE), true, lot_use);
    profile_begin(ACTIVITY_KERNEL, HOST, "pair_share_tiles");
#pragma omp parallel for schedule(static) if (fans->rows > FEWEST_ROWS_FOR_THREADS)
    for (int row = 0; row < fans->rows; row++)
        team->reaches[row] = reach_of_fan(fans, row);
    share_out(team, fans->rows, atom_count, interior_end);
    profile_end();
    return team;
}

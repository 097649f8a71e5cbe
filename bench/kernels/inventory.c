#include "inventory.h"

#include "kspace/settings.h"
#include "md/forces.h"
#include "neigh/fans.h"
#include "neigh/patches.h"
#include "pair/reaxff/qeq.h"

typedef struct {
    Inventory *inventory;
    const SpotCluster *spots;
    float cutoff_squared; /* in the unit of spots */
} Counter;

static void count_slot(const Counter *counter, int i, int j, bool is_listed) {
    counter->inventory->slots++;
    if (!is_listed)
        return;
    float spot[3];
    load_spot(&(GridView){.spots = counter->spots}, i, spot);
    counter->inventory->listed_pairs++;
    counter->inventory->close_pairs +=
        spot_distance_squared(&counter->spots[j / CLUSTER_SIZE], j % CLUSTER_SIZE, spot) <
        counter->cutoff_squared;
}

/* Each of these counts one entry, and returns its size. */
typedef size_t EntryCount(const Counter *counter, const ListView *list, int row, size_t entry);

static size_t count_tile(const Counter *counter, const ListView *list, int row, size_t entry) {
    Tile tile = ((const Tile *)list->entries)[(size_t)row * list->room + entry];
    for (int bit = 0; bit < CLUSTER_SIZE * CLUSTER_SIZE; bit++)
        count_slot(counter, row * CLUSTER_SIZE + bit / CLUSTER_SIZE,
                   tile.cluster * CLUSTER_SIZE + bit % CLUSTER_SIZE, tile.mask >> bit & 1);
    return sizeof tile;
}

static size_t count_wide_tile(const Counter *counter, const ListView *list, int row, size_t entry) {
    WideTile tile = ((const WideTile *)list->entries)[(size_t)row * list->room + entry];
    for (int j = 0; j < CLUSTER_SIZE; j++)
        for (int i = 0; i < WIDE_TILE_ATOMS; i++)
            count_slot(counter, row * WIDE_TILE_ATOMS + i, tile.cluster * CLUSTER_SIZE + j,
                       tile.mask[j] >> i & 1);
    return sizeof tile;
}

static size_t count_quad(const Counter *counter, const ListView *list, int row, size_t entry) {
    NeighborQuad quad = list_first_quad(list, row)[entry * QUAD_STRIDE];
    for (int k = 0; k < 4; k++)
        count_slot(counter, row, quad.atom[k], quad.atom[k] != row);
    return sizeof quad;
}

static void count_patch_row(const Counter *counter, const PatchView *view, int index) {
    const PatchRow *row = &view->rows[index];
    for (int k = 0; k < PATCH_ROW_ATOMS; k++)
        for (int slot = 0; slot < patch_row_slots(row); slot++) {
            int j = patch_neighbor(view, index, k, slot);
            count_slot(counter, patch_staged_atom(view, row, row->place[k]), j, j != NO_ATOM);
        }
    counter->inventory->list_bytes += (double)sizeof(Round[PATCH_ROW_ATOMS]) * row->length;
}

/* Returns false if patches do not suit the system. */
static bool count_patches(const Counter *counter, Grid *grid, int builds) {
    Inventory *inventory = counter->inventory;
    int staged_bytes = 4 * (int)inventory->scalar_bytes + (int)sizeof(uint16_t);
    Patches *patches = patches_new(staged_bytes, staged_bytes);
    bool is_built = true;
    for (int build = 0; build < builds && is_built; build++)
        is_built = patches_build(patches, grid, NULL, false);
    if (is_built) {
        PatchView view = patches_view(patches, HOST);
        for (int row = 0; row < view.row_count; row++)
            count_patch_row(counter, &view, row);
        for (int k = 0; k < view.patch_count; k++)
            inventory->list_bytes += (double)sizeof(int[GROUP_ATOMS]) * view.patches[k].groups;
        inventory->list_kind = "patches";
        inventory->is_full_list = true;
    }
    patches_free(patches);
    return is_built;
}

static void count_fan_entries(const Counter *counter, const FanView *view, int row, size_t first,
                              size_t end) {
    for (size_t entry = first; entry < end; entry++) {
        for (int i = 0; i < CLUSTER_SIZE; i++)
            count_slot(counter, row * CLUSTER_SIZE + i,
                       (int)(view->places[entry] / FAN_PLACES_PER_ATOM),
                       !(view->tags[entry] & FAN_UNLISTED << i));
        counter->inventory->list_bytes += sizeof *view->places + sizeof *view->tags;
    }
}

/* Counts the shells that a step takes after this much drift. */
static void count_fan_shells(const Counter *counter, Fans *fans, Grid *grid, double drift) {
    grid->drift = drift;
    grid->longest_move = 0;
    FanView view = fans_view(fans, HOST, grid);
    for (int row = 0; row < view.rows; row++) {
        FanSpan span = fan_span(&view, row);
        count_fan_entries(counter, &view, row, span.first, span.end);
    }
}

/* All types are given one tag. That changes the order of a fan's entries, and not their number. */
static void count_fans(Counter counter, Neighborhood *neighborhood, int builds) {
    Simulation *simulation = neighborhood->simulation;
    Inventory *inventory = counter.inventory, midway = {0};
    Fans fans;
    fans_init(&fans);
    fans.cutoff = neighborhood->cutoff;
    fans.skin = neighborhood->skin;
    fans.list_cutoff = fans.cutoff + fans.skin;
    fans.knows_drift = simulation->neighbor.check;
    array_reset(&fans.type_tags, (size_t)simulation->system.atoms.type_count);
    array_zero(&fans.type_tags, HOST);
    for (int build = 0; build < builds; build++)
        fans_build(&fans, HOST, &neighborhood->grid);
    count_fan_shells(&counter, &fans, &neighborhood->grid, INFINITY);
    counter.inventory = &midway;
    count_fan_shells(&counter, &fans, &neighborhood->grid, fans.skin / 2);
    inventory->skipped_pairs = inventory->listed_pairs - midway.listed_pairs;
    inventory->skipped_bytes = inventory->list_bytes - midway.list_bytes;
    inventory->list_kind = "fans";
    fans_release(&fans);
}

static void count_list(Inventory *inventory, Neighborhood *neighborhood, double cutoff,
                       int builds) {
    static EntryCount *const counts[] = {
        [LIST_TILES] = count_tile, [LIST_WIDE_TILES] = count_wide_tile, [LIST_ATOMS] = count_quad};
    Grid *grid = &neighborhood->grid;
    Side side = neighborhood->simulation->placement.pair;
    Counter counter = {inventory, array_read(&grid->spots, HOST),
                       (float)pow(cutoff / grid->shape.unit, 2)};
    if (side_runs_cuda(side) && neighborhood->list_kind == LIST_ATOMS &&
        !neighborhood->is_many_body && count_patches(&counter, grid, builds))
        return;
    if (side == HOST && !neighborhood->is_many_body) {
        count_fans(counter, neighborhood, builds);
        return;
    }
    List list;
    list_init(&list, neighborhood->list_kind, side);
    for (int build = 0; build < builds; build++)
        list_build(&list, grid);
    ListView view = list_view(&list, HOST);
    for (int row = 0; row < view.rows; row++)
        for (int entry = 0; entry < view.lengths[row]; entry++) {
            double close_before = inventory->close_pairs;
            inventory->list_bytes += (double)counts[list.kind](&counter, &view, row, (size_t)entry);
            inventory->close_entries += inventory->close_pairs > close_before;
        }
    inventory->list_kind = list_kind_name(list.kind);
    inventory->is_full_list = list_shell(list.kind) == FULL_SHELL;
    list_release(&list);
}

bool inventory_take(Inventory *inventory, Simulation *simulation, int builds) {
    if (!simulation->pair)
        return FAIL("the script has no pair style, and so none of these kernels");
    ivec3 mesh = simulation->statistics.mesh;
    bool in_double = simulation->placement.precision == PRECISION_DOUBLE;
    *inventory = (Inventory){.pair_style = pair_style_name(simulation->pair),
                             .scalar_bytes = in_double ? sizeof(double) : sizeof(float),
                             .mesh_points = (double)mesh.x * mesh.y * mesh.z};
    if (simulation->kspace) {
        inventory->order = simulation->kspace->order;
        inventory->is_analytic = simulation->kspace->diff == DIFF_AD;
    }
    Forces forces;
    TRY(forces_init(&forces, simulation));
    Neighborhood neighborhood;
    neighborhood_init(&neighborhood, simulation, forces.needs, simulation->neighbor.skin);
    bool ready = neighborhood_rebuild(&neighborhood);
    if (ready) {
        inventory->atoms = simulation->system.atoms.count;
        inventory->ghosts = simulation->system.atoms.ghost_count;
        const Qeq *qeq = forces.pair_run.qeq;
        count_list(inventory, &neighborhood, qeq ? qeq_cutoff(qeq) : neighborhood.cutoff, builds);
    }
    neighborhood_release(&neighborhood);
    forces_release(&forces);
    return ready;
}

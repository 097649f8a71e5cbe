#include "neigh/list.h"

#include "accel/profile.h"
#include "neigh/list_kernels.h"
#include "neigh/patches.h"
#include "neigh/unlist_kernels.h"

DECLARE_PER_ISA(TileBuild, build_tiles);

/* Per-atom rows, in patches, beat a GPU's tiles as long as they fit. The bound is on their memory.
 * A device without CUDA has no patches. */
static const double MOST_NEIGHBORS_IN_PATCHES = 2200, MOST_NEIGHBORS_IN_PLAIN_ROWS = 180;

/* On the host, a cluster is most compact in columns a little wider than its cube. */
static const struct {
    const char *name;
    size_t entry_size;
    int row_atoms, column_atoms;
} kinds[] = {
    [LIST_TILES] = {"4x4 tiles", sizeof(Tile), CLUSTER_SIZE, 6},
    [LIST_WIDE_TILES] = {"32x4 tiles", sizeof(WideTile), WIDE_TILE_ATOMS, 8},
    [LIST_ATOMS] = {"per-atom rows", sizeof(NeighborQuad), 1, 8},
};

ListKind list_kind_for(Side side, double neighbors) {
    if (side_runs_cuda(side))
        return neighbors < fmin(MOST_NEIGHBORS_IN_PATCHES, patches_most_neighbors())
                   ? LIST_ATOMS
                   : LIST_WIDE_TILES;
    return side == DEVICE && neighbors < MOST_NEIGHBORS_IN_PLAIN_ROWS ? LIST_ATOMS : LIST_TILES;
}

const char *list_kind_name(ListKind kind) {
    return kinds[kind].name;
}

Shell list_shell(ListKind kind) {
    return kind == LIST_ATOMS ? FULL_SHELL : HALF_SHELL;
}

int list_column_atoms(ListKind kind) {
    return kinds[kind].column_atoms;
}

void list_init(List *list, ListKind kind, Side side) {
    *list = (List){.kind = kind,
                   .side = side,
                   .entries = {.name = "neighbour list", .item_size = kinds[kind].entry_size},
                   .lengths = ARRAY_OF(int, "row lengths")};
}

void list_release(List *list) {
    array_release(&list->entries);
    array_release(&list->lengths);
}

ListView list_view(List *list, Side side) {
    return (ListView){.entries = (void *)array_read(&list->entries, side),
                      .lengths = (int *)array_read(&list->lengths, side),
                      .rows = list->rows,
                      .room = list->room};
}

/* Returns the room that the longest row needs. */
static int fill_rows(List *list, Grid *grid) {
    Side side = list->side;
    array_reset(&list->entries, (size_t)padded_count(list->rows) * (size_t)list->room);
    array_reset(&list->lengths, (size_t)list->rows);
    array_overwrite(&list->entries, side);
    array_overwrite(&list->lengths, side);
    ListBuildArgs arguments = {grid_view(grid, side), list_view(list, side)};
    if (list->kind == LIST_ATOMS) {
        build_atom_row_launch(side, list->rows, &arguments);
    } else if (list->kind == LIST_WIDE_TILES) {
        build_wide_tiles(&arguments);
    } else {
        if (side == DEVICE)
            device_wait(); /* a device without CUDA keeps its arrays in host memory */
        PROFILE_KERNEL(HOST, "build_tiles", FOR_THIS_ISA(build_tiles)(&arguments));
    }
    double longest = 0;
    longest_row_launch(side, list->rows, &arguments.list, kernel_mailbox(side));
    kernel_collect(side, &longest, 1);
    return (int)fmax(longest, 0);
}

static void clear_exclusions(List *list, Grid *grid) {
    Exclusions *exclusions = grid->exclusions;
    Side side = list->side;
    int owned = grid->system->atoms.count;
    array_modify(&list->entries, side);
    UnlistArgs arguments = {.kind = list->kind,
                            .list = list_view(list, side),
                            .rules = exclusions_rules_view(exclusions, side)};
    if (arguments.rules.rule_count > 0)
        unlist_covered_pairs_launch(side, owned, &arguments);
    if (!exclusions->has_special_pairs)
        return;
    arguments.first_special = array_read(&exclusions->first_special, side);
    arguments.special_pairs = array_read(&exclusions->special_pairs, side);
    for (int level = 0; level < SPECIAL_LEVELS; level++)
        arguments.clears_level[level] =
            !list->keeps_scaled_pairs || !exclusions_spare_level(exclusions, level);
    unlist_special_pairs_launch(side, owned, &arguments);
}

void list_build(List *list, Grid *grid) {
    list->rows = divide_up(grid->system->atoms.count, kinds[list->kind].row_atoms);
    int needed = fill_rows(list, grid);
    if (needed > list->room) {
        list->room = needed + needed / 16 + 1;
        fill_rows(list, grid);
    }
    if (grid->exclusions)
        clear_exclusions(list, grid);
}

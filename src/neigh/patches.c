#include "neigh/patch_build.h"

#include "accel/reply.h"
#include "base/memory.h"

/* The sizes of a patch, from the one that stages the fewest atoms for each of its own. A size is
 * passed over if its patches are too few to fill a GPU evenly, or so big that too few blocks fit.
 */
static const struct {
    int columns, cells; /* across and along z; a cell has two atoms on average */
    int fewest_patches, most_groups;
} sizes[] = {{4, 15, 2000, 560},
             {3, 14, 1500, 780},
             {3, 9, 200, 780},
             {2, 14, 256, 780},
             {3, 9, 200, MOST_STAGED_GROUPS},
             {2, 14, 256, MOST_STAGED_GROUPS},
             {2, 8, 0, MOST_STAGED_GROUPS},
             {1, 8, 0, MOST_STAGED_GROUPS},
             {1, 2, 0, MOST_STAGED_GROUPS}};

/* In reaches. Wider columns mean under 20 neighbours an atom, which leave most lanes idle. This
 * also keeps a patch small enough for coordinates in float. */
static const double WIDEST_COLUMN = 1.2;
/* The smallest patches that still pay stage this many atoms for each neighbour of one. */
static const double STAGED_PER_NEIGHBOR = 3;
enum { LARGEST_STAGED_BYTES = 34 };

struct Patches {
    Array patches, rows, staged, rounds, needs;
    PatchView counts; /* of the latest build, without its pointers */
    int size, group_limit, slots;
    Reply needed;
    double stretch; /* of a size's most groups */
    bool is_presumed, had_room;
    int patch_group_room, group_room, near_room, room;
};

double patches_most_neighbors(void) {
    int groups = 0;
    limit_patch_groups(LARGEST_STAGED_BYTES, &groups);
    return groups * GROUP_ATOMS / STAGED_PER_NEIGHBOR;
}

Patches *patches_new(int staged_bytes, int usual_bytes) {
    Patches *patches = NEW(Patches);
    *patches = (Patches){.patches = ARRAY_OF(Patch, "patches"),
                         .rows = ARRAY_OF(PatchRow, "patch rows"),
                         .staged = ARRAY_OF(int[GROUP_ATOMS], "staged atoms"),
                         .rounds = ARRAY_OF(Round[PATCH_ROW_ATOMS], "neighbour list"),
                         .needs = ARRAY_OF(int, "patch needs"),
                         .stretch = (double)staged_bytes / usual_bytes};
    limit_patch_groups(staged_bytes, &patches->group_limit);
    count_patch_slots(&patches->slots);
    array_reset(&patches->needs, NEED_COUNT);
    array_zero(&patches->needs, DEVICE);
    return patches;
}

void patches_free(Patches *patches) {
    if (!patches)
        return;
    Array *arrays[] = {&patches->patches, &patches->rows, &patches->staged, &patches->rounds,
                       &patches->needs};
    for (int i = 0; i < COUNT_OF(arrays); i++)
        array_release(arrays[i]);
    free(patches);
}

PatchView patches_view(Patches *patches, Side side) {
    PatchView view = patches->counts;
    view.patches = (Patch *)array_read(&patches->patches, side);
    view.rows = (PatchRow *)array_read(&patches->rows, side);
    view.staged = (int *)array_read(&patches->staged, side);
    view.rounds = (Round *)array_read(&patches->rounds, side);
    return view;
}

static ivec3 cuts_for(const GridShape *shape, int size) {
    ivec3 cuts;
    for (int axis = 0; axis < 3; axis++)
        cuts.at[axis] = divide_up(shape->cells.at[axis] - 2 * shape->padding.at[axis],
                                  axis < 2 ? sizes[size].columns : sizes[size].cells);
    return cuts;
}

static int count_of(ivec3 cuts) {
    return cuts.x * cuts.y * cuts.z;
}

/* A few patches beyond a whole number of waves would take as long as a wave. */
static ivec3 in_whole_waves(ivec3 cuts, int slots) {
    enum { MANY_WAVES = 5 };
    static const double LARGEST_CHANGE = 1.3;
    int waves = int_max((int)round((double)count_of(cuts) / slots), 1);
    int along = waves * slots / (cuts.x * cuts.y);
    if (waves < MANY_WAVES && along * LARGEST_CHANGE >= cuts.z && along <= LARGEST_CHANGE * cuts.z)
        cuts.z = along;
    return cuts;
}

static bool size_suits_grid(const GridShape *shape, int size) {
    int columns = sizes[size].columns;
    return count_of(cuts_for(shape, size)) >= sizes[size].fewest_patches &&
           (columns + 2 * shape->padding.x + 2) * (columns + 2 * shape->padding.y + 2) <=
               MOST_SEARCHED_COLUMNS;
}

static void add_exclusions(PatchBuildArgs *arguments, Exclusions *exclusions) {
    arguments->rules = exclusions_rules_view(exclusions, DEVICE);
    if (!exclusions->has_special_pairs)
        return;
    arguments->first_special = array_read(&exclusions->first_special, DEVICE);
    arguments->special_pairs = array_read(&exclusions->special_pairs, DEVICE);
}

static void launch_build(Patches *patches, PatchBuildArgs *arguments) {
    arguments->cuts =
        in_whole_waves(cuts_for(&arguments->grid.shape, patches->size), patches->slots);
    int count = count_of(arguments->cuts);
    int most_rows = arguments->grid.owned / PATCH_ROW_ATOMS + count;
    patches->counts = (PatchView){.patch_count = count,
                                  .row_count = patches->counts.row_count,
                                  .room = patches->room,
                                  .most_groups = patches->patch_group_room};
    array_reset(&patches->patches, (size_t)count);
    array_reset(&patches->rows, (size_t)most_rows);
    array_reset(&patches->staged, (size_t)patches->group_room);
    array_reset(&patches->rounds, (size_t)most_rows * (size_t)patches->room);
    Array *results[] = {&patches->patches, &patches->rows, &patches->staged, &patches->rounds};
    for (int i = 0; i < COUNT_OF(results); i++)
        array_overwrite(results[i], DEVICE);
    arguments->view = patches_view(patches, DEVICE);
    arguments->group_room = patches->group_room;
    arguments->near_room = patches->near_room;
    arguments->report = reply_open(&patches->needed, DEVICE);
    build_patches(arguments);
}

/* Returns whether the room had to grow. */
static bool make_room(int *room, double needed, int limit) {
    if (needed <= *room)
        return false;
    *room = (int)fmin(needed + needed / 32 + 1, limit);
    return true;
}

typedef enum { HAD_ROOM, ROOM_GREW, TOO_BIG } Outcome;

static Outcome await_build(Patches *patches) {
    int limit =
        int_min(patches->group_limit, (int)(patches->stretch * sizes[patches->size].most_groups));
    double needs[NEED_COUNT];
    reply_read(&patches->needed, needs, NEED_COUNT);
    patches->counts.row_count = (int)needs[NEEDED_ROWS];
    patches->is_presumed = patches->had_room = false;
    if (needs[NEEDED_PATCH_GROUPS] > limit)
        return TOO_BIG;
    bool grew = make_room(&patches->patch_group_room, needs[NEEDED_PATCH_GROUPS], limit);
    grew |= make_room(&patches->group_room, needs[NEEDED_GROUPS], INT32_MAX);
    grew |= make_room(&patches->near_room, needs[NEEDED_NEAR], limit);
    grew |= make_room(&patches->room, needs[NEEDED_ROOM], INT32_MAX);
    patches->had_room = !grew;
    return grew ? ROOM_GREW : HAD_ROOM;
}

bool patches_fell_short(Patches *patches) {
    return patches->is_presumed && await_build(patches) != HAD_ROOM;
}

/* Returns false if patches of the present size are too big. */
static bool build_with_room(Patches *patches, PatchBuildArgs *arguments, bool may_presume) {
    Outcome outcome = ROOM_GREW;
    while (outcome == ROOM_GREW) {
        launch_build(patches, arguments);
        patches->is_presumed = may_presume && patches->had_room;
        outcome = patches->is_presumed ? HAD_ROOM : await_build(patches);
    }
    return outcome == HAD_ROOM;
}

bool patches_build(Patches *patches, Grid *grid, Array *light_types, bool may_presume) {
    if (fmaxf(grid->shape.cell_size[0], grid->shape.cell_size[1]) > WIDEST_COLUMN)
        return false;
    PatchBuildArgs arguments = {.grid = grid_view(grid, DEVICE),
                                .needs = array_modify(&patches->needs, DEVICE)};
    if (grid->exclusions)
        add_exclusions(&arguments, grid->exclusions);
    if (light_types) {
        arguments.type = array_read(&grid->system->atoms.type, DEVICE);
        arguments.light_types = array_read(light_types, DEVICE);
    }
    for (; patches->size < COUNT_OF(sizes); patches->size++) {
        if (size_suits_grid(&grid->shape, patches->size) &&
            build_with_room(patches, &arguments, may_presume))
            return true;
        patches->patch_group_room = patches->near_room = 0;
        patches->had_room = false;
    }
    return false;
}

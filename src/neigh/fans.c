#include "accel/profile.h"
#include "base/memory.h"
#include "neigh/fan_build.h"

#include <string.h>

_Static_assert((int)MOST_ATOM_TYPES <= (int)FAN_KIND_BITS, "a kind must fit a tag");

void fans_init(Fans *fans) {
    *fans = (Fans){.type_tags = ARRAY_OF(int, "fan tags of types"),
                   .fans = ARRAY_OF(Fan, "fans"),
                   .places = ARRAY_OF(uint32_t, "neighbour list"),
                   .tags = ARRAY_OF(uint16_t, "neighbour tags"),
                   .columns = ARRAY_OF(float, "spots by axis")};
}

void fans_release(Fans *fans) {
    Array *arrays[] = {&fans->type_tags, &fans->fans, &fans->places, &fans->tags, &fans->columns};
    for (int i = 0; i < COUNT_OF(arrays); i++)
        array_release(arrays[i]);
}

/* The grid's unit has a margin for rounding, which the core keeps. */
static FanShells shells_of(const Fans *fans, const Grid *grid) {
    static const double THINNEST_SKIN = 1e-4;
    double unit = grid->shape.unit, core = 1 - (fans->list_cutoff - fans->cutoff) / unit;
    double outer = core + fans->skin / unit + THINNEST_SKIN;
    return (FanShells){(float)core, (float)(FAN_SHELLS / (outer * outer - core * core))};
}

static void fill_columns(Fans *fans, Side side, Grid *grid, FanBuildArgs *a) {
    enum { FEWEST_CLUSTERS_FOR_THREADS = 1024 };
    int count = a->grid.all, clusters = divide_up(count, CLUSTER_SIZE);
    size_t pitch = (size_t)padded_count(count + FAN_PADDING);
    array_reset(&fans->columns, 4 * pitch);
    float *columns = array_overwrite(&fans->columns, side);
    int *tags = (int *)(columns + 3 * pitch);
    const int *type = array_read(&grid->system->atoms.type, side);
    const int *type_tags = array_read(&fans->type_tags, side);
    if (side == DEVICE)
        device_wait();
#pragma omp parallel for schedule(static) if (clusters > FEWEST_CLUSTERS_FOR_THREADS)
    for (int first = 0; first < count; first += CLUSTER_SIZE) {
        const SpotCluster *spots = &a->grid.spots[first / CLUSTER_SIZE];
        memcpy(columns + first, spots->x, sizeof spots->x);
        memcpy(columns + pitch + first, spots->y, sizeof spots->y);
        memcpy(columns + 2 * pitch + first, spots->z, sizeof spots->z);
        for (int i = first; i < int_min(first + CLUSTER_SIZE, count); i++)
            tags[i] = type_tags[type[i] - 1];
    }
    for (int column = 0; column < 4; column++)
        memset(columns + column * pitch + count, 0, (pitch - count) * sizeof *columns);
    a->columns = columns;
    a->pitch = pitch;
    for (size_t k = 0; k < fans->type_tags.count; k++)
        a->has_light_atoms |= (type_tags[k] & FAN_LIGHT) != 0;
}

static void fetch_exclusions(Exclusions *exclusions, Side side, FanBuildArgs *a) {
    a->rules = exclusions_rules_view(exclusions, side);
    if (!exclusions->has_special_pairs)
        return;
    a->first_special = array_read(&exclusions->first_special, side);
    a->special_pairs = array_read(&exclusions->special_pairs, side);
}

void fans_build_rows(const FanBuildArgs *arguments, Span rows, atomic_size_t *claimed) {
    FOR_THIS_ISA(build_fans)(arguments, rows, claimed);
}

static size_t fill_fans(Fans *fans, Side side, bool in_lots, FanBuildArgs *a) {
    a->room = fans->places.count;
    a->places = array_overwrite(&fans->places, side);
    a->tags = array_overwrite(&fans->tags, side);
    a->fans = array_overwrite(&fans->fans, side);
    if (in_lots)
        return fans->build_in_lots(fans->lender, a);
    atomic_size_t claimed = 0;
    PROFILE_KERNEL(HOST, "build_fans",
                   fans_build_rows(a, (Span){0, (int)fans->fans.count}, &claimed));
    return claimed;
}

void fans_build(Fans *fans, Side side, Grid *grid) {
    FanBuildArgs a = {.grid = grid_view(grid, side),
                      .shells = shells_of(fans, grid),
                      .has_shells = fans->knows_drift,
                      .keeps_light_atoms = fans->keeps_light_atoms,
                      .is_split = fans->is_split};
    if (grid->exclusions)
        fetch_exclusions(grid->exclusions, side, &a);
    fill_columns(fans, side, grid, &a);
    array_reset(&fans->fans, (size_t)divide_up(a.grid.owned, CLUSTER_SIZE));
    /* All ranks must lend equally often, so a second try is not lent. */
    for (size_t needed = fill_fans(fans, side, fans->build_in_lots && !grid->exclusions, &a);
         needed > a.room; needed = fill_fans(fans, side, false, &a)) {
        array_reset(&fans->places, needed + needed / 8);
        array_reset(&fans->tags, fans->places.count);
    }
}

FanView fans_view(Fans *fans, Side side, Grid *grid) {
    bool has_moves = side == HOST && grid->side == HOST && grid->longest_move > 0;
    double closing = grid->drift - (has_moves ? grid->longest_move : 0);
    return (FanView){.fans = array_read(&fans->fans, side),
                     .rows = (int)fans->fans.count,
                     .places = array_read(&fans->places, side),
                     .tags = array_read(&fans->tags, side),
                     .shells = shells_of(fans, grid),
                     .closing = (float)(closing / grid->shape.unit),
                     .squared_moves = has_moves ? array_read(&grid->squared_moves, HOST) : NULL};
}

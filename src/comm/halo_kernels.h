/* Choosing and placing ghosts. */
#pragma once

#include "accel/kernel.h"
#include "comm/halo.h"
#include "comm/halo_export.h"
#include "system/cuboid.h"

/* In fractional coordinates. */
typedef struct {
    vec3 reach;
    vec3 inner_low, inner_high; /* no other brick reaches between these */
} Rim;

typedef struct {
    Box box;
    Triangle inverse_cell; /* spares the divisions; the reach has a margin for its rounding */
    Decomposition decomposition;
    Rim pairs, bonded;
    Cuboid core; /* within both rims */
    bool has_spares;
    ivec3 lowest, highest; /* the layers that exist */
    Shell shell;
    int rank;
    const vec3 *position;
    int *first_export;
    Export *exports; /* NULL while they are only counted */
    uint32_t *keys;
    vec3 *image_positions; /* on one rank: gets each export's; else NULL */
} FindExportsArgs;

/* A brick outside the box is a brick inside it, to which the atom appears shifted back. */
PHYSICS void write_export(const FindExportsArgs *a, int atom, ivec3 layer, bool is_spare,
                          int index) {
    Export copy = {atom, index, {0, 0, 0}, is_spare};
    UNROLL(3)
    for (int axis = 0; axis < 3; axis++) {
        int boxes = floor_quotient(layer.at[axis], a->decomposition.grid.at[axis]);
        copy.shift[axis] = (int16_t)-boxes;
        layer.at[axis] -= boxes * a->decomposition.grid.at[axis];
    }
    int rank = decomposition_rank(&a->decomposition, layer);
    a->exports[index] = copy;
    a->keys[index] = rank == a->rank ? (int)ROUTE_STAYS : ROUTE_TO_RANK + rank;
    if (a->image_positions)
        a->image_positions[index] = box_unwrap(&a->box, a->position[atom], shift_of(copy));
}

/* The bricks from `low` to `high`, inclusive. */
typedef struct {
    ivec3 low, high;
} Bricks;

/* In (x, y, z) order. */
PHYSICS ivec3 brick_after(Bricks bricks, ivec3 brick) {
    if (brick.z < bricks.high.z)
        return ivec3_of(brick.x, brick.y, brick.z + 1);
    if (brick.y < bricks.high.y)
        return ivec3_of(brick.x, brick.y + 1, bricks.low.z);
    return ivec3_of(brick.x + 1, bricks.low.y, bricks.low.z);
}

PHYSICS int bricks_before(Bricks bricks, ivec3 brick) {
    int rows =
        (brick.x - bricks.low.x) * (bricks.high.y - bricks.low.y + 1) + brick.y - bricks.low.y;
    return rows * (bricks.high.z - bricks.low.z + 1) + brick.z - bricks.low.z;
}

/* How many of them want an export: those before this rank's own, or in a full shell all others. */
PHYSICS int bricks_in_shell(const FindExportsArgs *a, Bricks bricks) {
    return bricks_before(bricks, a->shell == HALF_SHELL ? a->decomposition.place : bricks.high);
}

PHYSICS Bricks bricks_that_reach(const FindExportsArgs *a, const Rim *rim, vec3 s) {
    ivec3 own = a->decomposition.place;
    Bricks bricks = {own, own};
    UNROLL(3)
    for (int axis = 0; axis < 3; axis++) {
        double at = s.at[axis], reach = rim->reach.at[axis];
        if (at <= rim->inner_low.at[axis])
            bricks.low.at[axis] =
                int_clamp(decomposition_layer(&a->decomposition, axis, at - reach),
                          a->lowest.at[axis], own.at[axis]);
        if (at >= rim->inner_high.at[axis])
            bricks.high.at[axis] =
                int_clamp(decomposition_layer(&a->decomposition, axis, at + reach), own.at[axis],
                          a->highest.at[axis]);
    }
    return bricks;
}

PHYSICS bool brick_wants_spare(const FindExportsArgs *a, ivec3 brick, Bricks served) {
    ivec3 own = a->decomposition.place;
    bool is_served = true, is_own = true;
    for (int axis = 0; axis < 3; axis++) {
        is_served &=
            brick.at[axis] >= served.low.at[axis] && brick.at[axis] <= served.high.at[axis];
        is_own &= (brick.at[axis] - own.at[axis]) % a->decomposition.grid.at[axis] == 0;
    }
    if (is_served && a->shell == HALF_SHELL)
        is_served = bricks_before(served, brick) < bricks_in_shell(a, served);
    return !is_served && !is_own;
}

/* These list exports from index `next`, and return the index after them. */
PHYSICS int export_for_pairs(const FindExportsArgs *a, int atom, Bricks bricks, int next) {
    int before_own = bricks_before(bricks, a->decomposition.place);
    int count = bricks_in_shell(a, bricks);
    ivec3 brick = bricks.low;
    for (int k = 0; a->exports && k < count; k++, brick = brick_after(bricks, brick)) {
        if (k == before_own)
            brick = brick_after(bricks, brick);
        write_export(a, atom, brick, false, next + k);
    }
    return next + count;
}

PHYSICS int export_spares(const FindExportsArgs *a, int atom, Bricks bricks, Bricks served,
                          int next) {
    for (ivec3 brick = bricks.low; brick.x <= bricks.high.x; brick = brick_after(bricks, brick)) {
        if (!brick_wants_spare(a, brick, served))
            continue;
        if (a->exports)
            write_export(a, atom, brick, true, next);
        next++;
    }
    return next;
}

/* Counts the exports of atom i, or, given the counts' sums, lists them. */
PHYSICS void find_exports(const FindExportsArgs *a, int i) {
    int next = a->exports ? a->first_export[i] : 0;
    if (a->exports && next == a->first_export[i + 1])
        return;
    if (!a->exports && cuboid_holds(&a->core, a->position[i])) {
        a->first_export[i] = 0;
        return;
    }
    vec3 s = triangle_apply(&a->inverse_cell, vec3_sub(a->position[i], a->box.lo));
    Bricks for_pairs = bricks_that_reach(a, &a->pairs, s);
    next = export_for_pairs(a, i, for_pairs, next);
    if (a->has_spares)
        next = export_spares(a, i, bricks_that_reach(a, &a->bonded, s), for_pairs, next);
    if (!a->exports)
        a->first_export[i] = next;
}
KERNEL(find_exports, FindExportsArgs)

typedef struct {
    const int *order; /* NULL: 0, 1, 2... */
    Export *exports, *by_slot;
    int *places; /* where each item has gone */
    int first;   /* of the places */
} PlaceArgs;

PHYSICS void place_export(const PlaceArgs *a, int slot) {
    a->exports[a->order[slot]].slot = slot;
    a->by_slot[slot] = a->exports[a->order[slot]];
}
KERNEL(place_export, PlaceArgs)

PHYSICS void place_item(const PlaceArgs *a, int k) {
    a->places[a->order ? a->order[k] : k] = a->first + k;
}
KERNEL(place_item, PlaceArgs)

PHYSICS void renumber_export(const PlaceArgs *a, int k) {
    a->exports[k].atom = a->places[a->exports[k].atom];
    a->by_slot[k].atom = a->places[a->by_slot[k].atom];
}
KERNEL(renumber_export, PlaceArgs)

typedef struct {
    PlaceArgs place;
    Images images;
    Image *of_ghost; /* theirs */
    int *type;
    double *charge; /* these two may be NULL */
    int64_t *id;
} SettleImageArgs;

PHYSICS void settle_image(const SettleImageArgs *a, int ghost) {
    Export copy = a->place.exports[a->place.order[ghost]];
    Image image = {copy.atom, shift_of(copy)};
    int i = a->place.first + ghost;
    place_item(&a->place, ghost);
    a->of_ghost[ghost] = image;
    a->images.position[i] = image_position(&a->images, i);
    a->type[i] = a->type[copy.atom];
    if (a->charge)
        a->charge[i] = a->charge[copy.atom];
    if (a->id)
        a->id[i] = a->id[copy.atom];
}
KERNEL(settle_image, SettleImageArgs)

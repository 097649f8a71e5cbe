/* Which rank each atom belongs to. */
#pragma once

#include "accel/kernel.h"
#include "comm/confine.h"
#include "comm/decomposition.h"
#include "comm/routes.h"

typedef struct {
    Box box;
    Decomposition decomposition;
    int rank, rank_count;
    const vec3 *position;
    uint32_t *keys;
} RouteAtomArgs;

PHYSICS void route_atom(const RouteAtomArgs *a, int i) {
    vec3 s = box_to_fractional(&a->box, a->position[i]);
    ivec3 place;
    for (int axis = 0; axis < 3; axis++)
        place.at[axis] = int_clamp(decomposition_layer(&a->decomposition, axis, s.at[axis]), 0,
                                   a->decomposition.grid.at[axis] - 1);
    int rank = is_past_fixed_face(&a->box, s) ? a->rank_count
                                              : decomposition_rank(&a->decomposition, place);
    a->keys[i] = rank == a->rank ? (int)ROUTE_STAYS : ROUTE_TO_RANK + rank;
}
KERNEL(route_atom, RouteAtomArgs)

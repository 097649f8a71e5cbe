/* For finding close pairs between runs, when any rank may hold any atom. The box is cut into one
 * slab for each rank, which gets copies of the atoms in it, and of those within a cutoff of it. */
#pragma once

#include "comm/post.h"
#include "system/box.h"

typedef struct {
    const Box *box;
    int count, axis;
    double reach; /* in widths of a slab */
} Slabs;

Slabs slabs_cut(const Box *box, int count, double cutoff);
/* Adds `copy` to the letters for each slab that needs it. `is_home` points into `copy`, and is set
 * in the one for the slab that holds `position`. Atoms beyond an open face count as on it. */
void slabs_address(const Slabs *slabs, Letters *letters, vec3 position, const void *copy,
                   int *is_home);

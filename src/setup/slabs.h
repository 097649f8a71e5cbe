/* For finding close pairs between runs, when any rank may hold any atom. The box is cut into slabs,
 * which are dealt to the ranks in turn, so that a film in a long box is shared too. A rank gets
 * copies of the atoms in its slabs, and of those within a cutoff of them. */
#pragma once

#include "comm/post.h"
#include "system/box.h"

typedef struct {
    const Box *box;
    int rank_count, count, axis; /* `count` is a multiple of `rank_count` */
    double reach;                /* in widths of a slab */
} Slabs;

Slabs slabs_cut(const Box *box, int rank_count, double cutoff);
/* Adds `copy` to the letters for each rank that needs it. `is_home` points into `copy`, and is set
 * in the one for the rank whose slab holds `position`. Atoms beyond an open face count as on it. */
void slabs_address(const Slabs *slabs, Letters *letters, vec3 position, const void *copy,
                   int *is_home);

/* Regions of space, and a script's list of them. */
#pragma once

#include "base/words.h"
#include "system/bounds.h"

typedef struct Region Region;

struct Region {
    char *id;
    const struct RegionStyle *style;
    bool outside; /* `side out`: the region is all that the shape, with its surface, is not */
    Box cell;     /* the corners and tilts of a block or a prism */
    matrix3 inverse_edges; /* of a prism */
    Region *next;
};

/* Reads the words of the `region` command from the style on, and adds the region to a list.
 * `box` is NULL until there is one. */
bool region_add(Region **list, const char *id, Words *words, const Box *box, vec3 lattice_spacing);
bool region_remove(Region **list, const char *id);
bool region_find(Region *list, const char *id, const Region **region);

bool region_contains(const Region *region, vec3 position);
/* Narrows `bounds` to what the region may hold of them. */
Bounds region_clip(const Region *region, Bounds bounds);
/* Sets the corners and the tilts of a box to the region's. */
bool region_shape_box(const Region *region, Box *box);

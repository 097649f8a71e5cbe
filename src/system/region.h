/* Regions of space, and a script's list of them. */
#pragma once

#include "base/words.h"
#include "system/bounds.h"
#include "system/variable_source.h"

enum { MOST_REGION_LENGTHS = 9 };

/* A length as the command gives it: `unit` times a number, or times a variable. */
typedef struct {
    double number, unit;
    char *variable; /* owned; NULL for a number */
} RegionLength;

typedef struct Region Region;

struct Region {
    char *id;
    const struct RegionStyle *style;
    bool outside; /* `side out`: the region is all that the shape, with its surface, is not */
    RegionLength lengths[MOST_REGION_LENGTHS];
    bool varies;           /* whether a length is a variable */
    Box cell;              /* the corners and tilts of a block or a prism */
    matrix3 inverse_edges; /* of a prism */
    Region *next;
};

/* Reads the words of the `region` command from the style on, and adds the region to a list.
 * `box` is NULL until there is one. */
bool region_add(Region **list, const char *id, Words *words, const Box *box, vec3 lattice_spacing,
                VariableSource variables);
bool region_remove(Region **list, const char *id);
bool region_find(Region *list, const char *id, Region **region);
/* Gives a region the shape that its variables have now. */
bool region_update(Region *region, VariableSource variables);

bool region_contains(const Region *region, vec3 position);
/* Narrows `bounds` to what the region may hold of them. As in LAMMPS, one that varies does not. */
Bounds region_clip(const Region *region, Bounds bounds);
/* Sets the corners and the tilts of a box to the region's. */
bool region_shape_box(const Region *region, Box *box);

/* Regions of space, and a script's list of them. */
#pragma once

#include "base/words.h"
#include "system/bounds.h"
#include "system/variable_source.h"
#include "system/zone.h"

/* A region's numbers: those of its shape, then its displacement, then its angle in radians. */
enum { MOST_SHAPE_LENGTHS = 9, REGION_SHIFT = 9, REGION_ANGLE = 12, REGION_LENGTHS };

/* A length as the command gives it: `unit` times a number, or times a variable. */
typedef struct {
    double number, unit;
    char *variable; /* owned; NULL for a number */
} RegionLength;

typedef struct Region Region;

struct Region {
    char *id;
    bool varies; /* whether it depends on a variable, and so needs region_update at each use */
    /* The rest is private. */
    const struct RegionStyle *style;
    RegionLength lengths[REGION_LENGTHS];
    int axis, dimension; /* of a cone or cylinder; of space */
    Solid solid;
    Bounds bounds; /* infinite where there are none */
    /* A union or intersection looks its members up by name, since they may be defined anew. */
    char **members;
    int member_count;
    Region *const *list;
    Array parts;             /* Solid: see Zone */
    const Solid *host_parts; /* the same, for threads to read */
    Region *next;
};

/* What the words of a `region` command are read against. */
typedef struct {
    const Box *box;
    bool has_box; /* until then only its dimension holds */
    vec3 lattice_spacing;
    VariableSource variables;
} RegionSetting;

/* Reads the words of the `region` command from the style on, and adds the region to a list, whose
 * head must not move afterwards. */
bool region_add(Region **list, const char *id, Words *words, const RegionSetting *setting);
bool region_remove(Region **list, const char *id);
bool region_find(Region *list, const char *id, Region **region);
/* Gives a region the shape and the place that its variables and its members have now. Whoever uses
 * a region calls this first, and again whenever the step has changed if it `varies`. Collective. */
bool region_update(Region *region, VariableSource variables);
/* What region_update asks of a step, for the region `id`. Nothing if that is NULL or unknown. */
Demand region_demand(Region *const *list, const char *id, VariableSource variables);

/* Good until the next update. NULL gives the zone that holds everything. */
Zone region_zone(Region *region, Side side);
bool region_contains(const Region *region, vec3 position);
/* Narrows `bounds` to what the region may hold of them. As in LAMMPS, one that varies does not. */
Bounds region_clip(const Region *region, Bounds bounds);
/* Sets the corners and the tilts of a box to a prism's, or to the bounds of another region. */
bool region_shape_box(const Region *region, Box *box);

#include "system/region.h"

#include "base/memory.h"
#include "system/region_styles.h"

#include <string.h>

enum { MOST_SHAPES = 100000 }; /* of a compound region, counting each as often as it is named */

bool region_find(Region *list, const char *id, Region **region) {
    while (list && strcmp(list->id, id) != 0)
        list = list->next;
    *region = list;
    return list || FAIL("there is no region '%s'", id);
}

/* One pass over a region and all that it is made of. */
typedef struct {
    VariableSource variables;
    int length_count; /* of the lengths whose variables are evaluated */
    Solid *parts;
    int part_count;
} Refresh;

static bool refresh_shape(Region *region, const Refresh *refresh) {
    RegionLength *lengths = region->lengths;
    VariableSource variables = refresh->variables;
    for (int i = 0; i < refresh->length_count; i++) {
        if (lengths[i].variable)
            TRY(variables.evaluate(variables.context, lengths[i].variable, &lengths[i].number));
        if (!isfinite(lengths[i].number))
            return FAIL("variable '%s' is not finite", lengths[i].variable);
    }
    for (int axis = 0; axis < 3; axis++)
        region->solid.shift.at[axis] = lengths[REGION_SHIFT + axis].number;
    region->solid.turn.cosine = cos(lengths[REGION_ANGLE].number);
    region->solid.turn.sine = sin(lengths[REGION_ANGLE].number);
    return region_build(region);
}

static void add_part(Refresh *refresh, const Solid *part) {
    int count = refresh->part_count++;
    if ((count & (count - 1)) == 0) /* the room doubles at each power of 2 */
        refresh->parts = memory_resize(refresh->parts, 2 * (size_t)count + 1, sizeof *part);
    refresh->parts[count] = *part;
}

/* Lists the parts of a union or intersection, or of its complement if `inverted`. */
static bool refresh_members(Region *region, Refresh *refresh, bool inverted, int depth) {
    if (depth == DEEPEST_ZONE || refresh->part_count > 2 * MOST_SHAPES)
        return FAIL("region '%s' is part of itself, or of over %d shapes or %d levels of regions",
                    region->id, MOST_SHAPES, DEEPEST_ZONE);
    bool unites = region->solid.kind == SOLID_UNION;
    inverted ^= region->solid.outside;
    Solid join = {.kind = unites != inverted ? SOLID_UNION : SOLID_INTERSECTION};
    Bounds bounds = unites ? bounds_empty() : bounds_infinite();
    region->varies = false;
    for (int m = 0; m < region->member_count; m++) {
        Region *member = NULL;
        TRY(region_find(*region->list, region->members[m], &member));
        if (member->members)
            TRY(refresh_members(member, refresh, inverted, depth + 1));
        else {
            TRY(refresh_shape(member, refresh));
            Solid part = member->solid;
            part.outside ^= inverted;
            part.in_intersection = join.kind == SOLID_INTERSECTION;
            add_part(refresh, &part);
        }
        if (m > 0)
            add_part(refresh, &join);
        bounds = (unites ? bounds_unite : bounds_intersect)(bounds, member->bounds);
        region->varies |= member->varies;
    }
    region->bounds = region->solid.outside ? bounds_infinite() : bounds;
    return true;
}

static bool refresh_region(Region *region, VariableSource variables, int length_count) {
    Refresh refresh = {.variables = variables, .length_count = length_count};
    if (!region->members)
        return refresh_shape(region, &refresh);
    bool ok = refresh_members(region, &refresh, false, 0);
    size_t count = (size_t)refresh.part_count, bytes = count * sizeof(Solid);
    /* Parts that have not changed stay where they are, on both sides. */
    if (ok && refresh.parts &&
        (count != region->parts.count || memcmp(region->host_parts, refresh.parts, bytes) != 0)) {
        array_reset(&region->parts, count);
        memcpy(array_overwrite(&region->parts, HOST), refresh.parts, bytes);
        region->host_parts = array_read(&region->parts, HOST);
    }
    free(refresh.parts);
    return ok;
}

bool region_update(Region *region, VariableSource variables) {
    return refresh_region(region, variables, REGION_LENGTHS) || FAIL_AT("region %s", region->id);
}

static Demand demand_of(const Region *region, VariableSource variables, int depth) {
    Demand demand = {0};
    for (int i = 0; i < REGION_LENGTHS; i++)
        if (region->lengths[i].variable)
            demand = demand_join(demand,
                                 variables.demand(variables.context, region->lengths[i].variable));
    for (int m = 0; m < region->member_count && region->varies && depth < DEEPEST_ZONE; m++) {
        Region *member = NULL;
        if (region_find(*region->list, region->members[m], &member))
            demand = demand_join(demand, demand_of(member, variables, depth + 1));
    }
    return demand;
}

Demand region_demand(Region *const *list, const char *id, VariableSource variables) {
    Region *region = NULL;
    return id && region_find(*list, id, &region) ? demand_of(region, variables, 0) : (Demand){0};
}

static void free_region(Region *region) {
    for (int i = 0; i < REGION_LENGTHS; i++)
        free(region->lengths[i].variable);
    for (int m = 0; m < region->member_count; m++)
        free(region->members[m]);
    free(region->members);
    array_release(&region->parts);
    free(region->id);
    free(region);
}

/* The link that points to the region, or the NULL at the end of the list. */
static Region **link_to(Region **list, const char *id) {
    while (*list && strcmp((*list)->id, id) != 0)
        list = &(*list)->next;
    return list;
}

/* The variables of a motion are left until the region is used: they may be defined later, or have a
 * value only during a run. */
bool region_add(Region **list, const char *id, Words *words, const RegionSetting *setting) {
    Region **end = link_to(list, id);
    if (*end)
        return FAIL("region '%s' exists already; 'region %s delete' removes it", id, id);
    Region *region = NEW(Region);
    *region = (Region){.id = memory_text(id), .list = list, .parts = ARRAY_OF(Solid, "region")};
    if (!region_read(region, words, setting) ||
        !refresh_region(region, setting->variables, MOST_SHAPE_LENGTHS)) {
        free_region(region);
        return false;
    }
    *end = region;
    return true;
}

bool region_remove(Region **list, const char *id) {
    Region *region = NULL;
    TRY(region_find(*list, id, &region));
    *link_to(list, id) = region->next;
    free_region(region);
    return true;
}

Zone region_zone(Region *region, Side side) {
    if (!region)
        return (Zone){0};
    if (!region->members)
        return (Zone){.only = region->solid};
    return (Zone){.parts = array_read(&region->parts, side),
                  .part_count = (int)region->parts.count};
}

bool region_contains(const Region *region, vec3 position) {
    if (!region->members)
        return solid_contains(&region->solid, position);
    Zone zone = {.parts = region->host_parts, .part_count = (int)region->parts.count};
    return zone_contains(&zone, position);
}

Bounds region_clip(const Region *region, Bounds bounds) {
    return region->varies ? bounds : bounds_intersect(bounds, region->bounds);
}

bool region_shape_box(const Region *region, Box *box) {
    if (isinf(region->bounds.lo.x))
        return FAIL("region '%s' has no bounds, because of a plane or of 'side out'", region->id);
    Prism cell = {.lo = region->bounds.lo, .hi = region->bounds.hi};
    box->triclinic = region->solid.kind == SOLID_PRISM;
    if (box->triclinic)
        cell = region->solid.prism;
    box->lo = cell.lo;
    box->hi = cell.hi;
    box->xy = cell.xy;
    box->xz = cell.xz;
    box->yz = cell.yz;
    return true;
}

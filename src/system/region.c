#include "system/region.h"

#include "base/fields.h"
#include "base/memory.h"
#include "system/lattice.h"

#include <string.h>

#define FAR_AWAY 1e20 /* what INF stands for */

typedef struct {
    const char *name;
    int axis; /* whose lattice spacing is its unit */
    enum { NO_FACE, LOW_FACE, HIGH_FACE } face;
} Parameter;

typedef struct RegionStyle {
    const char *name;
    const Parameter *parameters;
    int parameter_count;
    bool (*build)(Region *region, const double *values);
    bool (*encloses)(const Region *region, vec3 position); /* with the surface */
} RegionStyle;

static const Parameter cell_parameters[] = {
    {"xlo", 0, LOW_FACE},  {"xhi", 0, HIGH_FACE}, {"ylo", 1, LOW_FACE},
    {"yhi", 1, HIGH_FACE}, {"zlo", 2, LOW_FACE},  {"zhi", 2, HIGH_FACE},
    {"xy", 0, NO_FACE},    {"xz", 0, NO_FACE},    {"yz", 1, NO_FACE}};

static bool build_block(Region *region, const double *values) {
    for (int axis = 0; axis < 3; axis++, values += 2) {
        region->cell.lo.at[axis] = values[0];
        region->cell.hi.at[axis] = values[1];
        if (values[0] > values[1])
            return FAIL("%clo is greater than %chi", "xyz"[axis], "xyz"[axis]);
    }
    return true;
}

static bool block_encloses(const Region *region, vec3 p) {
    vec3 lo = region->cell.lo, hi = region->cell.hi;
    return p.x >= lo.x && p.x <= hi.x && p.y >= lo.y && p.y <= hi.y && p.z >= lo.z && p.z <= hi.z;
}

static bool build_prism(Region *region, const double *values) {
    TRY(build_block(region, values));
    Box *cell = &region->cell;
    cell->triclinic = true;
    cell->xy = values[6];
    cell->xz = values[7];
    cell->yz = values[8];
    region->inverse_edges = bounds_inverse_edges(cell);
    return bounds_volume((Bounds){cell->lo, cell->hi}, 3) > 0 || FAIL("the prism has no volume");
}

static bool prism_encloses(const Region *region, vec3 position) {
    vec3 s = matrix3_apply(&region->inverse_edges, vec3_sub(position, region->cell.lo));
    return s.x >= 0 && s.x <= 1 && s.y >= 0 && s.y <= 1 && s.z >= 0 && s.z <= 1;
}

static const RegionStyle styles[] = {
    {"block", cell_parameters, 6, build_block, block_encloses},
    {"prism", cell_parameters, 9, build_prism, prism_encloses},
};

/* INF and EDGE are in box units, and the rest in lattice units until a keyword says otherwise. */
static bool read_length(Words *words, const Parameter *parameter, const Box *box,
                        vec3 lattice_spacing, RegionLength *length) {
    bool infinite = parameter->face && words_accept(words, "INF");
    bool edge = parameter->face && !infinite && words_accept(words, "EDGE");
    length->unit = infinite || edge ? 1 : lattice_spacing.at[parameter->axis];
    if (!infinite && !edge) {
        if (strncmp(words_peek(words), "v_", 2) != 0)
            return words_number(words, parameter->name, &length->number);
        length->variable = memory_text(words->word[words->next++] + 2);
        return true;
    }
    if (!box)
        return FAIL("INF and EDGE need a box; use them after create_box or read_data");
    Bounds bounds = bounds_of_box(box);
    if (parameter->face == LOW_FACE)
        length->number = infinite ? -FAR_AWAY : bounds.lo.at[parameter->axis];
    else
        length->number = infinite ? FAR_AWAY : bounds.hi.at[parameter->axis];
    return true;
}

typedef struct {
    int outside;
    LengthUnit units;
} Options;

static const Field keywords[] = {
    {"side", FIELD_CHOICE, AT(Options, outside), .choices = (const char *const[]){"in", "out", 0}},
    {"units", FIELD_CHOICE, AT(Options, units), .choices = length_unit_names},
};

bool region_update(Region *region, VariableSource variables) {
    double values[MOST_REGION_LENGTHS] = {0};
    for (int i = 0; i < region->style->parameter_count; i++) {
        RegionLength *length = &region->lengths[i];
        if (length->variable)
            TRY(variables.evaluate(variables.context, length->variable, &length->number));
        values[i] = length->number * length->unit;
        if (!isfinite(values[i]))
            return FAIL("%s is too large", region->style->parameters[i].name);
    }
    return region->style->build(region, values);
}

static bool read_shape(Region *region, Words *words, const Box *box, vec3 lattice_spacing) {
    int index = 0;
    TRY(WORDS_ROW(words, "region style", styles, &index));
    const RegionStyle *style = region->style = &styles[index];
    for (int i = 0; i < style->parameter_count; i++) {
        TRY(read_length(words, &style->parameters[i], box, lattice_spacing, &region->lengths[i]));
        region->varies |= region->lengths[i].variable != NULL;
    }
    Options options = {0};
    TRY(fields_read_keywords(words, "region keyword", keywords, COUNT_OF(keywords), &options));
    region->outside = options.outside;
    for (int i = 0; i < style->parameter_count && options.units == BOX_UNITS; i++)
        region->lengths[i].unit = 1;
    return true;
}

static void free_region(Region *region) {
    for (int i = 0; i < MOST_REGION_LENGTHS; i++)
        free(region->lengths[i].variable);
    free(region->id);
    free(region);
}

/* The link that points to the region, or the NULL at the end of the list. */
static Region **link_to(Region **list, const char *id) {
    while (*list && strcmp((*list)->id, id) != 0)
        list = &(*list)->next;
    return list;
}

bool region_add(Region **list, const char *id, Words *words, const Box *box, vec3 lattice_spacing,
                VariableSource variables) {
    Region **end = link_to(list, id);
    if (*end)
        return FAIL("region '%s' exists already; 'region %s delete' removes it", id, id);
    Region *region = NEW(Region);
    region->id = memory_text(id);
    if (!read_shape(region, words, box, lattice_spacing) || !region_update(region, variables)) {
        free_region(region);
        return false;
    }
    *end = region;
    return true;
}

bool region_find(Region *list, const char *id, Region **region) {
    *region = *link_to(&list, id);
    return *region || FAIL("there is no region '%s'", id);
}

bool region_remove(Region **list, const char *id) {
    Region *region = NULL;
    TRY(region_find(*list, id, &region));
    *link_to(list, id) = region->next;
    free_region(region);
    return true;
}

bool region_contains(const Region *region, vec3 position) {
    return region->style->encloses(region, position) != region->outside;
}

Bounds region_clip(const Region *region, Bounds bounds) {
    bool unbounded = region->outside || region->varies;
    return unbounded ? bounds : bounds_intersect(bounds, bounds_of_box(&region->cell));
}

bool region_shape_box(const Region *region, Box *box) {
    if (region->outside)
        return FAIL("region '%s' has 'side out', so it has no bounds", region->id);
    const Box *cell = &region->cell;
    box->lo = cell->lo;
    box->hi = cell->hi;
    box->xy = cell->xy;
    box->xz = cell->xz;
    box->yz = cell->yz;
    box->triclinic = cell->triclinic;
    return true;
}

#include "system/region_styles.h"

#include "base/fields.h"
#include "base/memory.h"
#include "system/lattice.h"

#define FAR_AWAY 1e20 /* what INF stands for */

/* The directions of a cone or cylinder, which follow x, y and z. */
enum { FIRST_ACROSS = 3, SECOND_ACROSS, ALONG };

typedef struct {
    const char *name;
    int direction; /* whose lattice spacing is its unit */
    enum { ANY_LENGTH, LOW_FACE, HIGH_FACE, RADIUS } role;
} Parameter;

typedef struct RegionStyle {
    const char *name;
    SolidKind kind;
    int openable_faces;
    bool (*build)(Region *region, const double *values);
    Parameter parameters[MOST_SHAPE_LENGTHS + 1]; /* up to the first without a name */
} RegionStyle;

static const char *const axis_names[] = {"x", "y", "z", NULL};

static int axis_of(const Region *region, int direction) {
    const int along = region->axis;
    const int axes[] = {0, 1, 2, along == 0 ? 1 : 0, along == 2 ? 1 : 2, along};
    return axes[direction];
}

static bool build_block(Region *region, const double *values) {
    Prism *block = &region->solid.prism;
    for (int axis = 0; axis < 3; axis++, values += 2) {
        block->lo.at[axis] = values[0];
        block->hi.at[axis] = values[1];
        if (values[0] > values[1])
            return FAIL("%clo is greater than %chi", "xyz"[axis], "xyz"[axis]);
    }
    region->bounds = (Bounds){block->lo, block->hi};
    return true;
}

static bool build_prism(Region *region, const double *values) {
    TRY(build_block(region, values));
    Prism *prism = &region->solid.prism;
    Box cell = {prism->lo, prism->hi, .xy = values[6], .xz = values[7], .yz = values[8]};
    *prism = (Prism){cell.lo, cell.hi, cell.xy, cell.xz, cell.yz, bounds_inverse_edges(&cell)};
    region->bounds = bounds_of_box(&cell);
    return bounds_volume((Bounds){cell.lo, cell.hi}, 3) > 0 || FAIL("the prism has no volume");
}

static void set_ellipsoid(Region *region, const double *values, vec3 radii) {
    vec3 centre = vec3_of(values[0], values[1], values[2]);
    region->solid.ellipsoid = (Ellipsoid){centre, radii};
    region->bounds = (Bounds){vec3_sub(centre, radii), vec3_add(centre, radii)};
}

static bool build_sphere(Region *region, const double *values) {
    set_ellipsoid(region, values, vec3_of(values[3], values[3], values[3]));
    return true;
}

/* In two dimensions it is an ellipse, whatever c is. A power of 2 changes no rounding. */
static bool build_ellipsoid(Region *region, const double *values) {
    const double endless = 0x1p64;
    vec3 radii = vec3_of(values[3], values[4], values[5]);
    set_ellipsoid(region, values, radii);
    if (region->dimension == 2)
        radii.z = region->solid.ellipsoid.radii.z = endless;
    return (radii.x > 0 && radii.y > 0 && radii.z > 0) || FAIL("a, b and c must be above 0");
}

static bool build_cone(Region *region, const double *values) {
    Cone *cone = &region->solid.cone;
    *cone = (Cone){.low_radius = values[2],
                   .high_radius = values[3],
                   .lo = values[4],
                   .hi = values[5],
                   .axis = region->axis};
    cone->centre.at[axis_of(region, FIRST_ACROSS)] = values[0];
    cone->centre.at[axis_of(region, SECOND_ACROSS)] = values[1];
    double widest = fmax(cone->low_radius, cone->high_radius);
    vec3 reach = vec3_of(widest, widest, widest);
    region->bounds = (Bounds){vec3_sub(cone->centre, reach), vec3_add(cone->centre, reach)};
    region->bounds.lo.at[cone->axis] = cone->lo;
    region->bounds.hi.at[cone->axis] = cone->hi;
    return cone->lo <= cone->hi || FAIL("lo is greater than hi");
}

static bool build_cylinder(Region *region, const double *v) {
    return build_cone(region, (const double[]){v[0], v[1], v[2], v[2], v[3], v[4]});
}

static bool build_plane(Region *region, const double *values) {
    vec3 normal = vec3_of(values[3], values[4], values[5]);
    double length = vec3_norm(normal);
    region->solid.half_space =
        (HalfSpace){vec3_of(values[0], values[1], values[2]),
                    vec3_of(normal.x / length, normal.y / length, normal.z / length)};
    region->bounds = bounds_infinite();
    return isnormal(length) || FAIL("the normal of the plane needs a length above 0");
}

// clang-format off
#define LENGTH(name, direction) {name, direction, ANY_LENGTH}
#define FACES(name, direction) {name "lo", direction, LOW_FACE}, {name "hi", direction, HIGH_FACE}
#define VECTOR(name) LENGTH(name "x", 0), LENGTH(name "y", 1), LENGTH(name "z", 2)
#define ACROSS LENGTH("c1", FIRST_ACROSS), LENGTH("c2", SECOND_ACROSS)

static const RegionStyle styles[] = {
    {"block", SOLID_BLOCK, MOST_FACES, build_block, {FACES("x", 0), FACES("y", 1), FACES("z", 2)}},
    {"prism", SOLID_PRISM, MOST_FACES, build_prism,
     {FACES("x", 0), FACES("y", 1), FACES("z", 2),
      LENGTH("xy", 0), LENGTH("xz", 0), LENGTH("yz", 1)}},
    {"sphere", SOLID_SPHERE, 0, build_sphere, {VECTOR(""), {"radius", 0, RADIUS}}},
    {"ellipsoid", SOLID_ELLIPSOID, 0, build_ellipsoid,
     {VECTOR(""), {"a", 0, RADIUS}, {"b", 1, RADIUS}, {"c", 2, RADIUS}}},
    {"cylinder", SOLID_CONE, CONE_FACES, build_cylinder,
     {ACROSS, {"radius", FIRST_ACROSS, RADIUS}, FACES("", ALONG)}},
    {"cone", SOLID_CONE, CONE_FACES, build_cone,
     {ACROSS, {"radlo", FIRST_ACROSS, RADIUS}, {"radhi", FIRST_ACROSS, RADIUS}, FACES("", ALONG)}},
    {"plane", SOLID_HALF_SPACE, 0, build_plane, {VECTOR("p"), VECTOR("n")}},
    {"union", .kind = SOLID_UNION},
    {"intersect", .kind = SOLID_INTERSECTION},
};
// clang-format on

bool region_build(Region *region) {
    const Parameter *parameters = region->style->parameters;
    double values[MOST_SHAPE_LENGTHS] = {0};
    for (int i = 0; parameters[i].name; i++) {
        values[i] = region->lengths[i].number * region->lengths[i].unit;
        if (!isfinite(values[i]))
            return FAIL("%s is too large", parameters[i].name);
        if (parameters[i].role == RADIUS && values[i] < 0)
            return FAIL("%s must not be below 0, but is %g", parameters[i].name, values[i]);
    }
    TRY(region->style->build(region, values));
    if (region->solid.outside)
        region->bounds = bounds_infinite();
    return true;
}

static bool accept_variable(Words *words, RegionLength *length) {
    if (!text_is_variable(words_peek(words)))
        return false;
    free(length->variable);
    length->variable = memory_text(words->word[words->next++] + 2);
    return true;
}

/* INF and EDGE are in box units, and the rest in lattice units until a keyword says otherwise. */
static bool read_length(Words *words, const Parameter *parameter, int axis,
                        const RegionSetting *setting, RegionLength *length) {
    bool is_face = parameter->role == LOW_FACE || parameter->role == HIGH_FACE;
    bool infinite = is_face && words_accept(words, "INF");
    bool edge = is_face && !infinite && words_accept(words, "EDGE");
    length->unit = infinite || edge ? 1 : setting->lattice_spacing.at[axis];
    if (!infinite && !edge)
        return accept_variable(words, length) ||
               words_number(words, parameter->name, &length->number);
    if (!setting->has_box)
        return FAIL("INF and EDGE need a box; use them after create_box or read_data");
    Bounds bounds = bounds_of_box(setting->box);
    if (parameter->role == LOW_FACE)
        length->number = infinite ? -FAR_AWAY : bounds.lo.at[axis];
    else
        length->number = infinite ? FAR_AWAY : bounds.hi.at[axis];
    return true;
}

static bool read_shape(Region *region, Words *words, const RegionSetting *setting) {
    const Parameter *parameters = region->style->parameters;
    if (region->solid.kind == SOLID_CONE)
        TRY(words_choice(words, "axis", axis_names, &region->axis));
    for (int i = 0; parameters[i].name; i++)
        TRY(read_length(words, &parameters[i], axis_of(region, parameters[i].direction), setting,
                        &region->lengths[i]));
    return true;
}

static bool read_members(Region *region, Words *words) {
    int count = 0;
    TRY(words_int(words, "the number of regions", 2, INT32_MAX, &count));
    if (count > words_left(words))
        return FAIL("%d regions are announced, but %d words follow", count, words_left(words));
    region->members = memory_zeroed((size_t)count, sizeof *region->members);
    while (region->member_count < count)
        region->members[region->member_count++] = memory_text(words->word[words->next++]);
    return true;
}

typedef struct {
    Region *region;
    int outside;
    LengthUnit units;
} Options;

static bool read_motion(Words *words, const Region *region, const char *what,
                        RegionLength *length) {
    if (region->members)
        return FAIL("a union or an intersection cannot move or rotate; let its members do so");
    return accept_variable(words, length) ||
           FAIL("%s must be a variable, v_NAME, not '%s'", what, words_peek(words));
}

static bool read_move(Words *words, void *context) {
    Region *region = ((Options *)context)->region;
    for (int axis = 0; axis < 3; axis++)
        if (!words_accept(words, "NULL"))
            TRY(read_motion(words, region, "a displacement other than NULL",
                            &region->lengths[REGION_SHIFT + axis]));
    return true;
}

static bool read_rotate(Words *words, void *context) {
    static const Field values[] = {{"point", FIELD_NUMBER, AT(Solid, pivot), .repeat = 3},
                                   {"axis", FIELD_NUMBER, AT(Solid, turn.axis), .repeat = 3}};
    Region *region = ((Options *)context)->region;
    Solid *solid = &region->solid;
    TRY(read_motion(words, region, "the angle", &region->lengths[REGION_ANGLE]));
    TRY(fields_read_values(words, values, COUNT_OF(values), solid));
    if (!isnormal(vec3_norm(solid->turn.axis)))
        return FAIL("the axis of rotation needs a length above 0");
    solid->turn = rotation_about(solid->turn.axis, 0);
    solid->turns = true;
    return true;
}

/* The manual has styles without such faces ignore the keyword. */
static bool read_open(Words *words, void *context) {
    Region *region = ((Options *)context)->region;
    int faces = region->style->openable_faces, face = 0;
    TRY(words_int(words, "the open face", 1, faces ? faces : MOST_FACES, &face));
    if (faces)
        region->solid.open_faces |= 1U << (face - 1);
    return true;
}

static const Field keywords[] = {
    {"side", FIELD_CHOICE, AT(Options, outside), .choices = (const char *const[]){"in", "out", 0}},
    {"units", FIELD_CHOICE, AT(Options, units), .choices = length_unit_names},
    {"move", FIELD_CUSTOM, .parse = read_move},
    {"rotate", FIELD_CUSTOM, .parse = read_rotate},
    {"open", FIELD_CUSTOM, .parse = read_open},
};

bool region_read(Region *region, Words *words, const RegionSetting *setting) {
    int index = 0;
    TRY(WORDS_ROW(words, "region style", styles, &index));
    region->style = &styles[index];
    region->solid.kind = styles[index].kind;
    region->dimension = setting->box->dimension;
    TRY(solid_is_join(&region->solid) ? read_members(region, words)
                                      : read_shape(region, words, setting));
    Options options = {.region = region};
    TRY(fields_read_keywords(words, "region keyword", keywords, COUNT_OF(keywords), &options));
    region->solid.outside = options.outside;
    for (int i = 0; i < MOST_SHAPE_LENGTHS && options.units == BOX_UNITS; i++)
        region->lengths[i].unit = 1;
    for (int axis = 0; axis < 3 && options.units == LATTICE_UNITS; axis++)
        region->solid.pivot.at[axis] *= setting->lattice_spacing.at[axis];
    for (int i = 0; i < REGION_LENGTHS; i++)
        region->varies |= region->lengths[i].variable != NULL;
    return true;
}

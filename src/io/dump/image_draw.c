/* Drawing a snapshot: atoms, bonds, the box and the axes. */
#include "io/dump/image.h"

enum { SMOOTHING_SAMPLES = 2 };
/* The axes start this share of the box's longest edge below its corner, as in LAMMPS. */
static const double axes_clearance = 0.1;

typedef struct {
    const ImageDump *image;
    const Snapshot *snapshot;
    const Shot *shot;
    Interval color_values;
    Canvas canvas;
} Scene;

static vec3 position_of(const double *atom) {
    return vec3_of(atom[IMAGE_X], atom[IMAGE_X + 1], atom[IMAGE_X + 2]);
}

static Interval find_color_values(const Snapshot *snapshot) {
    Interval found = {INFINITY, -INFINITY};
    for (int place = 0; place < snapshot->atom_count; place++) {
        double value = snapshot_atom(snapshot, place)[IMAGE_COLOR];
        found = (Interval){fmin(found.low, value), fmax(found.high, value)};
    }
    return found;
}

static const Look *look_of_type(const ImageDump *image, LookSource source, double type) {
    return (source == BY_ELEMENT ? image->of_element : image->atoms.of_type) + (int)type;
}

static Color color_of(const Scene *scene, const double *atom) {
    const ImageDump *image = scene->image;
    if (image->atoms.color == BY_COLUMN)
        return color_map_apply(&image->map, scene->color_values, atom[IMAGE_COLOR]);
    return look_of_type(image, image->atoms.color, atom[IMAGE_COLOR])->color;
}

static double diameter_of(const Scene *scene, const double *atom) {
    LookSource source = scene->image->atoms.diameter;
    if (source == BY_NUMBER)
        return scene->shot->atom_diameter;
    return source == BY_COLUMN ? atom[IMAGE_DIAMETER]
                               : look_of_type(scene->image, source, atom[IMAGE_DIAMETER])->diameter;
}

/* Each end draws its half, so a bond across a periodic face shows as a stub on either side. */
static void draw_half_bond(Scene *scene, const double *atom, const double *other, int type) {
    const Looks *bonds = &scene->image->bonds;
    Look look = bonds->of_type[type];
    if (bonds->color == BY_ATOM)
        look.color = color_of(scene, atom);
    if (bonds->diameter == BY_ATOM)
        look.diameter = fmin(diameter_of(scene, atom), diameter_of(scene, other));
    else if (bonds->diameter == BY_NUMBER)
        look.diameter = scene->image->bond_diameter;

    vec3 start = position_of(atom), direct = vec3_sub(position_of(other), start);
    vec3 apart = box_nearest_image(&scene->snapshot->box, direct);
    bool is_stub = vec3_dot(apart, apart) < vec3_dot(direct, direct);
    (is_stub ? canvas_draw_rod : canvas_draw_cylinder)(
        &scene->canvas, start, vec3_add_scaled(start, 0.5, apart), look.diameter, look.color);
    canvas_draw_sphere(&scene->canvas, start, look.diameter, look.color);
}

static void draw_bonds_of(Scene *scene, const double *atom) {
    Slice bonds = scene->shot->patterns[(int)atom[IMAGE_PATTERN]].partners;
    for (int k = bonds.first; k < bonds.first + bonds.count; k++) {
        Partner partner = scene->shot->partners[k];
        int place = snapshot_find(scene->snapshot, (int64_t)atom[IMAGE_ID] + partner.offset);
        if (place >= 0)
            draw_half_bond(scene, atom, snapshot_atom(scene->snapshot, place), partner.type);
    }
}

static void draw_atoms(Scene *scene) {
    for (int place = 0; place < scene->snapshot->atom_count; place++) {
        const double *atom = snapshot_atom(scene->snapshot, place);
        if (scene->image->shows_atoms)
            canvas_draw_sphere(&scene->canvas, position_of(atom), diameter_of(scene, atom),
                               color_of(scene, atom));
        if (scene->shot->patterns)
            draw_bonds_of(scene, atom);
    }
}

/* The least or the greatest extent of the box; `pick` is fmin or fmax. */
static double extent_of(const Box *box, double (*pick)(double, double)) {
    Bounds bounds = bounds_of_box(box);
    vec3 extent = vec3_sub(bounds.hi, bounds.lo);
    return pick(pick(extent.x, extent.y), box->dimension == 3 ? extent.z : extent.x);
}

static vec3 unit_along(int axis) {
    return vec3_of(axis == 0, axis == 1, axis == 2);
}

static void draw_box(Scene *scene, const Box *box) {
    double diameter = scene->image->box.thickness * extent_of(box, fmin);
    for (int corner = 0; corner < CORNER_COUNT; corner++) {
        vec3 from = bounds_corner((Bounds){.hi = vec3_of(1, 1, 1)}, corner);
        for (int axis = 0; axis < 3; axis++)
            if (from.at[axis] == 0)
                canvas_draw_rod(&scene->canvas, box_from_fractional(box, from),
                                box_from_fractional(box, vec3_add(from, unit_along(axis))),
                                diameter, scene->image->box_color);
    }
}

static void draw_axes(Scene *scene, const Box *box) {
    static const uint32_t colors[] = {0xff0000, 0x008000, 0x0000ff};
    double diameter = scene->image->axes.thickness * extent_of(box, fmin);
    vec3 origin =
        vec3_add_scaled(box->lo, -axes_clearance * extent_of(box, fmax), vec3_of(1, 1, 1));
    for (int axis = 0; axis < 3; axis++) {
        vec3 edge = box_span(box, unit_along(axis));
        canvas_draw_rod(&scene->canvas, origin,
                        vec3_add_scaled(origin, scene->image->axes_length, edge), diameter,
                        color_of_code(colors[axis]));
    }
}

Picture image_draw(const ImageDump *image, const Snapshot *snapshot, const Shot *shot) {
    int samples = image->smooths ? SMOOTHING_SAMPLES : 1;
    Scene scene = {image, snapshot, shot, find_color_values(snapshot),
                   canvas_new(samples * image->size[0], samples * image->size[1], shot->camera,
                              image->background, image->shininess)};
    draw_atoms(&scene);
    if (image->box.is_shown)
        draw_box(&scene, &snapshot->box);
    if (image->axes.is_shown)
        draw_axes(&scene, &snapshot->box);
    return canvas_finish(&scene.canvas, samples);
}

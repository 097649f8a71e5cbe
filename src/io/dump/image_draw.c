/* Drawing a frame: atoms, bonds, the box and the axes. */
#include "io/dump/image.h"

enum { SMOOTHING_SAMPLES = 2 };
/* The axes start this share of the box's longest edge below its corner, as in LAMMPS. */
static const double axes_clearance = 0.1;

static const Look *look_of_type(const ImageDump *image, LookSource source, double type) {
    return (source == BY_ELEMENT ? image->of_element : image->atoms.of_type) + (int)type;
}

static Color color_of(const ImageDump *image, double value) {
    if (image->atoms.color == BY_COLUMN)
        return color_map_apply(&image->map, image->shot.color_values, value);
    return look_of_type(image, image->atoms.color, value)->color;
}

static double diameter_of(const ImageDump *image, double value) {
    LookSource source = image->atoms.diameter;
    if (source == BY_NUMBER)
        return image->shot.atom_diameter;
    return source == BY_COLUMN ? value : look_of_type(image, source, value)->diameter;
}

/* Each end draws its half, so a bond across a periodic face shows as a stub on either side. */
static void draw_half_bond(ImageDump *image, const Box *box, const double *row) {
    const Looks *bonds = &image->bonds;
    Look look = bonds->of_type[(int)row[IMAGE_BOND_TYPE]];
    if (bonds->color == BY_ATOM)
        look.color = color_of(image, row[IMAGE_COLOR]);
    if (bonds->diameter == BY_ATOM)
        look.diameter = fmin(diameter_of(image, row[IMAGE_DIAMETER]),
                             diameter_of(image, row[IMAGE_PARTNER_DIAMETER]));
    else if (bonds->diameter == BY_NUMBER)
        look.diameter = image->bond_diameter;

    vec3 start = image_point(row + IMAGE_X);
    vec3 direct = vec3_sub(image_point(row + IMAGE_PARTNER_X), start);
    vec3 apart = box_nearest_image(box, direct);
    bool is_stub = vec3_dot(apart, apart) < vec3_dot(direct, direct);
    (is_stub ? canvas_draw_rod : canvas_draw_cylinder)(
        &image->canvas, start, vec3_add_scaled(start, 0.5, apart), look.diameter, look.color);
    canvas_draw_sphere(&image->canvas, start, look.diameter, look.color);
}

/* An atom whose rows straddle two parts is drawn twice, which changes no pixel. */
void image_draw(ImageDump *image, const Snapshot *part) {
    for (int place = 0; place < part->atom_count; place++) {
        const double *row = snapshot_atom(part, place);
        bool is_new = place == 0 || row[IMAGE_ID] != snapshot_atom(part, place - 1)[IMAGE_ID];
        if (is_new && image->shows_atoms)
            canvas_draw_sphere(&image->canvas, image_point(row + IMAGE_X),
                               diameter_of(image, row[IMAGE_DIAMETER]),
                               color_of(image, row[IMAGE_COLOR]));
        if (image->shot.has_bonds && row[IMAGE_BOND_TYPE] != NO_BOND)
            draw_half_bond(image, &part->box, row);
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

static void draw_box(ImageDump *image, const Box *box) {
    double diameter = image->box.thickness * extent_of(box, fmin);
    for (int corner = 0; corner < CORNER_COUNT; corner++) {
        vec3 from = bounds_corner((Bounds){.hi = vec3_of(1, 1, 1)}, corner);
        for (int axis = 0; axis < 3; axis++)
            if (from.at[axis] == 0)
                canvas_draw_rod(&image->canvas, box_from_fractional(box, from),
                                box_from_fractional(box, vec3_add(from, unit_along(axis))),
                                diameter, image->box_color);
    }
}

static void draw_axes(ImageDump *image, const Box *box) {
    static const uint32_t colors[] = {0xff0000, 0x008000, 0x0000ff};
    double diameter = image->axes.thickness * extent_of(box, fmin);
    vec3 origin =
        vec3_add_scaled(box->lo, -axes_clearance * extent_of(box, fmax), vec3_of(1, 1, 1));
    for (int axis = 0; axis < 3; axis++) {
        vec3 edge = box_span(box, unit_along(axis));
        canvas_draw_rod(&image->canvas, origin, vec3_add_scaled(origin, image->axes_length, edge),
                        diameter, color_of_code(colors[axis]));
    }
}

static int samples_of(const ImageDump *image) {
    return image->smooths ? SMOOTHING_SAMPLES : 1;
}

void image_begin(ImageDump *image, const Shot *shot) {
    int samples = samples_of(image);
    canvas_release(&image->canvas); /* of a frame that a failure cut short */
    image->shot = *shot;
    image->canvas = canvas_new(samples * image->size[0], samples * image->size[1], shot->camera,
                               image->background, image->shininess);
}

Picture image_finish(ImageDump *image, const Box *box) {
    if (image->box.is_shown)
        draw_box(image, box);
    if (image->axes.is_shown)
        draw_axes(image, box);
    return canvas_finish(&image->canvas, samples_of(image));
}

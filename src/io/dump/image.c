/* The style image: its arguments, and setting up each shot. */
#include "io/dump/image.h"

#include "base/memory.h"
#include "io/picture/elements.h"
#include "io/picture/picture_file.h"

#include <string.h>

enum { DEFAULT_SIZE = 512, MOST_SIZE = 10000 };
/* At a zoom of 1, the picture's height covers this many of the box's longest edge, as in LAMMPS. */
static const double framed_edges = 2;
static const double radians_per_degree = M_PI / 180;

static bool read_view_numbers(Words *words, const char *what, ViewNumber *numbers, int count) {
    for (ViewNumber *number = numbers; number < numbers + count; number++) {
        free(number->variable);
        number->variable = NULL;
        if (text_is_variable(words_peek(words)))
            number->variable = memory_text(words->word[words->next++]);
        else
            TRY(words_number(words, what, &number->value));
    }
    return true;
}

static bool read_view(Words *words, void *numbers) {
    return read_view_numbers(words, "view", numbers, 2);
}

static bool read_up(Words *words, void *numbers) {
    return read_view_numbers(words, "up", numbers, 3);
}

static bool read_zoom(Words *words, void *number) {
    return read_view_numbers(words, "zoom", number, 1);
}

static bool read_center(Words *words, void *field) {
    ImageDump *image = field;
    int flag = 0;
    TRY(words_choice(words, "center flag", (const char *const[]){"s", "d", NULL}, &flag));
    image->follows_box = flag == 1;
    return read_view_numbers(words, "center", &image->view[VIEW_CENTER], 3);
}

static bool read_atom_diameter(Words *words, void *field) {
    ImageDump *image = field;
    image->atoms.diameter = BY_NUMBER;
    return read_view_numbers(words, "adiam", &image->view[VIEW_ATOM_DIAMETER], 1);
}

static bool read_size(Words *words, void *field) {
    int *size = field;
    return words_int(words, "the width", 1, MOST_SIZE, &size[0]) &&
           words_int(words, "the height", 1, MOST_SIZE, &size[1]);
}

static bool read_box(Words *words, void *field) {
    Outline *box = field;
    return words_flag(words, "box", &box->is_shown) &&
           words_non_negative(words, "the box's thickness", &box->thickness);
}

static bool read_axes(Words *words, void *field) {
    ImageDump *image = field;
    return words_flag(words, "axes", &image->axes.is_shown) &&
           words_non_negative(words, "the axes' length", &image->axes_length) &&
           words_non_negative(words, "the axes' thickness", &image->axes.thickness);
}

static bool read_bond(Words *words, void *field) {
    static const char *const sources[] = {"none", "atom", "type", NULL};
    ImageDump *image = field;
    int color = 0, diameter = BY_NUMBER;
    TRY(words_choice(words, "bond color", sources, &color));
    TRY(text_to_number(words_peek(words), &image->bond_diameter)
            ? words_positive(words, "bond width", &image->bond_diameter)
            : words_choice(words, "bond width", sources, &diameter));
    image->bonds.color = (LookSource)color;
    image->bonds.diameter = (LookSource)diameter;
    return true;
}

/* Takes yes or no, and then `count` numbers. */
static bool read_omitted(Words *words, ImageDump *image, const char *keyword, int count) {
    bool is_wanted = false;
    double number = 0;
    TRY(words_flag(words, keyword, &is_wanted));
    while (count-- > 0)
        TRY(words_number(words, keyword, &number));
    if (is_wanted)
        log_warn(image->dump.gauge->simulation->log,
                 "dump image does not draw %s; the pictures are made without it", keyword);
    return true;
}

static bool read_ssao(Words *words, void *image) {
    return read_omitted(words, image, "ssao", 2);
}

static bool read_subbox(Words *words, void *image) {
    return read_omitted(words, image, "subbox", 1);
}

static const Field arguments[] = {
    {"adiam", FIELD_CUSTOM, .parse = read_atom_diameter},
    {"atom", FIELD_FLAG, AT(ImageDump, shows_atoms)},
    {"axes", FIELD_CUSTOM, .parse = read_axes},
    {"bond", FIELD_CUSTOM, .parse = read_bond},
    {"box", FIELD_CUSTOM, AT(ImageDump, box), .parse = read_box},
    {"center", FIELD_CUSTOM, .parse = read_center},
    {"fsaa", FIELD_FLAG, AT(ImageDump, smooths)},
    {"shiny", FIELD_NON_NEGATIVE, AT(ImageDump, shininess)},
    {"size", FIELD_CUSTOM, AT(ImageDump, size), .parse = read_size},
    {"ssao", FIELD_CUSTOM, .parse = read_ssao},
    {"subbox", FIELD_CUSTOM, .parse = read_subbox},
    {"up", FIELD_CUSTOM, AT(ImageDump, view[VIEW_UP]), .parse = read_up},
    {"view", FIELD_CUSTOM, AT(ImageDump, view[VIEW_THETA]), .parse = read_view},
    {"zoom", FIELD_CUSTOM, AT(ImageDump, view[VIEW_ZOOM]), .parse = read_zoom},
};

static Looks default_looks(int type_count, double diameter) {
    /* Red, green, blue, yellow, aqua and magenta. */
    static const uint32_t colors[] = {0xff0000, 0x008000, 0x0000ff, 0xffff00, 0x00ffff, 0xff00ff};
    Looks looks = {BY_ATOM, BY_NUMBER, memory_zeroed((size_t)type_count + 1, sizeof(Look)),
                   type_count};
    for (int type = 1; type <= type_count; type++)
        looks.of_type[type] =
            (Look){color_of_code(colors[(type - 1) % COUNT_OF(colors)]), diameter};
    return looks;
}

static void set_defaults(ImageDump *image, System *system) {
    const Box *box = system_box(system, HOST);
    bool is_flat = box->dimension == 2;
    *image =
        (ImageDump){.dump = image->dump,
                    .size = {DEFAULT_SIZE, DEFAULT_SIZE},
                    .view = {[VIEW_THETA] = {.value = is_flat ? 0 : 60},
                             [VIEW_PHI] = {.value = is_flat ? 0 : 30},
                             [VIEW_ZOOM] = {.value = 1}},
                    .framed = bounds_of_box(box),
                    .box = {true, 0.02},
                    .shininess = 1,
                    .shows_atoms = true,
                    .atoms = default_looks(system->atoms.type_count, 1),
                    .bonds = default_looks(system->topology.type_count[BONDS], 0.5),
                    .of_element = memory_zeroed((size_t)system->atoms.type_count + 1, sizeof(Look)),
                    .bond_diameter = 0.5,
                    .box_color = vec3_of(1, 1, 0),
                    .map = color_map_default()};
    for (int axis = 0; axis < 3; axis++)
        image->view[VIEW_CENTER + axis].value = 0.5;
    image->view[VIEW_UP + (is_flat ? 1 : 2)].value = 1;
}

static bool read_source(Dump *dump, Words *words, LookSource *source) {
    const char *name = words_peek(words);
    *source = strcmp(name, "type") == 0      ? BY_TYPE
              : strcmp(name, "element") == 0 ? BY_ELEMENT
                                             : BY_COLUMN;
    if (strchr(name, '*'))
        return FAIL("a color or a diameter comes from one column, not from '%s'", name);
    return dump_read_column(dump, words);
}

/* Checks the numbers of the view, of which `values` has the current ones. */
static bool check_view(const ImageDump *image, const double *values) {
    const double *up = values + VIEW_UP;
    for (int k = 0; k < VIEW_COUNT; k++)
        if (!isfinite(values[k]))
            return FAIL("%s is %g", image->view[k].variable, values[k]);
    if (values[VIEW_THETA] < 0 || values[VIEW_THETA] > 180)
        return FAIL("the view's theta must be from 0 to 180, not %g", values[VIEW_THETA]);
    if (values[VIEW_ZOOM] <= 0)
        return FAIL("zoom must be above 0, not %g", values[VIEW_ZOOM]);
    if (image->atoms.diameter == BY_NUMBER && values[VIEW_ATOM_DIAMETER] <= 0)
        return FAIL("adiam must be above 0, not %g", values[VIEW_ATOM_DIAMETER]);
    return up[0] != 0 || up[1] != 0 || up[2] != 0 || FAIL("up must be a direction, not 0 0 0");
}

static bool construct(Dump *dump, Words *words) {
    ImageDump *image = (ImageDump *)dump;
    System *system = &dump->gauge->simulation->system;
    set_defaults(image, system);
    dump_add_columns(dump, "id x y z");
    if (words_left(words) < 2)
        return FAIL(
            "dump image needs what gives the atoms' color and diameter, such as: type type");
    TRY(read_source(dump, words, &image->atoms.color));
    TRY(read_source(dump, words, &image->atoms.diameter));
    if (system->topology.kinds > BONDS)
        dump_add_column(dump, (AtomProperty){"pattern", VALUE_INTEGER, .quantity = ATOM_PATTERN});
    TRY(fields_read_keywords(words, "dump image keyword", arguments, COUNT_OF(arguments), image));
    if (image->shininess > 1)
        return FAIL("shiny must be from 0 to 1, not %g", image->shininess);
    double values[VIEW_COUNT]; /* 1 suits each of them */
    for (int k = 0; k < VIEW_COUNT; k++)
        values[k] = image->view[k].variable ? 1 : image->view[k].value;
    return check_view(image, values);
}

/* As in LAMMPS, an element's sphere has its radius for a diameter, which leaves room for bonds. */
static bool prepare(Dump *dump) {
    ImageDump *image = (ImageDump *)dump;
    const Topology *topology = &dump->gauge->simulation->system.topology;
    if (topology->type_count[BONDS] > image->bonds.type_count)
        return FAIL("there are more bond types than when the dump was defined; define it again");
    for (int k = 0; k < VIEW_COUNT; k++)
        TRY(!image->view[k].variable ||
            dump_depend_on(dump, image->view[k].variable, SHAPE_SCALAR));
    if (image->atoms.color != BY_ELEMENT && image->atoms.diameter != BY_ELEMENT)
        return true;
    for (int type = 1; type <= image->atoms.type_count; type++) {
        Look *look = &image->of_element[type];
        TRY(element_look(dump->elements[type], &look->color, &look->diameter));
    }
    return true;
}

static Camera aim(const double *values, Bounds framed) {
    vec3 extent = vec3_sub(framed.hi, framed.lo), center, up;
    for (int axis = 0; axis < 3; axis++) {
        center.at[axis] = framed.lo.at[axis] + values[VIEW_CENTER + axis] * extent.at[axis];
        up.at[axis] = values[VIEW_UP + axis];
    }
    double longest = fmax(fmax(extent.x, extent.y), extent.z);
    return camera_looking_from(values[VIEW_THETA] * radians_per_degree,
                               values[VIEW_PHI] * radians_per_degree, up, center,
                               framed_edges * longest / values[VIEW_ZOOM]);
}

static Interval find_color_values(const Snapshot *own, const Comm *comm) {
    double most[2] = {-INFINITY, -INFINITY}; /* of the values' negatives, and of the values */
    for (int place = 0; place < own->atom_count; place++) {
        double value = snapshot_atom(own, place)[IMAGE_COLOR];
        most[0] = fmax(most[0], -value);
        most[1] = fmax(most[1], value);
    }
    comm_max(comm, most, COUNT_OF(most));
    return (Interval){-most[0], most[1]};
}

static bool set_up_shot(Dump *dump, Frame *frame) {
    ImageDump *image = (ImageDump *)dump;
    Topology *topology = &dump->gauge->simulation->system.topology;
    const Comm *comm = dump->gauge->simulation->comm;
    double values[VIEW_COUNT];
    for (int k = 0; k < VIEW_COUNT; k++) {
        const ViewNumber *number = &image->view[k];
        values[k] = number->value;
        TRY(!number->variable || reference_scalar(dump->gauge, number->variable, &values[k]));
    }
    TRY(check_view(image, values));
    Shot *shot = frame->notes = NEW(Shot);
    shot->camera =
        aim(values, image->follows_box ? bounds_of_box(&frame->snapshot.box) : image->framed);
    shot->atom_diameter = values[VIEW_ATOM_DIAMETER];
    shot->color_values = find_color_values(&frame->snapshot, comm);
    shot->has_bonds = topology->total[BONDS] > 0 && image->bonds.color != BY_NONE &&
                      image->bonds.diameter != BY_NONE;
    if (shot->has_bonds)
        image_list_bonds(&frame->snapshot, topology, comm);
    return true;
}

static bool write_frame(Dump *dump, const Frame *frame) {
    ImageDump *image = (ImageDump *)dump;
    const Snapshot *part = &frame->snapshot;
    if (part->first_atom == 0)
        image_begin(image, frame->notes);
    image_draw(image, part);
    if (!snapshot_is_last_part(part))
        return true;
    Picture picture = image_finish(image, &part->box);
    bool written = picture_write(&picture, &dump->file);
    free(picture.pixels);
    return written;
}

static void release(Dump *dump) {
    ImageDump *image = (ImageDump *)dump;
    for (int k = 0; k < VIEW_COUNT; k++)
        free(image->view[k].variable);
    free(image->atoms.of_type);
    free(image->bonds.of_type);
    free(image->of_element);
    free(image->map.entries);
    palette_release(&image->palette);
    canvas_release(&image->canvas);
}

const DumpStyle dump_image = {.name = "image",
                              .size = sizeof(ImageDump),
                              .files = FILE_PER_FRAME,
                              .keywords = image_keywords,
                              .construct = construct,
                              .prepare = prepare,
                              .annotate = set_up_shot,
                              .write = write_frame,
                              .release = release};

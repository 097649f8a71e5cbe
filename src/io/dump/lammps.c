/* The styles atom and custom, which write LAMMPS's own text format. */
#include "io/dump/text.h"

#include <inttypes.h>

/* Where the tilts carry the corner `lo` or `hi` at most; `outer` is fmin or fmax. */
static vec3 outermost(const Box *box, vec3 corner, double (*outer)(double, double)) {
    corner.x = outer(corner.x, corner.x + box->xy);
    corner.x = outer(corner.x, corner.x + box->xz);
    corner.y = outer(corner.y, corner.y + box->yz);
    return corner;
}

/* A tilted box is given by the upright one around it, with a tilt after each pair of bounds. */
static void write_bounds(FILE *stream, const Box *box) {
    static const char letters[] = {[BOUNDARY_PERIODIC] = 'p',
                                   [BOUNDARY_FIXED] = 'f',
                                   [BOUNDARY_SHRINK] = 's',
                                   [BOUNDARY_SHRINK_MINIMUM] = 'm'};
    fprintf(stream, "ITEM: BOX BOUNDS%s", box->triclinic ? " xy xz yz" : "");
    for (int axis = 0; axis < 3; axis++)
        fprintf(stream, " %c%c", letters[box->boundary[axis][0]], letters[box->boundary[axis][1]]);
    fputc('\n', stream);

    vec3 tilts = vec3_of(box->xy, box->xz, box->yz);
    vec3 lo = outermost(box, box->lo, fmin), hi = outermost(box, box->hi, fmax);
    for (int axis = 0; axis < 3; axis++) {
        fprintf(stream, "%.16e %.16e", lo.at[axis], hi.at[axis]);
        if (box->triclinic)
            fprintf(stream, " %.16e", tilts.at[axis]);
        fputc('\n', stream);
    }
}

static void write_head(FILE *stream, const Dump *dump, const Frame *frame) {
    const Snapshot *snapshot = &frame->snapshot;
    if (dump->shows_units && (frame->number == 0 || dump_has_file_per_frame(dump)))
        fprintf(stream, "ITEM: UNITS\n%s\n", dump->gauge->simulation->system.units->name);
    if (dump->shows_time)
        fprintf(stream, "ITEM: TIME\n%.16g\n", snapshot->time);
    fprintf(stream, "ITEM: TIMESTEP\n%" PRId64 "\nITEM: NUMBER OF ATOMS\n%" PRId64 "\n",
            snapshot->step, snapshot->atom_total);
    write_bounds(stream, &snapshot->box);
    fputs("ITEM: ATOMS", stream);
    for (int c = 0; c < dump->layout.count; c++)
        fprintf(stream, " %s", layout_title(&dump->layout, c));
    fputc('\n', stream);
}

static bool write_frame(Dump *dump, const Frame *frame) {
    return dump_text_write(dump, frame, (FramePrinter){.head = write_head});
}

const DumpStyle dump_custom = {.name = "custom",
                               .size = sizeof(Dump),
                               .is_text = true,
                               .construct = dump_text_read_columns,
                               .prepare = dump_text_prepare,
                               .write = write_frame};

typedef struct {
    Dump dump;
    bool is_scaled, has_images;
} AtomDump;

static bool set_columns(AtomDump *atom) {
    dump_clear_columns(&atom->dump);
    dump_add_columns(&atom->dump, atom->is_scaled ? "id type xs ys zs" : "id type x y z");
    if (atom->has_images)
        dump_add_columns(&atom->dump, "ix iy iz");
    return true;
}

static bool read_scale(Words *words, void *dump) {
    return words_flag(words, "scale", &((AtomDump *)dump)->is_scaled) && set_columns(dump);
}

static bool read_image(Words *words, void *dump) {
    return words_flag(words, "image", &((AtomDump *)dump)->has_images) && set_columns(dump);
}

static bool construct_atom(Dump *dump, Words *words) {
    dump->layout.keeps_line_spacing = true;
    ((AtomDump *)dump)->is_scaled = true;
    return words_end(words) && set_columns((AtomDump *)dump);
}

static const Field atom_keywords[] = {{"image", FIELD_CUSTOM, .parse = read_image},
                                      {"scale", FIELD_CUSTOM, .parse = read_scale},
                                      {0}};

const DumpStyle dump_atom = {.name = "atom",
                             .size = sizeof(AtomDump),
                             .is_text = true,
                             .keywords = atom_keywords,
                             .construct = construct_atom,
                             .write = write_frame};

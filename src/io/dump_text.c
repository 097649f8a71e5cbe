#include "io/dump_text.h"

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

void dump_text_write_lammps(TextFile *file, const Snapshot *snapshot, const FrameStyle *style,
                            bool opens_dump) {
    FILE *stream = file->stream;
    if (style->has_header) {
        if (style->shows_units && opens_dump)
            fprintf(stream, "ITEM: UNITS\n%s\n", style->units);
        if (style->shows_time)
            fprintf(stream, "ITEM: TIME\n%.16g\n", snapshot->time);
        fprintf(stream, "ITEM: TIMESTEP\n%" PRId64 "\nITEM: NUMBER OF ATOMS\n%d\n", snapshot->step,
                snapshot->atom_count);
        write_bounds(stream, &snapshot->box);
        fputs("ITEM: ATOMS", stream);
        for (int c = 0; c < style->layout.count; c++)
            fprintf(stream, " %s", layout_title(&style->layout, c));
        fputc('\n', stream);
    }
    text_file_write_atoms(file, snapshot, &style->layout, style->elements);
}

void dump_text_write_xyz(TextFile *file, const Snapshot *snapshot, const FrameStyle *style,
                         bool opens_dump) {
    (void)opens_dump;
    FILE *stream = file->stream;
    if (style->has_header) {
        fprintf(stream, "%d\n Atoms. Timestep: %" PRId64, snapshot->atom_count, snapshot->step);
        if (style->shows_time)
            fprintf(stream, " Time: %.6f", snapshot->time);
        fputc('\n', stream);
    }
    text_file_write_atoms(file, snapshot, &style->layout, style->elements);
}

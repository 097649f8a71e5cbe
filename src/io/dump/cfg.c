/* The style cfg: the extended CFG format of AtomEye (J. Li, Modelling Simul. Mater. Sci. Eng. 11,
 * 173 (2003)). */
#include "io/dump/text.h"

#include <inttypes.h>
#include <string.h>

enum { MASS, TYPE, COORDINATES, AUXILIARY = COORDINATES + 3 };
/* AtomEye wants coordinates within 0..1, so unwrapped ones lie in a cell this many times as wide.
 */
static const double unwrapped_cell_factor = 10;

static bool is_unwrapped(const Dump *dump) {
    return dump->selection.properties[COORDINATES].quantity == ATOM_SCALED_UNWRAPPED;
}

static bool begins_with(const Layout *layout, const char *const names[AUXILIARY]) {
    for (int c = 0; c < AUXILIARY; c++)
        if (c >= layout->count || strcmp(layout->columns[c].name, names[c]) != 0)
            return false;
    return true;
}

static bool construct(Dump *dump, Words *words) {
    TRY(dump_text_read_columns(dump, words));
    return begins_with(&dump->layout, (const char *[]){"mass", "type", "xs", "ys", "zs"}) ||
           begins_with(&dump->layout, (const char *[]){"mass", "type", "xsu", "ysu", "zsu"}) ||
           FAIL("the columns of dump cfg must begin with mass type xs ys zs, or with mass type xsu "
                "ysu zsu");
}

/* AtomEye takes brackets for units, so c_ID[2] becomes c_ID_2. */
static void write_title(FILE *stream, const char *title) {
    for (; *title; title++)
        if (*title != ']')
            fputc(*title == '[' ? '_' : *title, stream);
}

static void write_head(FILE *stream, const Dump *dump, const Frame *frame) {
    fprintf(stream, "Number of particles = %" PRId64 "\nA = %g Angstrom (basic length-scale)\n",
            frame->snapshot.atom_total, is_unwrapped(dump) ? unwrapped_cell_factor : 1);
    for (int row = 0; row < 3; row++) {
        vec3 edge = box_span(&frame->snapshot.box, vec3_of(row == 0, row == 1, row == 2));
        for (int axis = 0; axis < 3; axis++)
            fprintf(stream, "H0(%d,%d) = %g A\n", row + 1, axis + 1, edge.at[axis]);
    }
    fprintf(stream, ".NO_VELOCITY.\nentry_count = %d\n", dump->layout.count - COORDINATES);
    for (int c = AUXILIARY; c < dump->layout.count; c++) {
        fprintf(stream, "auxiliary[%d] = ", c - AUXILIARY);
        write_title(stream, layout_title(&dump->layout, c));
        fputc('\n', stream);
    }
}

static void print_atom(TextBlock *block, int place, const void *context) {
    const Frame *frame = context;
    const Dump *dump = frame->dump;
    double values[dump->layout.count];
    memcpy(values, snapshot_atom(&frame->snapshot, place), sizeof values);
    for (int c = COORDINATES; c < AUXILIARY && is_unwrapped(dump); c++)
        values[c] = (values[c] - 0.5) / unwrapped_cell_factor + 0.5;
    char species[LONGEST_VALUE];
    snprintf(species, sizeof species, "%f \n%s \n", values[MASS],
             dump->elements[(int)values[TYPE]]);
    text_block_add(block, species);
    text_block_add_row(block, values, &dump->layout, COORDINATES, dump->elements);
}

static bool write_frame(Dump *dump, const Frame *frame) {
    return dump_text_write(dump, frame, (FramePrinter){write_head, print_atom});
}

const DumpStyle dump_cfg = {.name = "cfg",
                            .size = sizeof(Dump),
                            .files = FILE_PER_FRAME,
                            .is_text = true,
                            .construct = construct,
                            .prepare = dump_text_prepare,
                            .write = write_frame};

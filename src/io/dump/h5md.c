/* The style h5md: its arguments, and which quantities each frame holds. */
#include "base/memory.h"
#include "base/output_file.h"
#include "io/dump/h5md_file.h"
#include "io/dump/h5md_skeleton.h"
#include "io/dump/style.h"

#include <limits.h>
#include <string.h>

enum { POSITION, IMAGE, VELOCITY, FORCE, SPECIES, CHARGE, QUANTITY_COUNT };

static const struct {
    const char *name, *columns;
    int width;
    bool is_integer;
} quantities[QUANTITY_COUNT] = {{"position", "x y z", 3, false},    {"image", "ix iy iz", 3, true},
                                {"velocity", "vx vy vz", 3, false}, {"force", "fx fy fz", 3, false},
                                {"species", "type", 1, true},       {"charge", "q", 1, false}};

typedef struct {
    const char *style, *time, *of[QUANTITY_COUNT];
} UnitNames;

/* MDAnalysis can be told to do without a unit, but refuses one that it does not know, such as that
 * of a force in eV. So those are left out. */
static const UnitNames unit_names[] = {
    {"real", "fs", {"Angstrom", NULL, "Angstrom fs-1", "kcal mol-1 Angstrom-1"}},
    {"metal", "ps", {"Angstrom", NULL, "Angstrom ps-1"}},
    {"nano", "ns", {"nm"}},
    {0}};

typedef struct {
    Dump dump;
    int every[QUANTITY_COUNT]; /* in frames; 0 for a quantity that is not written */
    bool has_box, unwraps, hint;
    bool has_file; /* whether this dump or one that shares its file has made it */
    char *author, *group_name;
    const UnitNames *units;
    Skeleton skeleton; /* as of the latest checkpoint */
} H5mdDump;

static bool set_columns(H5mdDump *h5md) {
    dump_clear_columns(&h5md->dump);
    for (int q = 0; q < QUANTITY_COUNT; q++)
        if (h5md->every[q] > 0)
            dump_add_columns(&h5md->dump,
                             q == POSITION && h5md->unwraps ? "xu yu zu" : quantities[q].columns);
    return true;
}

static bool read_unwrap(Words *words, void *field) {
    H5mdDump *h5md = field;
    TRY(words_flag(words, "unwrap", &h5md->unwraps));
    if (h5md->unwraps && h5md->every[IMAGE] > 0)
        return FAIL("unwrap does not go with image, which readers would apply a second time");
    return set_columns(h5md);
}

static bool read_quantity(Words *words, void *field) {
    int *every = field;
    *every = 1;
    return !words_accept(words, "every") || words_int(words, "every", 1, INT_MAX, every);
}

/* Adds a frame with these elements, or with none. */
static bool append(H5mdDump *h5md, H5mdFrame frame) {
    frame.path = h5md->dump.file_name;
    frame.author = h5md->author ? h5md->author : "N/A";
    frame.group = h5md->group_name;
    frame.time_unit = h5md->units->time;
    return output_files_discarded() || h5md_append(&frame);
}

static bool make_file(Dump *dump) {
    H5mdDump *h5md = (H5mdDump *)dump;
    Simulation *simulation = dump->gauge->simulation;
    if (h5md->has_file)
        return true;
    H5mdFrame frame = {.replaces_file = !dump->append,
                       .box = system_box(&simulation->system, HOST)};
    h5md->has_file =
        comm_agree(simulation->comm, simulation->comm->rank != 0 || append(h5md, frame));
    return h5md->has_file;
}

static bool read_file_from(Words *words, void *field) {
    Dump *dump = field, *owner = NULL;
    TRY(dump_read_id(dump->dumps, words, &owner));
    if (owner->style != &dump_h5md)
        return FAIL("file_from: dump '%s' has the style %s, not h5md", owner->id,
                    owner->style->name);
    free(dump->file_name);
    dump->file_name = memory_text(owner->file_name);
    ((H5mdDump *)dump)->has_file = true;
    return make_file(owner);
}

#define QUANTITY(name, q)                                                                          \
    { name, FIELD_CUSTOM, AT(H5mdDump, every[q]), .parse = read_quantity }

static bool read_arguments(H5mdDump *h5md, Words *words) {
    static const Field fields[] = {
        QUANTITY("position", POSITION),
        QUANTITY("image", IMAGE),
        QUANTITY("velocity", VELOCITY),
        QUANTITY("force", FORCE),
        QUANTITY("species", SPECIES),
        QUANTITY("charge", CHARGE),
        {"author", FIELD_TEXT, AT(H5mdDump, author)},
        {"box", FIELD_FLAG, AT(H5mdDump, has_box)},
        {"create_group", FIELD_FLAG, AT(H5mdDump, hint)},
        {"file_from", FIELD_CUSTOM, .parse = read_file_from},
    };
    TRY(fields_read_keywords(words, "dump h5md keyword", fields, COUNT_OF(fields), h5md));
    if (h5md->every[CHARGE] > 0 && !h5md->dump.gauge->simulation->system.atoms.has_charge)
        return FAIL("dump h5md charge needs atom_style charge or full");
    if (h5md->every[IMAGE] == 0)
        return true;
    h5md->every[IMAGE] = h5md->every[POSITION];
    return h5md->every[POSITION] > 0 || FAIL("dump h5md image needs position too");
}

static bool construct(Dump *dump, Words *words) {
    H5mdDump *h5md = (H5mdDump *)dump;
    const Simulation *simulation = dump->gauge->simulation;
    h5md->has_box = true;
    h5md->group_name =
        memory_text(simulation->scope.groups->names[__builtin_ctz(dump->selection.group)]);
    h5md->units = unit_names;
    while (h5md->units->style && strcmp(h5md->units->style, simulation->system.units->name) != 0)
        h5md->units++;
    TRY(read_arguments(h5md, words) && set_columns(h5md));
    /* A dump that adds to another's file leaves the box to whichever has the positions. */
    if (h5md->has_file && h5md->every[POSITION] == 0)
        h5md->has_box = false;
    return dump->selection.count > 0 ||
           FAIL("dump h5md needs position, velocity, force, species or charge");
}

static H5mdElement atom_element(const H5mdDump *h5md, const Snapshot *snapshot, int q, int column) {
    size_t width = (size_t)quantities[q].width;
    double *values = memory_resize(NULL, (size_t)snapshot->atom_count + 1, width * sizeof *values);
    for (int place = 0; place < snapshot->atom_count; place++)
        memcpy(values + place * width, snapshot_atom(snapshot, place) + column,
               width * sizeof *values);
    return (H5mdElement){.name = quantities[q].name,
                         .unit = h5md->units->of[q],
                         .is_integer = quantities[q].is_integer,
                         .rank = width > 1 ? 2 : 1,
                         .shape = {snapshot->atom_total, (int)width},
                         .first_row = snapshot->first_atom,
                         .row_count = snapshot->atom_count,
                         .values = values,
                         .clock_owner = q == IMAGE ? "position" : NULL};
}

/* An upright box is its three lengths, and a tilted one its three edges. */
static H5mdElement box_element(const H5mdDump *h5md, const Box *box) {
    vec3 *edges = memory_zeroed(3, sizeof *edges);
    edges[0] = box_lengths(box);
    for (int e = 0; e < 3 && box->triclinic; e++)
        edges[e] = box_span(box, vec3_of(e == 0, e == 1, e == 2));
    return (H5mdElement){.name = "box/edges",
                         .unit = h5md->units->of[POSITION],
                         .rank = box->triclinic ? 2 : 1,
                         .shape = {3, 3},
                         .row_count = 3,
                         .values = (double *)edges,
                         .clock_owner = h5md->every[POSITION] > 0 ? "position" : NULL};
}

static bool write_frame(Dump *dump, const Frame *frame) {
    H5mdDump *h5md = (H5mdDump *)dump;
    const Snapshot *snapshot = &frame->snapshot;
    H5mdElement elements[QUANTITY_COUNT + 1];
    int count = 0;
    for (int q = 0, column = 0; q < QUANTITY_COUNT; q++) {
        if (h5md->every[q] == 0)
            continue;
        if (frame->number % h5md->every[q] == 0)
            elements[count++] = atom_element(h5md, snapshot, q, column);
        column += quantities[q].width;
    }
    if (h5md->has_box && snapshot->first_atom == 0 &&
        frame->number % int_max(h5md->every[POSITION], 1) == 0)
        elements[count++] = box_element(h5md, &snapshot->box);
    bool written = append(h5md, (H5mdFrame){.step = snapshot->step,
                                            .time = snapshot->time,
                                            .box = &snapshot->box,
                                            .elements = elements,
                                            .element_count = count});
    while (count > 0)
        free((double *)elements[--count].values);
    return written;
}

static void carry(Dump *dump, Carrier *carrier) {
    H5mdDump *h5md = (H5mdDump *)dump;
    CARRY(carrier, h5md->has_file);
    if (h5md->has_file)
        skeleton_carry(&h5md->skeleton, dump->file_name, carrier);
}

static void release(Dump *dump) {
    skeleton_release(&((H5mdDump *)dump)->skeleton);
    free(((H5mdDump *)dump)->author);
    free(((H5mdDump *)dump)->group_name);
}

static const Field keywords[] = {{"unwrap", FIELD_CUSTOM, .parse = read_unwrap}, {0}};

const DumpStyle dump_h5md = {.name = "h5md",
                             .size = sizeof(H5mdDump),
                             .files = ONE_FILE,
                             .opens_own_file = true,
                             .keywords = keywords,
                             .construct = construct,
                             .prepare = make_file,
                             .write = write_frame,
                             .carry = carry,
                             .release = release};

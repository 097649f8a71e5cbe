/* The styles xyz and extxyz. The second line of an extended frame has key=value pairs, as libAtoms
 * specifies them. */
#include "base/memory.h"
#include "io/dump/text.h"
#include "measure/keywords.h"

#include <inttypes.h>

static void name_types_by_number(Dump *dump) {
    for (int type = 1; dump->elements[type]; type++) {
        free(dump->elements[type]);
        dump->elements[type] = memory_printf("%d", type);
    }
}

static bool read_types(Words *words, void *field) {
    Dump *dump = field;
    int choice = 0;
    TRY(words_choice(words, "types", (const char *const[]){"numeric", "labels", NULL}, &choice));
    dump->uses_labels = choice == 1;
    name_types_by_number(dump);
    return true;
}

static bool construct_plain(Dump *dump, Words *words) {
    dump->layout.keeps_line_spacing = true;
    dump_add_columns(dump, "element x y z");
    name_types_by_number(dump);
    return words_end(words);
}

static void write_plain_head(FILE *stream, const Dump *dump, const Frame *frame) {
    const Snapshot *snapshot = &frame->snapshot;
    fprintf(stream, "%" PRId64 "\n Atoms. Timestep: %" PRId64, snapshot->atom_total,
            snapshot->step);
    if (dump->shows_time)
        fprintf(stream, " Time: %.6f", snapshot->time);
    fputc('\n', stream);
}

static bool write_plain(Dump *dump, const Frame *frame) {
    return dump_text_write(dump, frame, (FramePrinter){.head = write_plain_head});
}

static const Field plain_keywords[] = {{"types", FIELD_CUSTOM, .parse = read_types}, {0}};

const DumpStyle dump_xyz = {.name = "xyz",
                            .size = sizeof(Dump),
                            .is_text = true,
                            .keywords = plain_keywords,
                            .construct = construct_plain,
                            .prepare = dump_text_prepare,
                            .write = write_plain};

typedef struct {
    Dump dump;
    bool has_velocities, has_forces, has_masses;
} ExtendedDump;

/* What a frame repeats of the thermo table, if that has a row on its step. */
enum { STRESS_SIZE = 9, ENERGY = STRESS_SIZE, TEMPERATURE, QUANTITY_COUNT };
static const char *const quantities[QUANTITY_COUNT] = {"pxx", "pxy", "pxz", "pxy", "pyy", "pyz",
                                                       "pxz", "pyz", "pzz", "pe",  "temp"};

typedef struct {
    bool is_known[QUANTITY_COUNT];
    double values[QUANTITY_COUNT];
} ThermoNotes;

static bool set_columns(ExtendedDump *extended) {
    Dump *dump = &extended->dump;
    dump_clear_columns(dump);
    dump_add_columns(dump, "element x y z");
    if (extended->has_velocities)
        dump_add_columns(dump, "vx vy vz");
    if (extended->has_forces)
        dump_add_columns(dump, "fx fy fz");
    if (extended->has_masses)
        dump_add_columns(dump, "mass");
    return true;
}

static bool read_velocities(Words *words, void *dump) {
    return words_flag(words, "vel", &((ExtendedDump *)dump)->has_velocities) && set_columns(dump);
}

static bool read_forces(Words *words, void *dump) {
    return words_flag(words, "forces", &((ExtendedDump *)dump)->has_forces) && set_columns(dump);
}

static bool read_masses(Words *words, void *dump) {
    return words_flag(words, "mass", &((ExtendedDump *)dump)->has_masses) && set_columns(dump);
}

static bool construct_extended(Dump *dump, Words *words) {
    ExtendedDump *extended = (ExtendedDump *)dump;
    extended->has_velocities = extended->has_forces = true;
    dump->shows_time = dump->layout.keeps_line_spacing = true;
    return words_end(words) && set_columns(extended);
}

static bool prepare_extended(Dump *dump) {
    dump->uses_labels = !dump->has_elements;
    return dump_text_prepare(dump) ||
           FAIL("dump extxyz needs dump_modify element, or else %s", error_message());
}

static bool has_thermo_row(const Dump *dump) {
    const Simulation *simulation = dump->gauge->simulation;
    const Clock *clock = &simulation->clock;
    if (!dump->thermo || simulation->tally_step != clock->step)
        return false;
    Observer *table = thermo_observer(dump->thermo);
    return clock->step == clock->first_step || table->is_due(table, simulation);
}

static bool note_thermo(Dump *dump, Frame *frame) {
    Gauge *gauge = dump->gauge;
    ThermoNotes *notes = frame->notes = NEW(ThermoNotes);
    if (!has_thermo_row(dump))
        return true;
    for (int q = 0; q < QUANTITY_COUNT; q++)
        notes->is_known[q] = thermo_measures(dump->thermo, quantities[q]) &&
                             keyword_value(keyword_find(quantities[q]), gauge, &notes->values[q]);
    notes->values[ENERGY] /= gauge_normalize(gauge, 1);
    return true;
}

static void write_exactly(FILE *stream, const char *before, double value) {
    char text[LONGEST_VALUE];
    Format format = format_round_trip();
    format_print(&format, value, NULL, text);
    fprintf(stream, "%s%s", before, text);
}

static void write_thermo(FILE *stream, const ThermoNotes *notes) {
    if (notes->is_known[ENERGY])
        write_exactly(stream, " Potential_energy=", notes->values[ENERGY]);
    if (notes->is_known[TEMPERATURE])
        write_exactly(stream, " Temperature=", notes->values[TEMPERATURE]);
    bool has_stress = false;
    for (int k = 0; k < STRESS_SIZE; k++)
        has_stress |= notes->is_known[k];
    if (!has_stress)
        return;
    for (int k = 0; k < STRESS_SIZE; k++)
        write_exactly(stream, k == 0 ? " Stress=\"" : " ", notes->values[k]);
    fputc('"', stream);
}

static void write_extended_head(FILE *stream, const Dump *dump, const Frame *frame) {
    const ExtendedDump *extended = (const ExtendedDump *)dump;
    const Snapshot *snapshot = &frame->snapshot;
    const Box *box = &snapshot->box;
    vec3 length = box_lengths(box);
    fprintf(stream, "%" PRId64 "\nTimestep=%" PRId64, snapshot->atom_total, snapshot->step);
    if (dump->shows_time)
        fprintf(stream, " Time=%.6f", snapshot->time);
    for (int axis = 0; axis < 3; axis++)
        fprintf(stream, "%s%c", axis == 0 ? " pbc=\"" : " ",
                box_is_periodic(box, axis) ? 'T' : 'F');
    fprintf(stream, "\" Lattice=\"%g 0 0 %g %g 0 %g %g %g\"", length.x, box->xy, length.y, box->xz,
            box->yz, length.z);
    write_thermo(stream, frame->notes);
    fprintf(stream, " Properties=species:S:1:pos:R:3%s%s%s\n",
            extended->has_velocities ? ":vel:R:3" : "", extended->has_forces ? ":forces:R:3" : "",
            extended->has_masses ? ":mass:R:1" : "");
}

static bool write_extended(Dump *dump, const Frame *frame) {
    return dump_text_write(dump, frame, (FramePrinter){.head = write_extended_head});
}

static const Field extended_keywords[] = {{"forces", FIELD_CUSTOM, .parse = read_forces},
                                          {"mass", FIELD_CUSTOM, .parse = read_masses},
                                          {"vel", FIELD_CUSTOM, .parse = read_velocities},
                                          {0}};

const DumpStyle dump_extxyz = {.name = "extxyz",
                               .size = sizeof(ExtendedDump),
                               .is_text = true,
                               .keywords = extended_keywords,
                               .construct = construct_extended,
                               .prepare = prepare_extended,
                               .annotate = note_thermo,
                               .write = write_extended};

/* The style dcd: CHARMM's binary trajectory, as Fortran records in this machine's byte order. */
#include "base/memory.h"
#include "io/dump/style.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { CHARMM_VERSION = 24, TITLE_LENGTH = 80 };

typedef struct {
    char magic[4];
    int32_t frame_count, first_step, interval, last_step, unused[5];
    float timestep;
    int32_t has_cell, more_unused[8], version;
} Header;

typedef struct {
    Dump dump;
    Header header;
    int atom_count;
} DcdDump;

static bool read_unwrap(Words *words, void *dump) {
    bool unwraps = false;
    TRY(words_flag(words, "unwrap", &unwraps));
    dump_clear_columns(dump);
    dump_add_columns(dump, unwraps ? "xu yu zu" : "x y z");
    return true;
}

static bool construct(Dump *dump, Words *words) {
    dump_add_columns(dump, "x y z");
    return words_end(words);
}

static bool prepare(Dump *dump) {
    Header *header = &((DcdDump *)dump)->header;
    if (dump->append)
        return FAIL("dump dcd cannot append; give the file a new name");
    if (dump->frame_count == 0)
        *header = (Header){.magic = {'C', 'O', 'R', 'D'},
                           .interval = (int32_t)dump->schedule.every,
                           .timestep = (float)dump->gauge->simulation->clock.timestep,
                           .has_cell = 1,
                           .version = CHARMM_VERSION};
    if (dump->schedule.variable || header->interval != (int32_t)dump->schedule.every)
        return FAIL("a DCD file has one interval, so dump_modify every cannot vary it");
    return true;
}

static void write_record(FILE *stream, const void *data, size_t size) {
    const uint32_t marker = (uint32_t)size;
    fwrite(&marker, sizeof marker, 1, stream);
    fwrite(data, 1, size, stream);
    fwrite(&marker, sizeof marker, 1, stream);
}

static void write_preamble(const DcdDump *dcd, FILE *stream) {
    const struct {
        int32_t count;
        char lines[2][TITLE_LENGTH];
    } titles = {2, {"Written by duomd " DUOMD_VERSION, "REMARKS Atoms are in order of id"}};
    const int32_t atom_count = dcd->atom_count;
    write_record(stream, &dcd->header, sizeof dcd->header);
    write_record(stream, &titles, sizeof titles);
    write_record(stream, &atom_count, sizeof atom_count);
}

static double cosine_between(vec3 a, vec3 b) {
    return vec3_dot(a, b) / (vec3_norm(a) * vec3_norm(b));
}

static void write_cell(FILE *stream, const Box *box) {
    vec3 a = box_span(box, vec3_of(1, 0, 0)), b = box_span(box, vec3_of(0, 1, 0)),
         c = box_span(box, vec3_of(0, 0, 1));
    const double cell[] = {vec3_norm(a),         cosine_between(a, b), vec3_norm(b),
                           cosine_between(a, c), cosine_between(b, c), vec3_norm(c)};
    write_record(stream, cell, sizeof cell);
}

static void write_positions(FILE *stream, const Snapshot *snapshot) {
    size_t count = (size_t)snapshot->atom_count;
    float *values = memory_resize(NULL, 3 * count + 1, sizeof *values);
    for (int place = 0; place < snapshot->atom_count; place++)
        for (int axis = 0; axis < 3; axis++)
            values[axis * count + place] = (float)snapshot_atom(snapshot, place)[axis];
    for (int axis = 0; axis < 3; axis++)
        write_record(stream, values + axis * count, count * sizeof *values);
    free(values);
}

/* The header counts the frames, so it is rewritten after each. */
static bool update_header(DcdDump *dcd, FILE *stream) {
    TRY(text_file_check(&dcd->dump.file, true));
    if (fseek(stream, 0, SEEK_SET) != 0)
        return FAIL("cannot rewind '%s': %s", dcd->dump.file_name, strerror(errno));
    write_record(stream, &dcd->header, sizeof dcd->header);
    TRY(text_file_check(&dcd->dump.file, true));
    fseek(stream, 0, SEEK_END);
    return true;
}

static bool write_frame(Dump *dump, const Frame *frame) {
    DcdDump *dcd = (DcdDump *)dump;
    const Snapshot *snapshot = &frame->snapshot;
    FILE *stream = dump->file.stream;
    if (snapshot->atom_count > INT32_MAX / (int)sizeof(float))
        return FAIL("a DCD file holds at most %d atoms", INT32_MAX / (int)sizeof(float));
    if (frame->number == 0) {
        dcd->atom_count = snapshot->atom_count;
        dcd->header.first_step = (int32_t)snapshot->step;
        write_preamble(dcd, stream);
    }
    if (snapshot->atom_count != dcd->atom_count)
        return FAIL("every frame of '%s' must have %d atoms, but step %" PRId64 " has %d",
                    dump->file_name, dcd->atom_count, snapshot->step, snapshot->atom_count);
    write_cell(stream, &snapshot->box);
    write_positions(stream, snapshot);
    dcd->header.frame_count++;
    dcd->header.last_step = (int32_t)snapshot->step;
    return update_header(dcd, stream);
}

static void carry(Dump *dump, Carrier *carrier) {
    DcdDump *dcd = (DcdDump *)dump;
    CARRY(carrier, dcd->header);
    CARRY(carrier, dcd->atom_count);
    if (carrier->takes_files && dump->file.stream && dump->frame_count > 0)
        carrier_note(carrier, update_header(dcd, dump->file.stream));
}

static const Field keywords[] = {{"unwrap", FIELD_CUSTOM, .parse = read_unwrap}, {0}};

const DumpStyle dump_dcd = {.name = "dcd",
                            .size = sizeof(DcdDump),
                            .files = ONE_FILE,
                            .keywords = keywords,
                            .construct = construct,
                            .prepare = prepare,
                            .write = write_frame,
                            .carry = carry};

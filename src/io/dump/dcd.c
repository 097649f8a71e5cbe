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
    long positions_start; /* in the file, of the frame that is being written */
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

static bool seek(const Dump *dump, long place) {
    return fseek(dump->file.stream, place, SEEK_SET) == 0 ||
           FAIL("cannot write '%s': %s", dump->file_name, strerror(errno));
}

/* Each axis is a record of all atoms, of which a part fills a stretch. */
static bool write_axis(const DcdDump *dcd, const Snapshot *part, int axis) {
    FILE *stream = dcd->dump.file.stream;
    const uint32_t marker = (uint32_t)(dcd->atom_count * sizeof(float));
    long words_before = axis * (part->atom_total + 2) + part->first_atom + (part->first_atom > 0);
    TRY(seek(&dcd->dump, dcd->positions_start + words_before * (long)sizeof(float)));
    float *values = memory_resize(NULL, (size_t)part->atom_count + 1, sizeof *values);
    for (int place = 0; place < part->atom_count; place++)
        values[place] = (float)snapshot_atom(part, place)[axis];
    fwrite(&marker, sizeof marker, part->first_atom == 0, stream);
    fwrite(values, sizeof *values, (size_t)part->atom_count, stream);
    fwrite(&marker, sizeof marker, snapshot_is_last_part(part), stream);
    free(values);
    return true;
}

/* The header counts the frames, so it is rewritten after each. */
static bool update_header(DcdDump *dcd, FILE *stream) {
    TRY(text_file_check(&dcd->dump.file, true));
    TRY(seek(&dcd->dump, 0));
    write_record(stream, &dcd->header, sizeof dcd->header);
    TRY(text_file_check(&dcd->dump.file, true));
    fseek(stream, 0, SEEK_END);
    return true;
}

static bool begin_frame(DcdDump *dcd, const Frame *frame) {
    const Snapshot *snapshot = &frame->snapshot;
    FILE *stream = dcd->dump.file.stream;
    if (snapshot->atom_total > INT32_MAX / (int)sizeof(float))
        return FAIL("a DCD file holds at most %d atoms", INT32_MAX / (int)sizeof(float));
    if (frame->number == 0) {
        dcd->atom_count = (int)snapshot->atom_total;
        dcd->header.first_step = (int32_t)snapshot->step;
        write_preamble(dcd, stream);
    }
    if (snapshot->atom_total != dcd->atom_count)
        return FAIL("every frame of '%s' must have %d atoms, but step %" PRId64 " has %" PRId64,
                    dcd->dump.file_name, dcd->atom_count, snapshot->step, snapshot->atom_total);
    write_cell(stream, &snapshot->box);
    dcd->positions_start = ftell(stream);
    return true;
}

static bool write_frame(Dump *dump, const Frame *frame) {
    DcdDump *dcd = (DcdDump *)dump;
    const Snapshot *snapshot = &frame->snapshot;
    TRY(snapshot->first_atom > 0 || begin_frame(dcd, frame));
    for (int axis = 0; axis < 3; axis++)
        TRY(write_axis(dcd, snapshot, axis));
    if (!snapshot_is_last_part(snapshot))
        return true;
    dcd->header.frame_count++;
    dcd->header.last_step = (int32_t)snapshot->step;
    return update_header(dcd, dump->file.stream);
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

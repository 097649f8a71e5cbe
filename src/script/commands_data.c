/* The commands that read and write data files. */
#include "script/commands.h"

#include "base/fields.h"
#include "base/memory.h"
#include "io/data_file.h"
#include "measure/value_kind.h"
#include "script/editing.h"
#include "setup/room.h"

#include <inttypes.h>

static bool read_pair_listing(Words *words, void *lists_all_pairs) {
    static const char *const listings[] = {"ii", "ij", NULL};
    int listing = 0;
    TRY(words_choice(words, "pair listing", listings, &listing));
    *(bool *)lists_all_pairs = listing == 1;
    return true;
}

/* For a keyword that leaves out what duomd never writes or does. */
static bool read_nothing(Words *words, void *field) {
    (void)words, (void)field;
    return true;
}

static bool read_data(Script *script, const char *path, ReadDataOptions options) {
    Simulation *simulation = &script->simulation;
    Log *log = simulation->log;
    double started = wall_seconds();
    DataContents contents;
    log_printf(log, "Reading data file ...\n");
    script_forget_atom_tallies(script);
    TRY(data_file_read(simulation, path, options, &contents));
    script_log_box(script, "  ");
    TRY(script_log_grid(script));
    log_printf(log, "  %" PRId64 " atoms\n", contents.count[ATOM_TYPES]);
    if (contents.has_velocities)
        log_printf(log, "  %" PRId64 " velocities\n", contents.count[ATOM_TYPES]);
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (contents.count[kind] > 0)
            log_printf(log, "  %" PRId64 " %ss\n", contents.count[kind], kind_names[kind]);
    if (box_is_shrink_wrapped(system_box(&simulation->system, HOST)))
        TRY(simulation_wrap_atoms(simulation));
    log_printf(log, "  read_data CPU = %.3f seconds\n", wall_seconds() - started);
    return true;
}

typedef struct {
    ReadDataOptions options;
    Script *script;
    bool adds;
} Request;

static bool read_add(Words *words, void *context) {
    Request *request = context;
    Simulation *simulation = &request->script->simulation;
    DataOffsets *offsets = &request->options.offsets;
    request->adds = true;
    if (words_accept(words, "merge"))
        return true;
    if (words_accept(words, "append")) {
        offsets->id = room_largest_id(&simulation->system, simulation->comm);
        offsets->molecule = room_largest_molecule(&simulation->system, simulation->comm);
        return true;
    }
    TRY(words_int64(words, "append, merge or the ID offset", 0, LARGEST_EXACT_INTEGER,
                    &offsets->id));
    return !simulation->system.atoms.has_molecules ||
           words_int64(words, "the molecule offset", 0, LARGEST_EXACT_INTEGER, &offsets->molecule);
}

static bool read_type_offsets(Words *words, void *offsets) {
    for (int k = 0; k < TYPE_KINDS; k++) /* atom types come first */
        TRY(words_int(words, "a type offset", 0, MOST_TERM_TYPES,
                      (int *)offsets + (ATOM_TYPES + k) % TYPE_KINDS));
    return true;
}

static bool read_group(Words *words, void *context) {
    Request *request = context;
    const char *name = NULL;
    return words_text(words, "group ID", &name) &&
           groups_define(request->script->groups, name, &request->options.offsets.groups);
}

static bool check_request(const Request *request, System *system) {
    if (system->has_box && !request->adds)
        return FAIL("read_data makes the box, and there already is one; to add to it, use the "
                    "keyword add");
    if (request->adds && !system->has_box)
        return FAIL("'add' needs a box; leave it out of the first read_data");
    for (int kind = 0; kind < TYPE_KINDS && request->adds; kind++)
        if (request->options.extra_types[kind] > 0)
            return FAIL("extra/%s/types works only in the first read_data", kind_names[kind]);
    return request->options.offsets.position.z == 0 || system_box(system, HOST)->dimension == 3 ||
           FAIL("in two dimensions the shift along z must be 0");
}

#define EXTRA_TYPES(what, kind)                                                                    \
    { "extra/" what "/types", FIELD_COUNT, AT(Request, options.extra_types[kind]) }

static bool run_read_data(Script *script, Words *words) {
    static const Field fields[] = {
        {"add", FIELD_CUSTOM, .parse = read_add},
        {"offset", FIELD_CUSTOM, AT(Request, options.type_offsets), .parse = read_type_offsets},
        {"shift", FIELD_NUMBER, AT(Request, options.offsets.position), .repeat = 3},
        {"group", FIELD_CUSTOM, .parse = read_group},
        {"nocoeff", FIELD_SWITCH, AT(Request, options.skips_coefficients)},
        EXTRA_TYPES("atom", ATOM_TYPES),
        EXTRA_TYPES("bond", BONDS),
        EXTRA_TYPES("angle", ANGLES),
        EXTRA_TYPES("dihedral", DIHEDRALS),
        EXTRA_TYPES("improper", IMPROPERS),
        SPARE_ROOM_FIELDS};
    Request request = {.script = script, .options.stops_after_header = script->rehearsal != NULL};
    const char *path = NULL;
    TRY(words_text(words, "file name", &path));
    TRY(fields_read_keywords(words, "read_data keyword", fields, COUNT_OF(fields), &request));
    TRY(check_request(&request, &script->simulation.system));
    return read_data(script, path, request.options);
}

static bool run_write_data(Script *script, Words *words) {
    static const char *const type_forms[] = {"numeric", "labels", NULL};
    static const Field fields[] = {
        {"nocoeff", FIELD_SWITCH, AT(WriteDataOptions, skips_coefficients)},
        {"pair", FIELD_CUSTOM, AT(WriteDataOptions, lists_all_pairs), .parse = read_pair_listing},
        {"nofix", FIELD_CUSTOM, .parse = read_nothing},
        {"noinit", FIELD_CUSTOM, .parse = read_nothing},
        {"nolabelmap", FIELD_SWITCH, AT(WriteDataOptions, skips_labels)},
        {"types", FIELD_CHOICE, AT(WriteDataOptions, uses_labels), .choices = type_forms},
    };
    WriteDataOptions options = {0};
    const char *name = NULL;
    TRY(words_text(words, "file name", &name));
    TRY(fields_read_keywords(words, "write_data keyword", fields, COUNT_OF(fields), &options));
    return data_file_write(&script->simulation, name, options);
}

static const Command commands[] = {
    {"read_data", run_read_data, ANY_TIME, NOT_JOURNALED,
     "FILE [add append|merge|ID_OFFSET [MOLECULE_OFFSET]] [offset ATOM BOND ANGLE DIHEDRAL "
     "IMPROPER] [shift X Y Z] [group ID] [nocoeff] [extra/KIND/types N]... [extra/KIND/per/atom "
     "N]...",
     "Reads a box, atoms and topology from a data file, or adds them to the system."},
    {"write_data", run_write_data, AFTER_BOX, NOT_JOURNALED,
     "FILE [nocoeff] [nolabelmap] [pair ii|ij] [types numeric|labels]",
     "Writes the system to a data file."},
};

const CommandTable data_commands = {commands, COUNT_OF(commands)};

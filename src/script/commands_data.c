/* The commands that read and write data files. */
#include "script/commands.h"

#include "base/fields.h"
#include "base/memory.h"
#include "io/data_file.h"

#include <inttypes.h>

static bool read_pair_listing(Words *words, void *lists_all_pairs) {
    static const char *const listings[] = {"ii", "ij", NULL};
    int listing = 0;
    TRY(words_choice(words, "pair listing", listings, &listing));
    *(bool *)lists_all_pairs = listing == 1;
    return true;
}

/* For a keyword that leaves out what duomd's data files never have. */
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
    TRY(data_file_read(simulation, path, options, &contents));
    script_log_box(script, "  ");
    TRY(script_log_grid(script));
    log_printf(log, "  %" PRId64 " atoms\n", simulation->system.atoms.total);
    if (contents.has_velocities)
        log_printf(log, "  %" PRId64 " velocities\n", simulation->system.atoms.total);
    script_log_terms(script);
    if (box_is_shrink_wrapped(system_box(&simulation->system, HOST)))
        TRY(simulation_wrap_atoms(simulation));
    log_printf(log, "  read_data CPU = %.3f seconds\n", wall_seconds() - started);
    return true;
}

static bool run_read_data(Script *script, Words *words) {
    static const Field fields[] = {
        {"nocoeff", FIELD_SWITCH, AT(ReadDataOptions, skips_coefficients)},
        {"extra/atom/types", FIELD_COUNT, AT(ReadDataOptions, extra_types[ATOM_TYPES])},
        {"extra/bond/types", FIELD_COUNT, AT(ReadDataOptions, extra_types[BONDS])},
        {"extra/angle/types", FIELD_COUNT, AT(ReadDataOptions, extra_types[ANGLES])},
        {"extra/dihedral/types", FIELD_COUNT, AT(ReadDataOptions, extra_types[DIHEDRALS])},
        {"extra/improper/types", FIELD_COUNT, AT(ReadDataOptions, extra_types[IMPROPERS])},
        SPARE_ROOM_FIELDS};
    ReadDataOptions options = {0};
    const char *path = NULL;
    TRY(words_text(words, "file name", &path));
    TRY(fields_read_keywords(words, "read_data keyword", fields, COUNT_OF(fields), &options));
    if (script->simulation.system.has_box)
        return FAIL("read_data makes the box, and there already is one");
    return read_data(script, path, options);
}

static bool run_write_data(Script *script, Words *words) {
    static const char *const type_forms[] = {"numeric", "labels", NULL};
    static const Field fields[] = {
        {"nocoeff", FIELD_SWITCH, AT(WriteDataOptions, skips_coefficients)},
        {"pair", FIELD_CUSTOM, AT(WriteDataOptions, lists_all_pairs), .parse = read_pair_listing},
        {"nofix", FIELD_CUSTOM, .parse = read_nothing},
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
    {"read_data", run_read_data, ANY_TIME,
     "file [nocoeff] [extra/KIND/types N]... [extra/KIND/per/atom N]...",
     "Reads a box, atoms and topology from a data file."},
    {"write_data", run_write_data, AFTER_BOX,
     "file [nocoeff] [nolabelmap] [pair ii|ij] [types numeric|labels]",
     "Writes the system to a data file."},
};

const CommandTable data_commands = {commands, COUNT_OF(commands)};

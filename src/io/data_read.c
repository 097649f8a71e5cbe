/* Reading a data file: the header, and then its sections in any order. */
#include "io/data_file.h"

#include "base/memory.h"
#include "io/data_atoms.h"
#include "io/data_header.h"

#include <inttypes.h>
#include <string.h>

enum { ATOMS, VELOCITIES, MASSES, PAIR_COEFFS, PAIR_IJ_COEFFS, SECTION_COUNT };

typedef struct {
    Simulation *simulation;
    ReadDataOptions options;
    DataRows rows;
    DataHeader header;
    DataAtoms atoms;
    int section_line[SECTION_COUNT]; /* 0 until the section is met */
} Reader;

typedef struct {
    const char *name;
    enum { PER_ATOM, PER_TYPE, PER_TYPE_PAIR } rows;
    bool (*begin)(Reader *reader); /* at the section's name; may be NULL */
    bool (*read_row)(Reader *reader);
} Section;

/* A section's name may be followed by the style that it was written for. */
static void check_style_hint(Reader *reader, const char *command, const char *style) {
    const DataRows *rows = &reader->rows;
    size_t length = strcspn(rows->comment, " \t"), style_length = strlen(style);
    bool matches = length == style_length && strncmp(rows->comment, style, length) == 0;
    if (length > 0 && !matches)
        log_warn(reader->simulation->log, "%s:%d: the section is marked '%.*s', but the %s is %s",
                 rows->path, rows->line, (int)length, rows->comment, command, style);
}

static bool begin_atoms(Reader *reader) {
    check_style_hint(reader, "atom_style",
                     reader->simulation->system.atoms.has_charge ? "charge" : "atomic");
    return true;
}

static bool read_atom(Reader *reader) {
    return data_atoms_read_atom(&reader->atoms, &reader->rows);
}

static bool read_velocity(Reader *reader) {
    return data_atoms_read_velocity(&reader->atoms, &reader->rows);
}

static bool read_mass(Reader *reader) {
    double *mass = array_modify(&reader->simulation->system.atoms.mass, HOST);
    Words *words = &reader->rows.words;
    int type = 0;
    TRY(words_int(words, "the atom type", 1, reader->header.type_count, &type));
    if (mass[type] > 0)
        return FAIL("atom type %d already has a mass", type);
    TRY(words_positive(words, "the mass", &mass[type]));
    return words_end(words);
}

static bool begin_pair_coefficients(Reader *reader) {
    const Pair *pair = reader->simulation->pair;
    if (reader->options.skips_coefficients)
        return true;
    if (!pair)
        return FAIL("pair coefficients need a pair style; put pair_style before read_data, or add "
                    "the keyword nocoeff");
    if (!pair_has_printable_coefficients(pair))
        return FAIL("pair style %s takes no coefficients from a data file; add the keyword nocoeff",
                    pair_style_name(pair));
    check_style_hint(reader, "pair_style", pair_style_name(pair));
    return true;
}

static bool set_pair_coefficients(Reader *reader, Words *words) {
    Simulation *simulation = reader->simulation;
    PairContext context = simulation_pair_context(simulation);
    return reader->options.skips_coefficients ||
           (pair_set_coefficients(simulation->pair, &context, words) && words_end(words));
}

static bool read_pair_ij_coefficients(Reader *reader) {
    return set_pair_coefficients(reader, &reader->rows.words);
}

/* The row names its type once, where pair_coeff takes it twice. */
static bool read_pair_coefficients(Reader *reader) {
    const Words *row = &reader->rows.words;
    Words words = {memory_zeroed((size_t)row->count + 1, sizeof(char *)), row->count + 1, 0};
    for (int w = 0; w < words.count; w++)
        words.word[w] = row->word[int_max(w - 1, 0)];
    bool set = set_pair_coefficients(reader, &words);
    free(words.word);
    return set;
}

static const Section sections[SECTION_COUNT] = {
    [ATOMS] = {"Atoms", PER_ATOM, begin_atoms, read_atom},
    [VELOCITIES] = {"Velocities", PER_ATOM, NULL, read_velocity},
    [MASSES] = {"Masses", PER_TYPE, NULL, read_mass},
    [PAIR_COEFFS] = {"Pair Coeffs", PER_TYPE, begin_pair_coefficients, read_pair_coefficients},
    [PAIR_IJ_COEFFS] = {"PairIJ Coeffs", PER_TYPE_PAIR, begin_pair_coefficients,
                        read_pair_ij_coefficients},
};

static bool is_section_name(const DataRows *rows) {
    for (int s = 0; s < SECTION_COUNT; s++)
        if (data_rows_match(rows, 0, sections[s].name))
            return true;
    return false;
}

static bool read_header(Reader *reader) {
    DataRows *rows = &reader->rows;
    do /* past the further lines of a long title */
        TRY(data_rows_next(rows));
    while (!rows->ended && !data_header_has_row(rows) && !is_section_name(rows) &&
           !data_rows_is_numeric(rows));
    while (data_rows_is_numeric(rows)) {
        TRY(data_header_read_row(&reader->header, rows, reader->simulation->comm->size));
        TRY(data_rows_next(rows));
    }
    int64_t type_count = (int64_t)reader->header.type_count + reader->options.extra_atom_types;
    if (type_count == 0)
        return FAIL("the header, which ends here, has no line such as '2 atom types'");
    return type_count <= MOST_ATOM_TYPES ||
           FAIL("%" PRId64 " atom types exceed the limit of %d", type_count, MOST_ATOM_TYPES);
}

static void make_box(Reader *reader) {
    System *system = &reader->simulation->system;
    Box *box = system_modify_box(system, HOST);
    *box = reader->header.box;
    box->given_lo = box->lo;
    box->given_hi = box->hi;
    atoms_set_type_count(&system->atoms,
                         reader->header.type_count + reader->options.extra_atom_types);
}

static bool fail_row_count(const Reader *reader, const Section *section, const char *finding) {
    bool per_atom = section->rows == PER_ATOM;
    int64_t count = per_atom ? reader->header.atom_count : reader->header.type_count;
    return FAIL("the %s section %s for the header's %" PRId64 " %s%s", section->name, finding,
                count, per_atom ? "atoms" : "atom types",
                count == 0 ? "; note that a data file's first line is a title, and is skipped"
                           : "");
}

/* From the section's name to the row after its last. */
static bool read_section(Reader *reader, const Section *section) {
    DataRows *rows = &reader->rows;
    int64_t types = reader->header.type_count;
    const int64_t row_counts[] = {[PER_ATOM] = reader->header.atom_count,
                                  [PER_TYPE] = types,
                                  [PER_TYPE_PAIR] = types * (types + 1) / 2};
    int64_t row_count = row_counts[section->rows];
    TRY(!section->begin || section->begin(reader));
    for (int64_t row = 0; row < row_count; row++) {
        TRY(data_rows_next(rows));
        if (rows->ended || (!data_rows_is_numeric(rows) && is_section_name(rows))) {
            fail_row_count(reader, section, "is too short");
            return FAIL("%s: it ends here after %" PRId64 " of %" PRId64 " rows", error_message(),
                        row, row_count);
        }
        TRY(section->read_row(reader));
    }
    TRY(data_rows_next(rows));
    return !data_rows_is_numeric(rows) || fail_row_count(reader, section, "has too many rows");
}

static bool read_sections(Reader *reader) {
    while (!reader->rows.ended) {
        char *name = (char *)data_rows_quote(&reader->rows);
        int index = 0;
        TRY(WORDS_ROW(&((Words){&name, 1, 0}), "section", sections, &index));
        if (reader->section_line[index])
            return FAIL("there is already a section %s, on line %d", name,
                        reader->section_line[index]);
        reader->section_line[index] = reader->rows.line;
        TRY(read_section(reader, &sections[index]));
    }
    return reader->section_line[ATOMS] || reader->header.atom_count == 0 ||
           FAIL("the file ends without an Atoms section for the header's %" PRId64 " atoms",
                reader->header.atom_count);
}

static bool read_file(Reader *reader) {
    TRY(read_header(reader));
    make_box(reader);
    return read_sections(reader);
}

bool data_file_read(Simulation *simulation, const char *path, ReadDataOptions options,
                    DataContents *contents) {
    System *system = &simulation->system;
    Reader reader = {.simulation = simulation,
                     .options = options,
                     .header.box = *system_box(system, HOST),
                     .atoms = {.system = system, .comm = simulation->comm}};
    TRY(data_rows_open(&reader.rows, simulation->comm, path));
    system->has_box = data_rows_close(&reader.rows, read_file(&reader));
    if (system->has_box) {
        data_atoms_commit(&reader.atoms);
        if (comm_max_int64(simulation->comm, reader.atoms.dropped_image_flags))
            log_warn(simulation->log, "image flags along axes that are not periodic were set to 0");
    }
    contents->has_velocities = reader.section_line[VELOCITIES] > 0;
    data_atoms_release(&reader.atoms);
    return system->has_box;
}

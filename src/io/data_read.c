/* Reading a data file. */
#include "io/data_file.h"

#include "base/memory.h"
#include "io/data_sections.h"
#include "io/data_types.h"
#include "system/atom_style.h"

#include <inttypes.h>
#include <string.h>

enum { ATOMS, VELOCITIES, MASSES, PAIR_COEFFS, PAIR_IJ_COEFFS, ATOM_SECTION_COUNT };
enum { SECTION_COUNT = ATOM_SECTION_COUNT + TERM_KINDS + TYPE_KINDS + BONDED_SECTION_COUNT };

typedef struct {
    Simulation *simulation;
    ReadDataOptions options;
    SectionedFile file;
    DataSection sections[SECTION_COUNT];
    DataAtoms atoms;
    bool adds; /* to a box that there was before */
    DataTypes types;
} Reader;

/* A section's name may be followed by the style that it was written for. */
static void check_style_hint(Reader *reader, const char *what, const char *style) {
    const DataRows *rows = &reader->file.rows;
    size_t length = strcspn(rows->comment, " \t"), style_length = strlen(style);
    bool matches = length == style_length && strncmp(rows->comment, style, length) == 0;
    if (length > 0 && !matches)
        log_warn(reader->simulation->log,
                 "%s:%d: the section is marked '%.*s', but the %s_style is %s", rows->path,
                 rows->line, (int)length, rows->comment, what, style);
}

static bool begin_atoms(void *context, const DataSection *section) {
    Reader *reader = context;
    check_style_hint(reader, kind_names[section->kind],
                     atom_style_name(&reader->simulation->system));
    return true;
}

static bool begin_after_atoms(void *context, const DataSection *section) {
    const Reader *reader = context;
    return reader->sections[ATOMS].line ||
           FAIL("the %s section must come after the Atoms section", section->name);
}

static bool translate_type(Reader *reader, const DataSection *section, int column) {
    return data_types_translate(&reader->types, section->kind, &reader->file.rows.words, column);
}

static bool read_item(void *context, const DataSection *section) {
    Reader *reader = context;
    DataRows *rows = &reader->file.rows;
    bool is_atom = section == &reader->sections[ATOMS];
    if (section != &reader->sections[VELOCITIES])
        TRY(translate_type(reader, section,
                           1 + (is_atom && reader->simulation->system.atoms.has_molecules)));
    if (section->kind != ATOM_TYPES)
        return data_atoms_read_term(&reader->atoms, rows, section->kind) ||
               FAIL_AT("in the %s '%s'", kind_names[section->kind], data_rows_quote(rows));
    return is_atom ? data_atoms_read_atom(&reader->atoms, rows)
                   : data_atoms_read_velocity(&reader->atoms, rows);
}

static bool read_mass(void *context, const DataSection *section) {
    Reader *reader = context;
    System *system = &reader->simulation->system;
    double *mass = array_modify(&system->atoms.mass, HOST);
    Words *words = &reader->file.rows.words;
    int type = 0;
    TRY(translate_type(reader, section, 0));
    TRY(words_type(words, system, section->kind, &type));
    if (mass[type] > 0 && !reader->adds)
        return FAIL("atom type %d already has a mass", type);
    TRY(words_positive(words, "the mass", &mass[type]));
    return words_end(words);
}

static bool read_label(void *context, const DataSection *section) {
    Reader *reader = context;
    Words *words = &reader->file.rows.words;
    return data_types_read_label(&reader->types, section->kind, words) && words_end(words);
}

static bool fail_without_style(const char *what) {
    return FAIL("%s coefficients need %s %s style; put %s_style before read_data, or add the "
                "keyword nocoeff",
                what, strchr("ai", *what) ? "an" : "a", what, what);
}

static bool begin_pair_coefficients(void *context, const DataSection *section) {
    (void)section;
    Reader *reader = context;
    const Pair *pair = reader->simulation->pair;
    if (reader->options.skips_coefficients)
        return true;
    if (!pair)
        return fail_without_style("pair");
    if (!pair_reads_data_files(pair))
        return FAIL("pair style %s takes no coefficients from a data file; add the keyword nocoeff",
                    pair_style_name(pair));
    check_style_hint(reader, "pair", pair_style_name(pair));
    return true;
}

/* A row of Pair Coeffs names its type once, where pair_coeff takes it twice. */
static bool read_pair_coefficients(void *context, const DataSection *section) {
    Reader *reader = context;
    if (reader->options.skips_coefficients)
        return true;
    const Words *row = &reader->file.rows.words;
    TRY(translate_type(reader, section, 0));
    TRY(section->rows == PER_TYPE || translate_type(reader, section, 1));
    int added = section->rows == PER_TYPE, count = row->count + added;
    Words words = {memory_zeroed((size_t)count, sizeof(char *)), count, 0};
    for (int w = 0; w < count; w++)
        words.word[w] = row->word[int_max(w - added, 0)];
    PairContext pair_context = simulation_pair_context(reader->simulation);
    bool set =
        pair_set_coefficients(reader->simulation->pair, &pair_context, &words) && words_end(&words);
    free(words.word);
    return set;
}

static bool begin_bonded_coefficients(void *context, const DataSection *section) {
    Reader *reader = context;
    const BondedSection *bonded_section = section->detail;
    const char *style = bonded_style_name(reader->simulation->bonded, bonded_section->kind);
    if (reader->options.skips_coefficients)
        return true;
    if (strcmp(style, "none") == 0)
        return fail_without_style(kind_names[section->kind]);
    if (!bonded_section->keyword)
        check_style_hint(reader, kind_names[section->kind], style);
    return true;
}

static bool read_bonded_coefficients(void *context, const DataSection *section) {
    Reader *reader = context;
    Simulation *simulation = reader->simulation;
    Words *words = &reader->file.rows.words;
    return reader->options.skips_coefficients ||
           (translate_type(reader, section, 0) &&
            bonded_read_row(simulation->bonded, &simulation->system, section->detail, words) &&
            words_end(words));
}

static const DataSection atom_sections[ATOM_SECTION_COUNT] = {
    [ATOMS] = {"Atoms", PER_ITEM, ATOM_TYPES, read_item, begin_atoms, .required = true},
    [VELOCITIES] = {"Velocities", PER_ITEM, ATOM_TYPES, read_item, .begin = begin_after_atoms},
    [MASSES] = {"Masses", PER_TYPE, ATOM_TYPES, .read_row = read_mass},
    [PAIR_COEFFS] = {"Pair Coeffs", PER_TYPE, ATOM_TYPES, read_pair_coefficients,
                     .begin = begin_pair_coefficients},
    [PAIR_IJ_COEFFS] = {"PairIJ Coeffs", PER_TYPE_PAIR, ATOM_TYPES, read_pair_coefficients,
                        .begin = begin_pair_coefficients},
};

static void list_sections(Reader *reader) {
    memcpy(reader->sections, atom_sections, sizeof atom_sections);
    DataSection *next = reader->sections + ATOM_SECTION_COUNT;
    for (int kind = 0; kind < TERM_KINDS; kind++)
        *next++ = (DataSection){term_section_names[kind], PER_ITEM,        kind, read_item,
                                begin_after_atoms,        .required = true};
    for (int kind = 0; kind < TYPE_KINDS; kind++)
        *next++ = (DataSection){label_section_names[kind], PER_TYPE, kind, .read_row = read_label};
    for (int s = 0; s < BONDED_SECTION_COUNT; s++)
        *next++ = (DataSection){bonded_sections[s].name,      PER_TYPE,
                                (int)bonded_sections[s].kind, read_bonded_coefficients,
                                begin_bonded_coefficients,    .detail = &bonded_sections[s]};
    reader->file.sections = reader->sections;
    reader->file.section_count = SECTION_COUNT;
}

static bool set_type_count(Reader *reader, int kind) {
    const DataHeader *header = &reader->file.header;
    int64_t count = header->type_count[kind] + reader->options.extra_types[kind];
    if (count == 0 && (kind == ATOM_TYPES || header->count[kind] > 0))
        return FAIL("the header, which ends here, has no line such as '2 %s types'",
                    kind_names[kind]);
    return type_count_set(&reader->simulation->system, kind, count);
}

/* Makes `box` hold `old` as well. */
static bool widen_box(Box *box, const Box *old) {
    if (box->triclinic != old->triclinic || box->xy != old->xy || box->xz != old->xz ||
        box->yz != old->yz)
        return FAIL("an added file must have the box's tilts, and none if it is orthogonal");
    Bounds both = bounds_unite((Bounds){box->lo, box->hi}, (Bounds){old->lo, old->hi});
    box->lo = both.lo;
    box->hi = both.hi;
    return true;
}

static bool align_box(Reader *reader) {
    vec3 shift = reader->options.offsets.position;
    if (reader->adds || vec3_dot(shift, shift) > 0)
        return FAIL("duomd lacks 'add' and 'shift' for a file that gives the box by its edges");
    reader->atoms.is_turned = true;
    return data_header_align_box(&reader->file.header, &reader->atoms.turn);
}

static bool read_file(Reader *reader) {
    System *system = &reader->simulation->system;
    const DataHeader *header = &reader->file.header;
    TRY(data_sections_read_header(&reader->file, system, reader->simulation->comm->size));
    for (int kind = ATOM_TYPES; kind >= 0 && !reader->adds; kind--)
        TRY(set_type_count(reader, kind));
    reader->types =
        (DataTypes){system, header->type_count, reader->options.type_offsets, .adds = reader->adds};
    TRY(!header->has_edges || align_box(reader));
    Box box = header->box;
    box.lo = vec3_add(box.lo, reader->options.offsets.position);
    box.hi = vec3_add(box.hi, reader->options.offsets.position);
    TRY(!reader->adds || widen_box(&box, system_box(system, HOST)));
    box.given_lo = box.lo;
    box.given_hi = box.hi;
    *system_modify_box(system, HOST) = box;
    return reader->options.stops_after_header || data_sections_read(&reader->file, reader);
}

/* What a header that says nothing of the box stands for. */
static Box default_box(Box box) {
    box.hi = vec3_of(0.5, 0.5, 0.5);
    box.lo = vec3_scale(-1, box.hi);
    box.xy = box.xz = box.yz = 0;
    box.triclinic = false;
    return box;
}

static void warn_of_images(const Reader *reader, const Box *old) {
    Simulation *simulation = reader->simulation;
    Atoms *atoms = &simulation->system.atoms;
    if (comm_max_int64(simulation->comm, reader->atoms.dropped_image_flags))
        log_warn(simulation->log, "image flags along axes that are not periodic were set to 0");
    const ivec3 *image = array_read(&atoms->image, HOST);
    vec3 length = box_lengths(system_box(&simulation->system, HOST));
    bool torn = false;
    for (int axis = 0; axis < 3 && reader->adds; axis++)
        for (int i = 0; i < atoms->count && length.at[axis] != box_lengths(old).at[axis]; i++)
            torn |= image[i].at[axis] != 0;
    if (comm_max_int64(simulation->comm, torn))
        log_warn(simulation->log, "the box has grown along an axis with image flags, which moves "
                                  "unwrapped positions and may tear molecules");
}

bool data_file_read(Simulation *simulation, const char *path, ReadDataOptions options,
                    DataContents *contents) {
    System *system = &simulation->system;
    Box old = *system_box(system, HOST);
    Reader reader = {.simulation = simulation,
                     .options = options,
                     .file.header.box = default_box(old),
                     .atoms = {system, simulation->comm, .offsets = options.offsets},
                     .adds = system->has_box};
    list_sections(&reader);
    TRY(data_rows_open(&reader.file.rows, simulation->comm, "data file", path));
    bool ok = data_rows_close(&reader.file.rows, read_file(&reader)) &&
              (data_atoms_commit(&reader.atoms) || FAIL_AT("%s", path));
    system->has_box |= ok;
    if (ok)
        warn_of_images(&reader, &old);
    contents->has_velocities = reader.sections[VELOCITIES].line > 0;
    memcpy(contents->count, reader.file.header.count, sizeof contents->count);
    data_atoms_release(&reader.atoms);
    data_types_release(&reader.types);
    return ok;
}

#include "io/molecule_file.h"

#include "base/memory.h"
#include "io/data_sections.h"

enum { COORDS, TYPES, CHARGES, MOLECULES, MASSES, DIAMETERS, PROPERTY_COUNT };

/* After the properties come those sections whose contents duomd works out from the bonds. */
static const char *const atom_section_names[] = {"Coords",
                                                 "Types",
                                                 "Charges",
                                                 "Molecules",
                                                 "Masses",
                                                 "Diameters",
                                                 "Special Bond Counts",
                                                 "Special Bonds",
                                                 "Shake Flags",
                                                 "Shake Atoms",
                                                 "Shake Bond Types"};
enum { ATOM_SECTION_COUNT = COUNT_OF(atom_section_names) };

typedef struct {
    Molecule *molecule;
    const System *system;
    MoleculeOptions options;
    SectionedFile file;
    DataSection sections[ATOM_SECTION_COUNT + TERM_KINDS + 1]; /* the last is Fragments */
    int *row_line; /* by atom: the line of its latest row, or 0 */
} Reader;

/* A number need not be one of the system's types yet, as a template may come before the box. */
static bool read_type(Reader *reader, int kind, int *type) {
    Words *words = &reader->file.rows.words;
    double number = 0;
    if (!text_to_number(words_peek(words), &number) && words_left(words) > 0) {
        if (reader->system->topology.labels[kind].count == 0)
            return FAIL("no %s type has the label '%s'; put labelmap before molecule",
                        kind_names[kind], words_peek(words));
        return words_type(words, reader->system, kind, type);
    }
    TRY(words_int(words, "the type", 1, MOST_TERM_TYPES, type));
    *type += int_min(reader->options.offset[kind], MOST_TERM_TYPES);
    return true;
}

static bool read_property(Reader *reader, int property, TemplateAtom *atom) {
    Words *words = &reader->file.rows.words;
    double unused = 0;
    switch (property) {
    case COORDS:
        for (int axis = 0; axis < 3; axis++)
            TRY(words_number(words, "a coordinate", &atom->position.at[axis]));
        atom->position = vec3_scale(reader->options.scale, atom->position);
        return true;
    case TYPES:
        return read_type(reader, ATOM_TYPES, &atom->type);
    case CHARGES:
        return words_number(words, "the charge", &atom->charge);
    case MOLECULES:
        return words_int(words, "the molecule id", 1, MOST_TEMPLATE_ATOMS, &atom->molecule);
    case MASSES:
        return words_positive(words, "the mass", &unused);
    default:
        return words_non_negative(words, "the diameter", &unused);
    }
}

static bool read_atom_row(void *context, const DataSection *section) {
    Reader *reader = context;
    DataRows *rows = &reader->file.rows;
    int id = 0, property = (int)(section - reader->sections);
    TRY(words_int(&rows->words, "the atom id", 1, reader->molecule->atom_count, &id));
    if (reader->row_line[id - 1] > section->line)
        return FAIL("atom %d is already listed on line %d", id, reader->row_line[id - 1]);
    reader->row_line[id - 1] = rows->line;
    return property >= PROPERTY_COUNT ||
           (read_property(reader, property, &reader->molecule->atoms[id - 1]) &&
            words_end(&rows->words));
}

static bool read_term_row(void *context, const DataSection *section) {
    Reader *reader = context;
    DataRows *rows = &reader->file.rows;
    int kind = section->kind;
    ListedTerm term = {0};
    int64_t id[MOST_TERM_ATOMS];
    if (!data_term_begin(&rows->words, kind) || !read_type(reader, kind, &term.type) ||
        !data_term_read_atoms(&rows->words, kind, reader->molecule->atom_count, id))
        return FAIL_AT("in the %s '%s'", kind_names[kind], data_rows_quote(rows));
    for (int k = 0; k < term_atom_count(kind); k++)
        term.atom[k] = (int)id[k] - 1;
    term_lists_add(&reader->molecule->terms, kind, term);
    return true;
}

/* A fragment is a name and some atoms. No command of duomd refers to one. */
static bool read_fragment_row(void *context, const DataSection *section) {
    (void)section;
    Reader *reader = context;
    Words *words = &reader->file.rows.words;
    const char *name = NULL;
    int id = 0;
    TRY(words_text(words, "the fragment's name", &name));
    while (words_left(words) > 0)
        TRY(words_int(words, "an atom id", 1, reader->molecule->atom_count, &id));
    return true;
}

static void list_sections(Reader *reader) {
    DataSection *next = reader->sections;
    for (int s = 0; s < ATOM_SECTION_COUNT; s++)
        *next++ =
            (DataSection){atom_section_names[s], PER_ITEM, ATOM_TYPES, .read_row = read_atom_row};
    for (int kind = 0; kind < TERM_KINDS; kind++)
        *next++ = (DataSection){term_section_names[kind], PER_ITEM, kind, read_term_row,
                                .required = true};
    *next = (DataSection){"Fragments", PER_FRAGMENT, ATOM_TYPES, .read_row = read_fragment_row};
    reader->file.sections = reader->sections;
    reader->file.section_count = COUNT_OF(reader->sections);
}

static bool read_file(Reader *reader) {
    Molecule *molecule = reader->molecule;
    TRY(data_sections_read_header(&reader->file, reader->system, 1));
    int64_t count = reader->file.header.count[ATOM_TYPES];
    if (count < 1 || count > MOST_TEMPLATE_ATOMS)
        return FAIL("the header, which ends here, needs a line such as '3 atoms', with 1 to %d; "
                    "note that the file's first line is a title, and is skipped",
                    MOST_TEMPLATE_ATOMS);
    molecule->atom_count = (int)count;
    molecule->atoms = memory_zeroed((size_t)count, sizeof(TemplateAtom));
    reader->row_line = memory_zeroed((size_t)count, sizeof(int));
    TRY(data_sections_read(&reader->file, reader));
    molecule->has_positions = reader->sections[COORDS].line > 0;
    molecule->has_types = reader->sections[TYPES].line > 0;
    molecule->has_charges = reader->sections[CHARGES].line > 0;
    molecule->has_masses = reader->sections[MASSES].line > 0;
    return true;
}

bool molecule_file_read(Molecule *molecule, const System *system, const Comm *comm,
                        const char *path, MoleculeOptions options) {
    Reader reader = {.molecule = molecule,
                     .system = system,
                     .options = options,
                     .file.header.of_molecule = true};
    list_sections(&reader);
    TRY(data_rows_open(&reader.file.rows, comm, "molecule file", path));
    bool ok = data_rows_close(&reader.file.rows, read_file(&reader));
    free(reader.row_line);
    return ok;
}
